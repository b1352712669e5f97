//! Stack files.

use foldhash::HashMap;

use super::environment::{self, Environment};
use super::language::STACK_FILE;
use super::lower::literal;
use super::{Area, Body, Declaration, Literal, LoadProblem, cli_settings};
use crate::base::{FileId, Span, Text, limits};
use crate::syntax::source::Source;
use crate::syntax::{Entry, Node, NodeKind, expand_aliases, validation};

#[derive(Default)]
pub struct Stack {
    pub name: Text,
    pub file: FileId,
    /// Its own keys, then those that only its environment's inline values set.
    pub entries: Vec<StackEntry>,
    /// The ESC environment, as it is written.
    pub environment: Option<Node>,
    /// The environments that it imports, in order.
    pub imports: Vec<Text>,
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
    /// The key in the environment's inline values, if the stack's own config has it too.
    pub overridden_key: Option<Span>,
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
        let Some(written) = source.root() else { return stack };

        let (root, bad_aliases) = expand_aliases(written);
        problems.extend(bad_aliases.into_iter().map(LoadProblem::BadAlias));

        for violation in validation::STACK.violations(&root) {
            stack.is_partial = true;
            problems.push(LoadProblem::Refused(violation));
        }
        for entry in root.entries() {
            if !STACK_FILE.has_exactly(entry.name()) {
                problems.push(LoadProblem::UnknownField { field: literal(&entry.key), record: &STACK_FILE });
            }
        }

        for entry in root.get("config").map_or(&[][..], Node::entries) {
            stack.add(entry, project, problems);
        }
        let own_keys = stack.entries.len();
        if let Some(environment) = root.get("environment") {
            stack.add_environment(environment, project, problems);
        }

        // An import may complete what the inline values begin.
        let judged = if stack.has_environment { &stack.entries[..own_keys] } else { &stack.entries };
        for entry in judged {
            cli_settings::check(&entry.name, entry.key.span, &entry.value, problems);
        }
        stack
    }

    fn add_environment(&mut self, node: &Node, project: &str, problems: &mut Vec<LoadProblem>) {
        let Environment { imports, config, is_open } = Environment::read(node);
        self.environment = Some(node.clone());
        self.imports = imports;
        self.has_environment = is_open;

        for mut inline in config {
            if let Some(&index) = self.by_name.get(&config_name(inline.name(), project)) {
                let own = &mut self.entries[index];
                own.value = environment::merged(&own.value, &inline.value);
                own.overridden_key = Some(literal(&inline.key).span);
                continue;
            }
            // ESC's null is not the empty string that a stack's own is.
            if inline.value.is_null() {
                inline.value.kind = NodeKind::Broken;
            }
            self.add(&inline, project, problems);
        }
    }

    fn add(&mut self, entry: &Entry, project: &str, problems: &mut Vec<LoadProblem>) {
        let key = literal(&entry.key);
        if has_several_namespaces(&key.text) {
            let subject = format!("the key `{}`", key.text);
            problems.push(LoadProblem::shape(key.span, Area::Project, subject, "`NAME` or `NAMESPACE:NAME`"));
            return;
        }

        let name = config_name(&key.text, project);
        if &*name == "pulumi" {
            problems.push(LoadProblem::DuplicateName { later: key.clone(), first: None });
        }

        self.by_name.insert(name.clone(), self.entries.len());
        self.entries.push(StackEntry { name, key, value: stored_value(&entry.value, problems), overridden_key: None });
    }

    pub fn get(&self, name: &str) -> Option<&StackEntry> {
        self.by_name.get(name).map(|&index| &self.entries[index])
    }

    /// The value that the CLI finds for a declared name with a dot. It stops at what it cannot see into.
    pub fn at_path(&self, name: &str) -> Option<&Node> {
        let (root, fields) = config_path(name)?;
        let mut value = &self.get(root)?.value;
        for field in fields.split('.') {
            if matches!(value.kind, NodeKind::Broken) || field.contains('[') {
                break;
            }
            match value.get(field) {
                None if value.mapping().is_some_and(|mapping| mapping.damaged) => break,
                found => value = found?,
            }
        }
        Some(value)
    }

    /// Whether it has a value for a name, as a key or as a path.
    pub fn sets(&self, name: &str) -> bool {
        self.get(name).is_some() || self.at_path(name).is_some()
    }

    /// Whether it has a key in place of which the engine passes over this variable of a program.
    pub fn overrides(&self, declaration: &Declaration) -> bool {
        matches!(declaration.body, Body::Variable(_)) && self.get(&declaration.name).is_some()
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

/// A config value to evaluate. The runtime decodes JSON in a string, so one with too many parts is taken as lost.
pub(super) fn stored_value(node: &Node, problems: &mut Vec<LoadProblem>) -> Node {
    if let Some(text) = node.string()
        && text.trim_start().starts_with(['[', '{'])
        && text.matches([',', '[', '{']).count() > limits::FILE_PARTS
    {
        problems.push(LoadProblem::ConfigTooLarge(node.span));
        return Node::new(node.span, NodeKind::Broken);
    }
    node.clone()
}

pub(super) fn has_several_namespaces(key: &str) -> bool {
    key.replacen(":config:", ":", 1).matches(':').count() > 1
}

/// A config key without the project's own namespace, and without the old `:config:` infix.
pub fn config_name(key: &str, project: &str) -> Text {
    let Some((namespace, name)) = key.split_once(':') else { return key.into() };
    let name = name.strip_prefix("config:").unwrap_or(name);
    if namespace == project { name.into() } else { format!("{namespace}:{name}").into() }
}

/// A config key without any namespace.
pub fn bare_key(key: &str) -> &str {
    key.rsplit(':').next().unwrap_or(key)
}

/// The CLI reads a declared name with a dot as a path. This gives its key, and the fields after that.
pub fn config_path(name: &str) -> Option<(&str, &str)> {
    let start = name.find(':').map_or(0, |colon| colon + 1);
    let dot = start + name[start..].find('.')?;
    Some((&name[..dot], &name[dot + 1..]))
}

/// Whether a stack could have a key of this name.
pub fn is_config_key(name: &str) -> bool {
    let is_identifier = |part: &str| {
        part.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && part.chars().all(|found| found.is_alphanumeric() || "_-/".contains(found))
    };
    name.split(':').count() <= 2 && name.split(':').all(is_identifier)
}

/// Whether a node is an encrypted value.
pub fn is_secure(node: &Node) -> bool {
    matches!(node.entries(), [only] if only.name() == "secure" && only.value.string().is_some())
}
