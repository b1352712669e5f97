//! `$ref`, which reaches only into the schema that holds it.

use percent_encoding::percent_decode_str;

use super::read::Reader;
use super::{Keyword, SchemaId, Subschema};
use crate::base::graph::groups_in_order;
use crate::syntax::{Entry, Node};

impl Reader<'_> {
    pub(super) fn reference(&mut self, entry: &Entry) -> Option<SchemaId> {
        let Some(written) = entry.value.string() else { return self.wants(entry, "a string, such as `#/$defs/name`") };
        let message = match written.strip_prefix('#').map(|pointer| follow(self.root, pointer)) {
            Some(Some(target)) => return Some(self.schema(target)),
            Some(None) => format!("this schema has nothing at `{written}`"),
            None => "`$ref` can only point into its own schema, as in `#/$defs/name`; nothing is fetched".into(),
        };
        self.fault(entry.value.span, message, None);
        None
    }

    /// A schema that is applied to a value by way of itself never comes to an end.
    pub(super) fn refuse_cycles(&mut self) {
        let applied_by =
            |subschema: &Subschema| subschema.iter().flat_map(Keyword::applied_in_place).map(|id| id.0).collect();
        let applied: Vec<Vec<usize>> = self.subschemas.iter().map(applied_by).collect();
        let edges: Vec<&[usize]> = applied.iter().map(Vec::as_slice).collect();

        // Each member of a cycle applies another, so none of them is ever marked.
        let mut ends = vec![false; edges.len()];
        for index in groups_in_order(&edges).into_iter().flatten() {
            ends[index] = edges[index].iter().all(|&other| ends[other]);
        }

        let endless = self.ids.values().filter(|(id, _)| !ends[id.0]);
        if let Some(span) = endless.filter_map(|(_, node)| Some(node.get("$ref")?.span)).min() {
            self.fault(span, "this `$ref` leads in a circle".into(), None);
        }
    }
}

fn follow<'a>(root: &'a Node, pointer: &str) -> Option<&'a Node> {
    if pointer.is_empty() {
        return Some(root);
    }
    let pointer = percent_decode_str(pointer).decode_utf8().ok()?;

    let mut node = root;
    for step in pointer.strip_prefix('/')?.split('/') {
        let step = step.replace("~1", "/").replace("~0", "~");
        node = node.get(&step).or_else(|| node.items().get(step.parse::<usize>().ok()?))?;
    }
    Some(node)
}
