//! The dependency graph as a Mermaid flowchart.

use super::Plan;
use crate::schema::token;

/// An arrow leads from a resource to what needs it; a dotted one, from a parent to its child.
pub fn graph(plan: &Plan) -> String {
    let mut out = String::from("flowchart LR\n");
    for (place, resource) in plan.resources.iter().enumerate() {
        let key = escape(&resource.key);
        let token = escape(&token::short(&resource.token));
        out += &format!("    r{place}[\"{key}<br/>{token}\"]\n");
    }

    let places = plan.places();
    for (place, resource) in plan.resources.iter().enumerate() {
        if let Some(parent) = resource.parent.as_deref().and_then(|key| places.get(key)) {
            out += &format!("    r{parent} -.-> r{place}\n");
        }
        for key in &resource.dependencies {
            if resource.parent.as_ref() != Some(key)
                && let Some(dependency) = places.get(key.as_str())
            {
                out += &format!("    r{dependency} --> r{place}\n");
            }
        }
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
