//! Declarations of config keys and of components' inputs.

use super::{KnownField, Lowering, Mentions, literal};
use crate::program::stack::{has_several_namespaces, stored_value};
use crate::program::{Area, Body, ConfigKey, DeclaredType, KeyForm, LoadProblem, cli_settings, config_name, language};
use crate::syntax::validation::{Violation, ViolationKind};
use crate::syntax::{Entry, Node, ScalarValue};

impl Lowering<'_> {
    /// Declares the keys under `config` in the project file, which the CLI reads and has validated.
    pub fn project_config(&mut self, settings: &Node) {
        let Some(config) = settings.get("config") else { return };
        for entry in config.entries() {
            let mut key = project_key(&entry.value);
            if let Some(problem) = project_key_problem(entry, &key, &self.project) {
                self.problems.push(problem);
            }
            if let Some(value) = &key.supplied {
                cli_settings::check(entry.name(), entry.key.span, value, self.problems);
            }
            key.supplied = key.supplied.map(|value| stored_value(&value, self.problems));
            self.declare(entry, Body::Config(Box::new(key)));
        }
    }

    /// The runtime parses the project file's `config` too, and can refuse it, though it never evaluates it.
    pub(super) fn parse_project_config(&mut self, section: &Entry) {
        for entry in self.mapping(section, Area::Structure) {
            self.expr(default_or_value(&entry.value).unwrap_or(&entry.value));
        }
        self.mentions = Mentions::default();
    }

    /// A key that only the runtime reads.
    pub(super) fn runtime_config_key(&mut self, entry: &Entry) -> Body {
        Body::Config(Box::new(self.key_fields(&entry.value, is_config_type)))
    }

    pub(super) fn component_input(&mut self, entry: &Entry) -> Body {
        let mut key = self.key_fields(&entry.value, is_input_type);

        if let Some(name) = key.unknown_type.take() {
            let expected = "`string`, `integer`, `boolean`, or `array` with `items`";
            self.problems.push(LoadProblem::shape(name.span, Area::Structure, "an input's type", expected));
        } else if key.declared.is_none() && !key.is_faulty {
            let span = literal(&entry.key).span;
            let subject = format!("input `{}`", entry.name());
            self.problems.push(LoadProblem::shape(span, Area::Structure, subject, "a mapping with a `type`"));
        }
        Body::Config(Box::new(key))
    }

    fn key_fields(&mut self, body: &Node, is_known_type: fn(&str, Option<&DeclaredType>) -> bool) -> ConfigKey {
        let mut key = ConfigKey { form: form(body), declared: DeclaredType::read(body), ..ConfigKey::default() };
        let earlier_problems = self.problems.len();

        for KnownField { keyword, entry } in self.known_fields(body, &language::CONFIG_KEY) {
            match keyword.name {
                "type" => {
                    let name = self.literal_string(entry, Area::Structure);
                    key.unknown_type = name.filter(|name| !is_known_type(&name.text, key.declared.as_ref()));
                }
                "default" => key.default = Some(self.expr(&entry.value)),
                "secret" => key.is_secret = self.literal_bool(entry, Area::Structure) == Some(true),
                "name" => key.stack_name = self.literal_string(entry, Area::Structure).map(|name| name.text),
                "description" => key.description = entry.value.string().cloned(),
                _ => {}
            }
        }

        key.is_faulty = self.problems.len() > earlier_problems || body.is_damaged_mapping();
        key
    }
}

fn project_key(body: &Node) -> ConfigKey {
    ConfigKey {
        in_project: true,
        form: form(body),
        declared: DeclaredType::read(body),
        is_secret: body.get("secret").and_then(Node::boolean) == Some(true),
        description: body.get_string("description").cloned(),
        supplied: written_value(body).filter(|value| !value.is_null()).cloned(),
        is_faulty: body.is_damaged_mapping(),
        ..ConfigKey::default()
    }
}

fn form(body: &Node) -> KeyForm {
    let has = |field: &str| body.get(field).is_some_and(|value| !value.is_null());
    if has("default") {
        KeyForm::WithDefault
    } else if has("value") {
        KeyForm::WithValue
    } else if body.mapping().is_some() || body.is_null() {
        KeyForm::Bare
    } else {
        KeyForm::Short
    }
}

/// The first reason for which the CLI refuses a key of the project file.
fn project_key_problem(entry: &Entry, key: &ConfigKey, project: &str) -> Option<LoadProblem> {
    let body = &entry.value;
    let problem = |span, expected| Some(LoadProblem::shape_of_key(span, Area::Project, entry.name(), expected));

    if has_several_namespaces(entry.name()) {
        return problem(entry.key.span, "written as `NAME` or `NAMESPACE:NAME`");
    }
    let has_other_namespace = config_name(entry.name(), project).contains(':');
    if has_other_namespace {
        if let Some(field) = body.entry("type").or(body.entry("items")).or(body.entry("default")) {
            return problem(field.key.span, "given only a `value`, since it is not in the project's namespace");
        }
        if written_value(body).is_none() && !key.is_faulty {
            return problem(entry.key.span, "given a `value`, since it is not in the project's namespace");
        }
    }

    if key.form == KeyForm::WithDefault
        && let Some(value) = body.entry("value").filter(|value| !value.value.is_null())
    {
        return problem(value.key.span, "given either `default` or `value`, not both");
    }

    let supplied = key.supplied.as_ref()?;
    // The CLI makes text only of a string, an integer or a boolean.
    let is_date_or_float = match supplied.scalar().map(|scalar| &scalar.value) {
        // Our schema has refused a fraction in the short form.
        Some(ScalarValue::Float(number)) => key.form != KeyForm::Short || number.fract() == 0.0,
        value => value == Some(&ScalarValue::Timestamp),
    };
    if is_date_or_float && (key.form == KeyForm::Short || key.declared == Some(DeclaredType::String)) {
        return Some(not_a_string(entry, supplied));
    }

    let declared = key.declared.as_ref()?;
    // A `value` is checked only once it stands in for a stack's.
    let misfit =
        if key.form == KeyForm::WithDefault { declared.misfit(supplied) } else { declared.stored_misfit(supplied) }?;
    if declared.holds_strings() && misfit.scalar().is_some() && !misfit.is_null() && misfit.string().is_none() {
        return Some(not_a_string(entry, misfit));
    }
    problem(misfit.span, "given a default that fits its `type`")
}

fn not_a_string(entry: &Entry, value: &Node) -> LoadProblem {
    LoadProblem::Refused(Violation {
        span: value.span,
        message: format!("the CLI wants a string here, in the default of `{}`", entry.name()),
        suggestion: None,
        kind: ViolationKind::NotAString,
    })
}

/// The value of a key in the project file, in the long form or the short `NAME: VALUE`.
fn written_value(body: &Node) -> Option<&Node> {
    if body.mapping().is_some() { default_or_value(body) } else { Some(body) }
}

fn default_or_value(body: &Node) -> Option<&Node> {
    body.get("default").filter(|default| !default.is_null()).or(body.get("value"))
}

/// `array` is the CLI's spelling. The runtime knows only `List<...>`.
fn is_config_type(name: &str, declared: Option<&DeclaredType>) -> bool {
    declared.is_some() && name != "array"
}

fn is_input_type(name: &str, declared: Option<&DeclaredType>) -> bool {
    match name {
        "string" | "integer" | "boolean" => true,
        "array" => matches!(declared, Some(DeclaredType::List(Some(_)))),
        _ => false,
    }
}
