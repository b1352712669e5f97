//! Syntax to resources and their options.

use crate::base::names;
use crate::program::language::{self, Keyword, Record, Takes};
use crate::program::lower::{Lowering, blame, literal};
use crate::program::{Area, Body, Expr, ExprKind, Field, LoadProblem, Options, Resource};
use crate::schema::request::parse_version;
use crate::syntax::{Entry, NodeKind};

impl Lowering<'_> {
    pub fn resources(&mut self, section: &Entry) {
        let entries = self.mapping(section, Area::Structure);
        let is_outdented = |entry: &Entry| language::RESOURCE.find(entry.name()).is_some() && !has_type(entry);
        let mut owner: Option<&Entry> = None;
        for (index, &entry) in entries.iter().enumerate() {
            match owner {
                None if entry.name() == "type" && entry.value.string().is_some() => {
                    let (subject, expected) =
                        ("this resource".into(), "given a name: a key of its own, with `type` indented under it");
                    self.problems.push(LoadProblem::Shape {
                        span: entry.key.span,
                        area: Area::Structure,
                        subject,
                        expected,
                    });
                    // Its other fields follow, and are part of the same mistake.
                    owner = entries.last().copied();
                }
                Some(owner) if is_outdented(entry) => {
                    // The fields of one resource that slipped left together are one mistake.
                    if entries[index - 1].key.span == owner.key.span {
                        self.problems
                            .push(LoadProblem::Outdented { field: literal(&entry.key), owner: literal(&owner.key) });
                    }
                }
                _ => {
                    let is_cut_short = entries.get(index + 1).is_some_and(|&next| is_outdented(next));
                    let resource = self.resource(entry, is_cut_short);
                    self.declare(entry, Body::Resource(Box::new(resource)));
                    owner = Some(entry);
                }
            }
        }
    }

    fn resource(&mut self, entry: &Entry, is_cut_short: bool) -> Resource {
        let mut resource = Resource { is_partial: is_cut_short, ..Resource::default() };
        let Some(mapping) = entry.value.mapping() else {
            match entry.value.is_null() {
                true if is_cut_short => {}
                true => self.problems.push(LoadProblem::NoType(literal(&entry.key))),
                false => self.misshapen(entry, Area::Structure, "a resource: a mapping with `type` and `properties`"),
            }
            return resource;
        };
        let strays = mapping.entries.iter().filter(|entry| language::RESOURCE.find(entry.name()).is_none());
        resource.strays = strays.map(|entry| literal(&entry.key)).collect();
        let misspells = |field: &str| {
            resource.strays.iter().any(|stray| names::nearest(&stray.text, [field]).is_some() || &*stray.text == "<<")
        };
        resource.is_partial |= mapping.damaged;
        if !has_type(entry) && !resource.is_partial && !misspells("type") {
            self.problems.push(LoadProblem::NoType(literal(&entry.key)));
        }
        resource.is_partial |= misspells("properties") || misspells("get");
        let fields = self.record(entry, &language::RESOURCE, Area::Structure);
        self.note_references_in_strays(&entry.value, &language::RESOURCE);
        for &(word, field) in &fields {
            match word.name {
                "type" => resource.token = self.literal_string(field, Area::Structure),
                "name" => {
                    resource.name = self.literal_string(field, Area::Structure).filter(|name| !name.text.is_empty())
                }
                "defaultProvider" => {
                    resource.is_default_provider = self.literal_bool(field, Area::Structure) == Some(true)
                }
                "options" => resource.options = self.options(field, &language::RESOURCE_OPTIONS),
                "properties" => resource.properties = Some(self.properties(field)),
                _ => self.get(field, &mut resource),
            }
        }
        for &(word, field) in &fields {
            let has_inputs =
                |inputs: &Expr| !matches!(&inputs.kind, ExprKind::Object { fields, .. } if fields.is_empty());
            let expected = match word.name {
                "defaultProvider" if resource.token.is_some() && resource.provides().is_none() => {
                    "left out, except on a `pulumi:providers:` resource"
                }
                "get" if resource.is_read() && resource.properties.as_ref().is_some_and(has_inputs) => {
                    "used without `properties`: it reads a resource, and they create one"
                }
                _ => continue,
            };
            self.problems.push(LoadProblem::Shape {
                span: field.key.span,
                area: Area::Structure,
                subject: format!("`{}`", word.name),
                expected,
            });
        }
        resource
    }

    fn properties(&mut self, field: &Entry) -> Expr {
        if field.value.mapping().is_some() {
            return self.object(&field.value, false);
        }
        let value = self.expr(&field.value);
        if !matches!(value.kind, ExprKind::Reference(_) | ExprKind::Invalid) {
            self.misshapen(field, Area::Structure, "a mapping of inputs (`{}` for none), or a `${...}` that gives one");
            return Expr { kind: ExprKind::Invalid, ..value };
        }
        value
    }

    fn get(&mut self, owner: &Entry, resource: &mut Resource) {
        let fields = self.record(owner, &language::GET, Area::Structure);
        resource.is_partial |=
            owner.value.mapping().is_none_or(|mapping| mapping.damaged || mapping.entries.len() > fields.len());
        for (word, field) in fields {
            if word.name == "id" {
                resource.get_id = Some(self.expr(&field.value));
            } else if field.value.mapping().is_some() {
                resource.get_state = Some(self.object(&field.value, false));
            } else {
                self.misshapen(field, Area::Structure, "a mapping");
            }
        }
    }

    pub fn options(&mut self, owner: &Entry, record: &'static Record) -> Options {
        let fields = self.record(owner, record, Area::Structure);
        self.note_references_in_strays(&owner.value, record);
        let option = |(word, field): (&'static Keyword, &Entry)| {
            Some((word, field.key.span, Expr { span: field.value.span, kind: self.option(word, field)? }))
        };
        Options(fields.into_iter().filter_map(option).collect())
    }

    fn option(&mut self, word: &Keyword, field: &Entry) -> Option<ExprKind> {
        match word.takes {
            Takes::LiteralBool => self.literal_bool(field, Area::Option).map(ExprKind::Bool),
            Takes::LiteralString => {
                let text = self.literal_string(field, Area::Option)?.text;
                if word.name == "version" && !text.is_empty() && parse_version(&text).is_none() {
                    self.misshapen(field, Area::Option, "one exact version, such as `6.2.0`");
                    return None;
                }
                Some(ExprKind::String(text))
            }
            Takes::LiteralStrings => {
                let value = self.expr(&field.value);
                let misfit = match &value.kind {
                    ExprKind::List(items) => items
                        .iter()
                        .find(|item| !matches!(item.kind, ExprKind::String(_) | ExprKind::Invalid))
                        .map(|item| item.span),
                    ExprKind::Invalid => None,
                    _ => Some(blame(field)),
                };
                let (subject, expected) =
                    (format!("`{}`", word.name), "a list of strings, written out with no `${...}`");
                self.problems.extend(misfit.map(|span| LoadProblem::Shape {
                    span,
                    area: Area::Option,
                    subject,
                    expected,
                }));
                misfit.is_none().then_some(value.kind)
            }
            Takes::Timeouts => {
                let timeouts = self.record(field, &language::TIMEOUTS, Area::Option);
                let timeout = |(word, entry): (&Keyword, &Entry)| Field {
                    key: Expr { span: entry.key.span, kind: ExprKind::String(word.name.into()) },
                    value: self.expr(&entry.value),
                };
                Some(ExprKind::Object { fields: timeouts.into_iter().map(timeout).collect(), partial: false })
            }
            Takes::Aliases => {
                for entry in field
                    .value
                    .items()
                    .iter()
                    .filter(|alias| alias.entries().len() > 1 || !is_call(alias))
                    .flat_map(|alias| alias.entries())
                {
                    // Here the runtime minds case.
                    if language::ALIAS.names().all(|name| name != entry.name()) {
                        self.problems
                            .push(LoadProblem::UnknownField { field: literal(&entry.key), record: &language::ALIAS });
                    }
                }
                Some(self.expr(&field.value).kind)
            }
            _ => Some(self.expr(&field.value).kind),
        }
    }
}

fn has_type(resource: &Entry) -> bool {
    let is_type = |field: &Entry| field.name().eq_ignore_ascii_case("type");
    // A property called `type`, under an outdented `properties`, holds no token.
    let is_token =
        |field: &Entry| resource.name() != "properties" || field.value.string().is_some_and(|text| text.contains(':'));
    matches!(resource.value.kind, NodeKind::Broken)
        || resource.value.entries().iter().any(|field| is_type(field) && is_token(field))
}

fn is_call(node: &crate::syntax::Node) -> bool {
    node.entries().iter().any(|entry| language::has_builtin_prefix(entry.name()))
}
