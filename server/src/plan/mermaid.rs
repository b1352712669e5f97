//! The dependency graph as a Mermaid flowchart.

use std::fmt::Write;

use super::Plan;
use crate::schema::token;

/// An arrow leads from a resource to what needs it; a dotted one, from a parent to its child.
pub fn graph(plan: &Plan) -> String {
    let places: foldhash::HashMap<&str, usize> =
        plan.resources.iter().map(|resource| resource.key.as_str()).zip(0..).collect();
    let mut out = String::from("flowchart LR\n");
    for (place, resource) in plan.resources.iter().enumerate() {
        let _ =
            writeln!(out, "    r{place}[\"{}<br/>{}\"]", label(&resource.key), label(&token::short(&resource.token)));
    }
    for (place, resource) in plan.resources.iter().enumerate() {
        let needs =
            resource.dependencies.iter().filter(|key| Some(*key) != resource.parent.as_ref()).map(|key| (key, "-->"));
        for (key, arrow) in resource.parent.iter().map(|parent| (parent, "-.->")).chain(needs) {
            if let Some(other) = places.get(key.as_str()) {
                let _ = writeln!(out, "    r{other} {arrow} r{place}");
            }
        }
    }
    out
}

/// Whatever Mermaid, HTML or Markdown could read as markup becomes an entity.
fn label(text: &str) -> String {
    let escape = |found: char| {
        if found.is_alphanumeric() || " -_.:/".contains(found) {
            found.to_string()
        } else {
            format!("#{};", found as u32)
        }
    };
    text.chars().map(escape).collect()
}
