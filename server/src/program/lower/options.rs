//! The options of resources and invokes.

use semver::Version;

use super::{KnownField, Lowering, literal};
use crate::base::Span;
use crate::program::language::{self, ALIAS, Record, TIMEOUTS, Takes};
use crate::program::{Area, Expr, ExprKind, Field, LoadProblem, Options};
use crate::schema::request::parse_version;
use crate::syntax::{Entry, Node};

impl Lowering<'_> {
    pub(super) fn options(&mut self, owner: &Entry, record: &'static Record) -> Options {
        let fields = self.record(owner, record, Area::Structure);
        self.note_references_in_strays(&owner.value, record);

        let mut options = Vec::with_capacity(fields.len());
        for field in fields {
            let Some(kind) = self.option(field, record) else { continue };
            options.push((field.keyword, field.entry.key.span, Expr { span: field.entry.value.span, kind }));
        }
        Options(options)
    }

    /// `None` if its value has the wrong shape, which has been reported.
    fn option(&mut self, field: KnownField, record: &Record) -> Option<ExprKind> {
        match field.keyword.takes {
            Takes::LiteralBool => self.literal_bool(field.entry, Area::Option).map(ExprKind::Bool),
            Takes::LiteralString => self.string_option(field, record),
            Takes::LiteralStrings => self.strings_option(field),
            Takes::Timeouts => Some(self.timeouts(field.entry)),
            Takes::Aliases => Some(self.aliases(&field.entry.value)),
            _ => Some(self.expr(&field.entry.value).kind),
        }
    }

    fn string_option(&mut self, field: KnownField, record: &Record) -> Option<ExprKind> {
        let text = self.literal_string(field.entry, Area::Option)?.text;
        if field.keyword.name != "version" || text.is_empty() {
            return Some(ExprKind::String(text));
        }

        if parse_version(&text).is_none() {
            self.misshapen(field.entry, Area::Option, "one exact version, such as `6.2.0`");
            return None;
        }
        // The runtime tidies a resource's version, but passes an invoke's on as it is written.
        if record.is(&language::INVOKE_OPTIONS) && Version::parse(&text).is_err() {
            self.misshapen(
                field.entry,
                Area::Option,
                "three numbers with no `v` before them in an invoke, such as `6.2.0`",
            );
        }
        Some(ExprKind::String(text))
    }

    fn strings_option(&mut self, field: KnownField) -> Option<ExprKind> {
        let value = self.expr(&field.entry.value);
        if let Some(span) = misfit_in_strings(&value, field.entry) {
            let expected = "a list of strings, written out with no `${...}`";
            self.problems.push(LoadProblem::shape_of_key(span, Area::Option, field.keyword.name, expected));
            return None;
        }
        Some(value.kind)
    }

    fn timeouts(&mut self, owner: &Entry) -> ExprKind {
        let mut fields = Vec::new();
        for KnownField { keyword, entry } in self.record(owner, &TIMEOUTS, Area::Option) {
            let key = Expr { span: entry.key.span, kind: ExprKind::String(keyword.name.into()) };
            fields.push(Field { key, value: self.expr(&entry.value) });
        }
        ExprKind::Object { fields, partial: false }
    }

    fn aliases(&mut self, list: &Node) -> ExprKind {
        for alias in list.items() {
            if is_computed(alias) {
                continue;
            }
            for entry in alias.entries() {
                // Here the runtime minds case.
                if !ALIAS.has_exactly(entry.name()) {
                    self.problems.push(LoadProblem::UnknownField { field: literal(&entry.key), record: &ALIAS });
                }
            }
        }
        self.expr(list).kind
    }
}

fn misfit_in_strings(value: &Expr, owner: &Entry) -> Option<Span> {
    match &value.kind {
        ExprKind::List(items) => {
            let misfit = items.iter().find(|item| !matches!(item.kind, ExprKind::String(_) | ExprKind::Invalid))?;
            Some(misfit.span)
        }
        ExprKind::Invalid => None,
        _ => Some(owner.blame()),
    }
}

fn is_computed(alias: &Node) -> bool {
    matches!(alias.entries(), [only] if language::has_builtin_prefix(only.name()))
}
