//! Values of stack files that one version of a project encrypts, and another has in clear.

use super::Places;
use crate::program::is_secure;
use crate::syntax::Node;

/// Hides what the other version encrypts, and notes for it what this one does.
pub fn find(places: &mut Places) {
    let project = places.project;
    for stack in &project.stacks {
        for entry in &stack.entries {
            find_in(places, &entry.value, format!("{}\n{}", stack.name, entry.name));
        }
    }
}

fn find_in(places: &mut Places, node: &Node, path: String) {
    if is_secure(node) {
        places.known.encrypted.insert(path);
    } else if places.known.encrypted.contains(&path) {
        places.hide(node.span);
    } else {
        for entry in node.entries() {
            find_in(places, &entry.value, format!("{path}\n{}", entry.name()));
        }
        for (index, item) in node.items().iter().enumerate() {
            find_in(places, item, format!("{path}\n{index}"));
        }
    }
}
