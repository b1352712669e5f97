//! Syntax to expressions: strings, built-ins and invokes.

use std::sync::Arc;

use crate::base::Span;
use crate::program::language::{self, Builtin};
use crate::program::lower::{Lowering, blame, literal};
use crate::program::{
    Area, Call, Expr, ExprKind, Field, Invoke, Literal, LoadProblem, Options, Part, Reference, Segment,
};
use crate::syntax::interpolation::{self, Piece};
use crate::syntax::{Entry, Node, NodeKind, Scalar, ScalarValue};

impl Lowering<'_> {
    pub fn expr(&mut self, node: &Node) -> Expr {
        self.value(node, false)
    }

    pub fn variable(&mut self, node: &Node) -> Expr {
        self.value(node, true)
    }

    fn value(&mut self, node: &Node, is_variable: bool) -> Expr {
        let kind = match &node.kind {
            NodeKind::Scalar(scalar) => match scalar.value {
                ScalarValue::Null => ExprKind::Null,
                ScalarValue::Bool(value) => ExprKind::Bool(value),
                ScalarValue::Integer(value) => ExprKind::Number(value as f64),
                ScalarValue::Float(value) => ExprKind::Number(value),
                ScalarValue::String | ScalarValue::Timestamp => self.string(scalar, node.span),
            },
            NodeKind::List { items, .. } => ExprKind::List(items.iter().map(|item| self.expr(item)).collect()),
            NodeKind::Map(mapping) => {
                let is_function = |entry: &&Entry| {
                    language::has_builtin_prefix(entry.name()) && !language::is_foreign_function(entry.name())
                };
                match mapping.entries.iter().find(is_function) {
                    Some(entry) if mapping.entries.len() == 1 => self.function(entry, is_variable),
                    Some(entry) => self.crowded(entry, node),
                    None => self.object(node, true).kind,
                }
            }
            NodeKind::Alias(_) => {
                self.problems.push(LoadProblem::Alias(node.span));
                ExprKind::Invalid
            }
            NodeKind::Broken => ExprKind::Invalid,
        };
        Expr { span: node.span, kind }
    }

    /// A mapping as data. A resource's own property names are not interpolated; other keys are.
    pub fn object(&mut self, node: &Node, interpolates_keys: bool) -> Expr {
        let entries = self.usable_entries(node);
        let partial = node.mapping().is_none_or(|mapping| mapping.damaged || mapping.entries.len() > entries.len());
        let field = |entry: &Entry| {
            let Literal { text, span } = literal(&entry.key);
            let key = match entry.key.scalar() {
                Some(scalar) if interpolates_keys => self.string(scalar, entry.key.span),
                _ => ExprKind::String(text),
            };
            Field { key: Expr { span, kind: key }, value: self.expr(&entry.value) }
        };
        Expr { span: node.span, kind: ExprKind::Object { fields: entries.into_iter().map(field).collect(), partial } }
    }

    fn string(&mut self, scalar: &Scalar, span: Span) -> ExprKind {
        if !scalar.text.contains('$') {
            return ExprKind::String(scalar.text.clone());
        }
        let pieces = match interpolation::parse(&scalar.text) {
            Ok(pieces) => pieces,
            Err((fault, range)) => {
                self.problems.push(LoadProblem::Malformed { span: scalar.locate(span, range), fault });
                return ExprKind::Invalid;
            }
        };
        let is_whole = pieces.len() == 1;
        let part = |piece| match piece {
            Piece::Text(text) => Part::Text(text.into()),
            Piece::Access { range, path } => {
                let segment = |(accessor, range)| Segment { accessor, span: scalar.locate(span, range) };
                let mut path: Vec<Segment> = path.into_iter().map(segment).collect();
                let first = path.remove(0);
                let root = Literal { text: first.accessor.name().cloned().unwrap_or_default(), span: first.span };
                let reference = Arc::new(Reference { span: scalar.locate(span, range), root, path, is_whole });
                self.references.push(reference.clone());
                Part::Reference(reference)
            }
        };
        let parts: Vec<Part> = pieces.into_iter().map(part).collect();
        match &parts[..] {
            [Part::Text(text)] => ExprKind::String(text.clone()),
            [Part::Reference(reference)] => ExprKind::Reference(reference.clone()),
            _ => ExprKind::Interpolation(parts),
        }
    }

    fn crowded(&mut self, function: &Entry, node: &Node) -> ExprKind {
        let sibling = node.entries().iter().find(|entry| entry.key.span != function.key.span).unwrap_or(function);
        self.problems.push(LoadProblem::CrowdedBuiltin { key: literal(&function.key), sibling: literal(&sibling.key) });
        self.object(node, false);
        ExprKind::Invalid
    }

    fn function(&mut self, entry: &Entry, is_variable: bool) -> ExprKind {
        let key = literal(&entry.key);
        let Some(builtin) = Builtin::find(&key.text) else {
            if let Some(token) = language::short_invoke(&key.text) {
                return self.short_invoke(entry, token, is_variable);
            }
            self.problems.push(LoadProblem::UnknownBuiltin(key));
            self.expr(&entry.value);
            return ExprKind::Invalid;
        };
        if builtin.name() != &*key.text {
            self.problems.push(LoadProblem::Miscased { written: key.clone(), right: builtin.name() });
        }
        if builtin == Builtin::Invoke {
            return self.invoke(entry, is_variable);
        }
        let argument = self.expr(&entry.value);
        let arguments = match (builtin.pair(), argument.kind) {
            (_, ExprKind::Invalid) => return ExprKind::Invalid,
            (Some(_), ExprKind::List(two))
                if two.len() == 2 && (builtin != Builtin::StackReference || two[0].string().is_some()) =>
            {
                two
            }
            (Some(expected), _) => return self.bad_argument(blame(entry), builtin, expected),
            (None, kind) => vec![Expr { kind, ..argument }],
        };
        if builtin == Builtin::AssetArchive
            && let Some(span) = misfit_in_archive(&arguments[0], entry)
        {
            return self.bad_argument(
                span,
                builtin,
                "a mapping of names to assets and archives, each written in place",
            );
        }
        let call = Arc::new(Call { builtin, key: key.span, arguments });
        self.calls.push(call.clone());
        ExprKind::Call(call)
    }

    fn bad_argument(&mut self, span: Span, builtin: Builtin, expected: &'static str) -> ExprKind {
        let subject = format!("the argument of `{}`", builtin.name());
        self.problems.push(LoadProblem::Shape { span, area: Area::Builtin, subject, expected });
        ExprKind::Invalid
    }

    fn short_invoke(&mut self, entry: &Entry, token: &str, is_variable: bool) -> ExprKind {
        let key = literal(&entry.key).span;
        let token = Literal { text: token.into(), span: Span { start: (key.start + 4).min(key.end), ..key } };
        let is_empty = match &entry.value.kind {
            NodeKind::List { items, .. } => items.is_empty(),
            _ => entry.value.is_null() || entry.value.string().is_some_and(|text| text.is_empty()),
        };
        let arguments = if is_empty { no_arguments(key, false) } else { self.arguments(entry) };
        self.invoked(Invoke {
            key,
            token,
            arguments,
            options: Options::default(),
            returns: None,
            is_short: true,
            is_variable,
        })
    }

    fn invoke(&mut self, entry: &Entry, is_variable: bool) -> ExprKind {
        let key = literal(&entry.key).span;
        let fields = self.record(entry, &language::INVOKE, Area::Builtin);
        let is_partial =
            entry.value.mapping().is_none_or(|mapping| mapping.damaged || mapping.entries.len() > fields.len());
        let (mut token, mut returns, mut options) = (None, None, Options::default());
        let mut arguments = no_arguments(key, is_partial);
        for &(word, field) in &fields {
            match word.name {
                "function" => token = self.literal_string(field, Area::Builtin),
                "return" => returns = self.literal_string(field, Area::Builtin),
                "options" => options = self.options(field, &language::INVOKE_OPTIONS),
                _ => arguments = self.arguments(field),
            }
        }
        self.note_references_in_strays(&entry.value, &language::INVOKE);
        if !is_partial && fields.iter().all(|(word, _)| word.name != "function") {
            return self.bad_argument(
                key,
                Builtin::Invoke,
                "a mapping with `function`, and perhaps `arguments` and `return`",
            );
        }
        let Some(token) = token else { return ExprKind::Invalid };
        let invoke = self.invoked(Invoke { key, token, arguments, options, returns, is_short: false, is_variable });
        // A misspelt `return` would change the value's type, and so bring more findings.
        let is_stray_scalar =
            |entry: &Entry| language::INVOKE.find(entry.name()).is_none() && entry.value.scalar().is_some();
        if entry.value.entries().iter().any(is_stray_scalar) { ExprKind::Invalid } else { invoke }
    }

    fn arguments(&mut self, owner: &Entry) -> Expr {
        let value = self.expr(&owner.value);
        match value.kind {
            ExprKind::Object { .. } => return value,
            ExprKind::Invalid => {}
            _ => self.misshapen(owner, Area::Builtin, "a mapping of arguments, written in place"),
        }
        no_arguments(owner.key.span, true)
    }

    fn invoked(&mut self, invoke: Invoke) -> ExprKind {
        let invoke = Arc::new(invoke);
        self.invokes.push(invoke.clone());
        ExprKind::Invoke(invoke)
    }

    /// What stands under a misspelt key still uses the names that it mentions.
    pub fn note_references_in_strays(&mut self, node: &Node, record: &language::Record) {
        let (problems, invokes) = (self.problems.len(), self.invokes.len());
        for stray in node.entries().iter().filter(|entry| record.find(entry.name()).is_none()) {
            self.expr(&stray.value);
        }
        self.problems.truncate(problems);
        self.invokes.truncate(invokes);
    }
}

fn no_arguments(span: Span, partial: bool) -> Expr {
    Expr { span, kind: ExprKind::Object { fields: Vec::new(), partial } }
}

fn misfit_in_archive(argument: &Expr, owner: &Entry) -> Option<Span> {
    let ExprKind::Object { fields, .. } = &argument.kind else { return Some(blame(owner)) };
    let fits = |field: &Field| match &field.value.kind {
        ExprKind::Call(call) => {
            field.key.string().is_some() && (call.builtin.makes_asset() || call.builtin.makes_archive())
        }
        other => matches!(other, ExprKind::Invalid),
    };
    fields.iter().find(|field| !fits(field)).map(|field| field.key.span)
}
