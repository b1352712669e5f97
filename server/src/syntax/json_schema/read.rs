//! From nodes to subschemas, and the shapes that keywords take.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::{Keyword, Name, ScalarTest, SchemaId, Subschema, UserSchema};
use crate::base::Span;
use crate::syntax::validation::Violation;
use crate::syntax::{Entry, Node};

pub(super) fn read(root: &Node) -> Result<UserSchema, Vec<Violation>> {
    let mut reader =
        Reader { root, subschemas: Vec::new(), ids: HashMap::default(), pending: Vec::new(), faults: Vec::new() };
    reader.schema(root);
    while let Some((id, node)) = reader.pending.pop() {
        reader.subschemas[id.0] = reader.keywords_of(node);
    }
    reader.refuse_cycles();

    let Reader { subschemas, mut faults, .. } = reader;
    faults.sort_by_key(|fault| fault.span);
    if faults.is_empty() { Ok(UserSchema { subschemas }) } else { Err(faults) }
}

pub(super) struct Reader<'a> {
    pub root: &'a Node,
    pub subschemas: Vec<Subschema>,
    /// By address, so that a `$ref` shares the subschema that it names.
    pub ids: HashMap<*const Node, (SchemaId, &'a Node)>,
    /// Those that have a place, and have yet to be read.
    pending: Vec<(SchemaId, &'a Node)>,
    faults: Vec<Violation>,
}

impl<'a> Reader<'a> {
    pub fn schema(&mut self, node: &'a Node) -> SchemaId {
        if let Some(&(id, _)) = self.ids.get(&std::ptr::from_ref(node)) {
            return id;
        }
        let id = self.add(Vec::new());
        self.ids.insert(node, (id, node));
        self.pending.push((id, node));
        id
    }

    pub fn add(&mut self, subschema: Subschema) -> SchemaId {
        self.subschemas.push(subschema);
        SchemaId(self.subschemas.len() - 1)
    }

    fn keywords_of(&mut self, node: &'a Node) -> Subschema {
        match node.boolean() {
            Some(true) => Vec::new(),
            Some(false) => vec![Keyword::Never],
            None if node.mapping().is_some() => self.keywords(node),
            None => {
                self.fault(node.span, "a schema must be a mapping of keywords, `true` or `false`".into(), None);
                Vec::new()
            }
        }
    }

    pub fn fault(&mut self, span: Span, message: String, suggestion: Option<&str>) {
        self.faults.push(Violation::new(span, message).suggesting(suggestion));
    }

    /// Notes that a keyword's value is not of the shape that it takes.
    pub fn wants<T>(&mut self, entry: &Entry, shape: &str) -> Option<T> {
        self.fault(entry.blame(), format!("`{}` must be {shape}", entry.name()), None);
        None
    }

    /// The schema that is an entry's value.
    pub fn schema_in(&mut self, entry: &'a Entry) -> Option<SchemaId> {
        if entry.value.mapping().is_none() && entry.value.boolean().is_none() {
            return self.wants(entry, "a schema: a mapping of keywords, `true` or `false`");
        }
        Some(self.schema(&entry.value))
    }

    pub fn schema_under(&mut self, holder: &'a Node, key: &str) -> Option<SchemaId> {
        self.schema_in(holder.entry(key)?)
    }

    pub fn schema_list(&mut self, entry: &'a Entry) -> Option<Vec<SchemaId>> {
        if entry.value.items().is_empty() {
            return self.wants(entry, "a list of one or more schemas");
        }
        Some(entry.value.items().iter().map(|item| self.schema(item)).collect())
    }

    pub fn entries(&mut self, entry: Option<&'a Entry>) -> &'a [Entry] {
        let Some(entry) = entry else { return &[] };
        if entry.value.mapping().is_none() {
            self.wants::<()>(entry, "a mapping");
        }
        entry.value.entries()
    }

    pub fn names(&mut self, entry: &Entry) -> Option<Vec<Name>> {
        let name = |item: &Node| Some(Name { text: item.string()?.clone(), span: item.span });
        let names: Option<Vec<Name>> = entry.value.items().iter().map(name).collect();
        match names {
            Some(names) if entry.value.is_list() => Some(names),
            _ => self.wants(entry, "a list of property names"),
        }
    }

    pub fn number(&mut self, entry: &Entry) -> Option<f64> {
        entry.value.to_json().as_f64().or_else(|| self.wants(entry, "a number"))
    }

    pub fn count(&mut self, entry: &Entry) -> Option<usize> {
        let count = entry.value.to_json().as_u64().and_then(|count| usize::try_from(count).ok());
        count.or_else(|| self.wants(entry, "a whole number, 0 or more"))
    }

    pub fn pattern(&mut self, node: &Node) -> Option<ScalarTest> {
        let Some(text) = node.string() else {
            self.fault(node.span, "a pattern must be a string".into(), None);
            return None;
        };
        let test = ScalarTest::new("pattern", Json::from(&**text));
        if test.is_none() {
            let cause = match regex_syntax::parse(text) {
                Err(regex_syntax::Error::Parse(error)) => format!(": {}", error.kind()),
                _ => String::new(),
            };
            self.fault(node.span, format!("this is not a regular expression{cause}"), None);
        }
        test
    }
}
