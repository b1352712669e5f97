//! A stack's ESC environment, as far as the stack file spells it out.
//!
//! Its config is given the form of a stack's own: a secret is a `secure` value, and what only ESC can tell is broken.

use foldhash::HashMap;

use super::is_secure;
use crate::base::{Span, Text, limits};
use crate::syntax::interpolation::{self, Accessor, Piece};
use crate::syntax::{Entry, Mapping, Node, NodeKind, Scalar, ScalarValue, count_nodes};

#[derive(Default)]
pub(super) struct Environment {
    pub imports: Vec<Text>,
    /// What `values.pulumiConfig` sets.
    pub config: Vec<Entry>,
    /// Whether it may set other keys too.
    pub is_open: bool,
}

impl Environment {
    pub fn read(node: &Node) -> Self {
        let imports = node.get("imports").unwrap_or(node).items();
        let mut environment = Self {
            imports: imports.iter().filter_map(imported_name).collect(),
            config: Vec::new(),
            is_open: !imports.is_empty() || !node.entries().iter().all(is_understood),
        };

        let Some(values) = node.get("values") else { return environment };
        let Some(config) = values.get("pulumiConfig") else { return environment };
        let mut resolver =
            Resolver { values, fields: HashMap::default(), under_way: Vec::new(), budget: limits::FILE_PARTS };
        match resolver.resolve(config, 0).kind {
            NodeKind::Map(mapping) => {
                environment.is_open |= mapping.damaged;
                environment.config = mapping.entries;
            }
            NodeKind::Broken => environment.is_open = true,
            _ => {}
        }
        environment
    }
}

/// An import is a name, or a mapping from a name to options.
fn imported_name(import: &Node) -> Option<Text> {
    import.string().cloned().or_else(|| Some(import.entries().first()?.name().into()))
}

fn is_understood(section: &Entry) -> bool {
    match section.name() {
        "imports" => section.value.is_null() || section.value.is_list(),
        "values" => section.value.is_null() || (section.value.mapping().is_some() && call(&section.value).is_none()),
        name => name == "description",
    }
}

/// A stack's own value over the environment's. Only objects merge, at any depth.
pub(super) fn merged(own: &Node, base: &Node) -> Node {
    let Some(mapping) = own.mapping().filter(|_| !is_secure(own) && !is_secure(base)) else { return own.clone() };
    let damaged = mapping.damaged || base.is_broken();

    let mut below: HashMap<&str, &Node> = base.entries().iter().map(|entry| (entry.name(), &entry.value)).collect();
    let mut entries = Vec::new();
    for entry in &mapping.entries {
        let value = below.remove(entry.name()).map_or_else(|| entry.value.clone(), |base| merged(&entry.value, base));
        entries.push(Entry { key: entry.key.clone(), value });
    }
    entries.extend(base.entries().iter().filter(|entry| below.contains_key(entry.name())).cloned());
    Node::new(own.span, NodeKind::Map(Mapping { entries, flow: mapping.flow, damaged }))
}

struct Resolver<'a> {
    values: &'a Node,
    /// The fields of each mapping that a reference has passed through.
    fields: HashMap<Span, HashMap<&'a str, &'a Node>>,
    /// The strings that are being resolved, to tell a cycle.
    under_way: Vec<Span>,
    /// The nodes that may still be made or visited, since references multiply.
    budget: usize,
}

impl<'a> Resolver<'a> {
    fn resolve(&mut self, node: &'a Node, depth: usize) -> Node {
        self.try_resolve(node, depth).unwrap_or_else(|| Node::new(node.span, NodeKind::Broken))
    }

    fn try_resolve(&mut self, node: &'a Node, depth: usize) -> Option<Node> {
        self.spend(1, depth)?;
        if let Some(call) = call(node) {
            let secret = self.secret(call)?;
            return Some(secure(node.span, call.key.span, secret));
        }

        let kind = match &node.kind {
            NodeKind::Scalar(scalar) if scalar.is_string() => return self.string(node, scalar, depth),
            NodeKind::List { items, flow } => {
                NodeKind::List { items: items.iter().map(|item| self.resolve(item, depth + 1)).collect(), flow: *flow }
            }
            NodeKind::Map(mapping) => {
                self.spend(mapping.entries.iter().map(|entry| count_nodes(&entry.key)).sum(), depth)?;
                let resolved =
                    |entry: &'a Entry| Entry { key: entry.key.clone(), value: self.resolve(&entry.value, depth + 1) };
                NodeKind::Map(Mapping { entries: mapping.entries.iter().map(resolved).collect(), ..*mapping })
            }
            other => other.clone(),
        };
        Some(Node::new(node.span, kind))
    }

    /// The text of an `fn::secret`, in clear or encrypted.
    fn secret(&mut self, call: &Entry) -> Option<Node> {
        if call.name() != "fn::secret" {
            return None;
        }
        let text = call.value.get("ciphertext").unwrap_or(&call.value);
        text.string()?;
        self.spend(count_nodes(text), 0)?;
        Some(text.clone())
    }

    fn string(&mut self, node: &'a Node, scalar: &Scalar, depth: usize) -> Option<Node> {
        self.spend(count_nodes(node), depth)?;
        if !scalar.text.contains("${") && !scalar.text.contains("$$") {
            // ESC leaves a date as it is written.
            let mut plain = scalar.clone();
            plain.value = ScalarValue::String;
            return Some(Node::new(node.span, NodeKind::Scalar(plain)));
        }
        if self.under_way.contains(&node.span) {
            return None;
        }

        let pieces = interpolation::parse(&scalar.text).ok()?;
        self.under_way.push(node.span);
        let value = match &pieces[..] {
            [only @ Piece::Access { .. }] => self.read(only, depth),
            _ => self.joined(node.span, &pieces, depth),
        };
        self.under_way.pop();
        value
    }

    fn joined(&mut self, span: Span, pieces: &[Piece], depth: usize) -> Option<Node> {
        let mut text = String::new();
        let mut secret_mark = None;
        for piece in pieces {
            if let Piece::Text(literal) = piece {
                text.push_str(literal);
                continue;
            }
            let value = self.read(piece, depth)?;
            let secret = value.entries().first().filter(|_| is_secure(&value));
            secret_mark = secret_mark.or(secret.map(|entry| entry.key.span));

            let scalar = secret.map_or(&value, |entry| &entry.value).scalar()?;
            match scalar.value {
                ScalarValue::String | ScalarValue::Timestamp => text.push_str(&scalar.text),
                ScalarValue::Bool(value) => text.push_str(&value.to_string()),
                ScalarValue::Integer(value) => text.push_str(&value.to_string()),
                ScalarValue::Null | ScalarValue::Float(_) => return None,
            }
        }

        let joined = computed(span, &text);
        Some(if let Some(mark) = secret_mark { secure(span, mark, joined) } else { joined })
    }

    fn read(&mut self, access: &Piece, depth: usize) -> Option<Node> {
        let target = self.target(access, depth)?;
        self.try_resolve(target, depth + 1)
    }

    /// Where the value that a `${...}` reads is written.
    fn target(&mut self, access: &Piece, depth: usize) -> Option<&'a Node> {
        let Piece::Access { path, .. } = access else { return None };
        if matches!(&**path.first()?.0.name()?, "context" | "imports" | "environments") {
            return None;
        }

        let mut node = self.values;
        for (step, _) in path {
            node = self.followed(node, depth)?;
            node = match step {
                Accessor::Index(index) => node.items().get(usize::try_from(*index).ok()?)?,
                Accessor::Name(name) | Accessor::Quoted(name) => self.field(node, name)?,
            };
        }
        Some(node)
    }

    /// What a node stands for, if it is only a reference.
    fn followed(&mut self, node: &'a Node, depth: usize) -> Option<&'a Node> {
        let Some(text) = node.string() else { return Some(node) };
        self.spend(count_nodes(node), depth)?;
        let [access] = &interpolation::parse(text).ok()?[..] else { return None };
        let target = self.target(access, depth + 1)?;
        self.followed(target, depth + 1)
    }

    fn field(&mut self, node: &'a Node, name: &str) -> Option<&'a Node> {
        if call(node).is_some() {
            return None;
        }
        let index = || node.entries().iter().map(|entry| (entry.name(), &entry.value)).collect();
        self.fields.entry(node.span).or_insert_with(index).get(name).copied()
    }

    fn spend(&mut self, nodes: usize, depth: usize) -> Option<()> {
        self.budget = self.budget.saturating_sub(nodes);
        (self.budget > 0 && depth <= limits::NESTING).then_some(())
    }
}

/// The entry of a mapping that calls one of ESC's built-ins.
fn call(node: &Node) -> Option<&Entry> {
    let [only] = node.entries() else { return None };
    only.name().starts_with("fn::").then_some(only)
}

/// `mark` is where `fn::secret` is written.
fn secure(span: Span, mark: Span, value: Node) -> Node {
    let entries = vec![Entry { key: computed(mark, "secure"), value }];
    Node::new(span, NodeKind::Map(Mapping { entries, ..Mapping::default() }))
}

fn computed(span: Span, text: &str) -> Node {
    Node::new(span, NodeKind::Scalar(Scalar::computed(text)))
}
