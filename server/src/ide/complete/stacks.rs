//! Completion of what a stack reference names: a stack of the repository, or an output of one.

use super::{Completer, Completions, Item, ItemKind};
use crate::analysis::{Export, OtherStacks, Referent, Secrecy};
use crate::base::Span;
use crate::program::language::Builtin;
use crate::schema::token;
use crate::syntax::{Node, Step};

impl Completer<'_> {
    /// `None` unless the steps lead to a stack reference's name, or to an argument of `fn::stackReference`.
    pub(super) fn in_stack_reference(&self, steps: &[Step]) -> Option<Completions> {
        let is_reference = |body: &Node| body.get_string("type").is_some_and(|ty| &**ty == token::STACK_REFERENCE);
        let is_call = |step: &Step| step.key().and_then(Builtin::find) == Some(Builtin::StackReference);
        match steps {
            [.., resource, properties, name]
                if name.key() == Some("name") && properties.key() == Some("properties") =>
            {
                is_reference(resource.node()).then(|| self.stack_names(Spelling::Interpolated))
            }
            [.., call, Step::Item { index: 0, .. }] if is_call(call) => Some(self.stack_names(Spelling::WrittenOut)),
            [.., call, Step::Item { index: 1, .. }] if is_call(call) => {
                let name = call.node().items().first()?.string()?;
                let Referent::Stack(stack) = self.view.neighbours.find(name, self.view.project(), None) else {
                    return None;
                };
                Some(self.offer(exported_fields(&Export::all_of(&stack))))
            }
            _ => None,
        }
    }

    fn stack_names(&self, spelling: Spelling) -> Completions {
        let organization = match (self.cursor.typed.split_once('/'), spelling) {
            (Some((typed, _)), _) => typed,
            (None, Spelling::Interpolated) => "${pulumi.organization}",
            (None, Spelling::WrittenOut) => "organization",
        };
        // The word ends inside `${pulumi.stack}` if that is there already.
        let word = self.cursor.word;
        let has_stack = self.view.project().sources.text(word).ends_with("/$");
        let is_part = has_stack || self.cursor.typed.starts_with('/');

        // With no `/` yet, what is typed may be the organization.
        let typed_project = self.cursor.typed.split('/').nth(1).unwrap_or(&self.cursor.typed);
        let mut projects = self.view.neighbours.all_stacks(self.view.project());
        if projects.iter().any(|(name, _)| name.contains(typed_project)) {
            projects.retain(|(name, _)| name.contains(typed_project));
        }

        let mut items = Vec::new();
        for (project, stacks) in projects {
            let is_own = project == self.view.project().name;
            let mut endings: Vec<&str> =
                if has_stack { Vec::new() } else { stacks.iter().map(|name| &**name).collect() };
            if !is_own && (has_stack || spelling == Spelling::Interpolated) {
                endings.insert(0, if has_stack { "" } else { "${pulumi.stack}" });
            }
            for ending in endings {
                let name = format!("{organization}/{project}/{ending}");
                let text = if is_part { name.clone() } else { self.scalar(&name) };
                items.push(Item { text, detail: "stack".into(), ..Item::new(name, ItemKind::Value) });
            }
        }
        let span = Span { end: word.end - u32::from(has_stack), ..word };
        Completions { span, items, chosen_for: Some(self.cursor.typed.clone()) }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Interpolated,
    WrittenOut,
}

/// A stack's outputs, or the fields of one.
pub(super) fn exported_fields(export: &Export) -> Vec<Item> {
    let content = &export.origin().content;
    let fields = content.fields().iter().filter(|_| content.secrecy == Secrecy::Public);
    let items = fields.map(|field| Item {
        detail: field.value.static_type().to_string(),
        ..Item::new(&*field.name, ItemKind::Property)
    });
    items.collect()
}
