//! Completion in a project file that is not yet a program.

use super::snippet::escape;
use super::{Completions, Item, ItemKind};
use crate::base::Span;
use crate::files;
use crate::program::locate::{self, PLUGIN_FILE};
use crate::syntax::source::Source;
use crate::syntax::{Layout, scalar};

const RUNTIME: &str = "runtime";
const YAML: &str = "yaml";

/// All that a project file needs, named for its folder.
pub(super) fn skeleton(source: &Source) -> Option<Item> {
    let file_name = files::file_name(&source.path);
    if !locate::is_manifest(file_name) || file_name.ends_with(".json") {
        return None;
    }

    let is_foreign = |character: char| !character.is_ascii_alphanumeric() && !"-_.".contains(character);
    let folder = files::file_name(files::parent(&source.path)).replace(is_foreign, "-");
    let name = scalar::write(&folder, Layout::Block);
    let section = if file_name == PLUGIN_FILE { "components" } else { "resources" };
    let rest = format!("{RUNTIME}: {YAML}\n\n{section}:\n  ");
    Some(Item {
        detail: "a new project".into(),
        text: format!("name: {name}\n{rest}"),
        snippet: Some(format!("name: ${{1:{}}}\n{rest}$0", escape(&name))),
        ..Item::new(format!("name, {RUNTIME}, {section}"), ItemKind::Outline)
    })
}

/// `runtime: yaml`, for a project file that is passed over because it does not say that yet.
pub fn complete_runtime(source: &Source, at: Span) -> Option<Completions> {
    let line = source.line_at(at.start);
    let written = source.text[line.clone()].trim_end_matches(|end: char| end != ' ' && end.is_whitespace());
    if !locate::is_manifest(files::file_name(&source.path)) || at.start as usize != line.start + written.len() {
        return None;
    }

    let (typed, item) = match written.split_once(": ") {
        Some((RUNTIME, typed)) => (typed, Item::new(YAML, ItemKind::Value)),
        None if source.root()?.mapping().is_some_and(|top| !top.flow) && source.root()?.get(RUNTIME).is_none() => {
            (written, Item { text: format!("{RUNTIME}: {YAML}"), ..Item::new(RUNTIME, ItemKind::Keyword) })
        }
        _ => return None,
    };

    let span = Span { start: at.start - typed.len() as u32, ..at };
    let has_lines_below = source.text[line.end..].trim_start_matches(['\r', '\n']).starts_with([' ', '-']);
    (item.label.starts_with(typed) && !has_lines_below).then(|| Completions {
        span,
        items: vec![item],
        chosen_for: None,
    })
}
