//! The dependency graph as a Mermaid flowchart.

use super::Plan;
use super::graph::{Edge, EdgeKind, edges};
use crate::schema::token;

/// An arrow leads from a resource to what needs it; a dotted one, from a parent to its child.
pub fn graph(plan: &Plan) -> String {
    let mut out = String::from("flowchart LR\n");
    for (place, resource) in plan.resources.iter().enumerate() {
        let key = escape(&resource.key);
        let token = escape(&token::short(&resource.token));
        out += &format!("    r{place}[\"{key}<br/>{token}\"]\n");
    }

    for Edge { from, to, kind } in edges(plan) {
        let arrow = match kind {
            EdgeKind::Parent => "-.->",
            EdgeKind::Dependency => "-->",
        };
        out += &format!("    r{from} {arrow} r{to}\n");
    }
    out
}

/// Whatever Mermaid, HTML or Markdown could read as markup becomes an entity.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_alphanumeric() || " -_.:/".contains(character) {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}
