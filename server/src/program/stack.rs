//! Stack files.

use foldhash::HashMap;

use super::lower::literal;
use super::{Area, Declaration, Literal, LoadProblem, language};
use crate::base::{FileId, Text};
use crate::syntax::source::Source;
use crate::syntax::{Node, expand_aliases, validation};

#[derive(Default)]
pub struct Stack {
    pub name: Text,
    pub file: FileId,
    pub entries: Vec<StackEntry>,
    /// An ESC environment may supply keys that cannot be seen.
    pub has_environment: bool,
    /// A syntax error may hide keys.
    pub is_partial: bool,
    by_name: HashMap<Text, usize>,
}

pub struct StackEntry {
    /// The key as a program reads it: see [`config_name`].
    pub name: Text,
    pub key: Literal,
    pub value: Node,
}

/// A config key without the project's own namespace, and without the old `:config:` infix.
pub fn config_name(key: &str, project: &str) -> Text {
    let Some((namespace, name)) = key.split_once(':') else { return key.into() };
    let name = name.strip_prefix("config:").unwrap_or(name);
    if namespace == project { name.into() } else { format!("{namespace}:{name}").into() }
}

/// Whether a stack could have a key of this name.
pub fn is_config_key(name: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && word.chars().all(|found| found.is_alphanumeric() || "_-/".contains(found))
    };
    name.split(':').count() <= 2 && name.split(':').all(is_word)
}

/// Whether a node is an encrypted value.
pub fn is_secure(node: &Node) -> bool {
    matches!(node.entries(), [only] if only.name() == "secure" && only.value.string().is_some())
}

impl Stack {
    pub(super) fn read(
        name: &str,
        file: FileId,
        source: &Source,
        project: &str,
        problems: &mut Vec<LoadProblem>,
    ) -> Self {
        let mut stack = Self { name: name.into(), file, is_partial: !source.is_sound(), ..Self::default() };
        let Some((root, failed)) = source.root().map(expand_aliases) else { return stack };
        problems.extend(failed.into_iter().map(LoadProblem::BadAlias));
        let violations = validation::STACK.violations(&root);
        stack.is_partial |= !violations.is_empty();
        problems.extend(violations.into_iter().map(LoadProblem::Refused));
        for entry in root.entries().iter().filter(|entry| language::STACK_FILE.names().all(|name| name != entry.name()))
        {
            problems.push(LoadProblem::UnknownField { field: literal(&entry.key), record: &language::STACK_FILE });
        }
        stack.has_environment =
            root.get("environment").is_some_and(|node| !node.items().is_empty() || !node.entries().is_empty());
        for entry in root.get("config").map_or(&[][..], Node::entries) {
            let key = literal(&entry.key);
            if key.text.replacen(":config:", ":", 1).matches(':').count() > 1 {
                let (subject, expected) = (format!("the key `{}`", key.text), "`NAME` or `NAMESPACE:NAME`");
                problems.push(LoadProblem::Shape { span: key.span, area: Area::Project, subject, expected });
                continue;
            }
            let name = config_name(&key.text, project);
            stack.by_name.insert(name.clone(), stack.entries.len());
            stack.entries.push(StackEntry { name, key, value: entry.value.clone() });
        }
        stack
    }

    pub fn get(&self, name: &str) -> Option<&StackEntry> {
        self.by_name.get(name).map(|&index| &self.entries[index])
    }

    pub fn entry_for(&self, declaration: &Declaration) -> Option<&StackEntry> {
        declaration.stack_keys().find_map(|name| self.get(name))
    }

    /// Whether it is certain not to set a key.
    pub fn lacks(&self, declaration: &Declaration) -> bool {
        !self.is_open() && self.entry_for(declaration).is_none()
    }

    /// Whether it may have keys besides those that can be seen.
    pub fn is_open(&self) -> bool {
        self.has_environment || self.is_partial
    }

    /// Whether it is only there to be copied.
    pub fn is_model(&self) -> bool {
        matches!(&*self.name, "example" | "sample" | "template")
    }
}
