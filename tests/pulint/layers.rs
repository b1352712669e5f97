//! Each folder of `server/src` uses only the layers before it.

use std::path::Path;

use crate::support::{files_of_kind, read, root};

/// From the bottom up. Folders that stand side by side do not use each other.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["files"],
    &["syntax"],
    &["schema"],
    &["store"],
    &["program"],
    &["knowledge"],
    &["analysis"],
    &["diagnostics"],
    &["rules"],
    &["plan"],
    &["workspace"],
    &["driver"],
    &["ide"],
    &["cli", "lsp"],
    &["testing"],
    &["lib.rs", "main.rs"],
];

#[test]
fn each_folder_uses_only_the_layers_before_it() {
    let mut faults = Vec::new();
    for file in files_of_kind("server/src", "rs") {
        let path = file.strip_prefix(root().join("server/src")).unwrap();
        let own = path.iter().next().unwrap().to_str().unwrap();
        let own_height = height(own);

        for used in layers_used(path, &read(&file)) {
            if used != own && height(&used) >= own_height {
                faults.push(format!("{} uses `{used}`", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_use_is_seen_in_any_form() {
    let source = "
use crate::cli::{self, run};
use crate::{
    ide::{self, hover},
    plan,
};
use super::super::lsp;
use super::sibling;
pub(crate) fn check() { crate::rules::all() } // Not crate::store.
";
    assert_eq!(layers_used(Path::new("base/span.rs"), source), ["cli", "ide", "plan", "lsp", "rules"]);
}

#[track_caller]
fn height(folder: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&folder)).unwrap_or_else(|| panic!("`{folder}` is in no layer"))
}

/// The first name of each path that starts at the crate's root.
fn layers_used(file: &Path, source: &str) -> Vec<String> {
    let lines: Vec<_> = source.lines().map(|line| line.split("//").next().unwrap()).collect();
    let depth = file.iter().count() - usize::from(file.ends_with("mod.rs"));
    let code = lines.join("\n").replace(&"super::".repeat(depth), "crate::");

    let mut used = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(group) => used.extend(first_names_in(group)),
            None => used.push(first_name(path)),
        }
    }
    used.retain(|name| !name.is_empty());
    used
}

/// `group` is what follows the opening brace of `{a, b::{c, d}}`.
fn first_names_in(group: &str) -> Vec<String> {
    let mut names = vec![first_name(group)];
    let mut depth = 0;
    for (at, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => names.push(first_name(&group[at + 1..])),
            _ => {}
        }
    }
    names
}

fn first_name(path: &str) -> String {
    path.trim_start().chars().take_while(|&character| character.is_alphanumeric() || character == '_').collect()
}
