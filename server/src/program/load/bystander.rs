//! Files that lie in a plugin's folder for some other purpose. The runtime parses them all the same.

use super::plugin_folder::{SINGLE_FIELDS, is_computed};
use crate::program::language::{COMPONENT, TOP_LEVEL};
use crate::syntax::source::Source;
use crate::syntax::{Cause, Entry, Node, NodeKind};

/// The sections that the runtime refuses in every file but the first.
const PROGRAM_SECTIONS: [&str; 5] = ["config", "configuration", "variables", "resources", "outputs"];

/// Whether it is not meant to declare components. Other formats, such as OpenAPI, have `components` too.
pub fn is_bystander(source: &Source) -> bool {
    if !source.is_sound() {
        return !source.text.contains("components");
    }
    let Some(root) = source.root() else { return true };
    let Some(section) = root.entry_in_any_case("components") else { return true };
    has_foreign_key(root) && !section.value.entries().iter().any(looks_like_component)
}

fn has_foreign_key(root: &Node) -> bool {
    root.entries().iter().any(|entry| TOP_LEVEL.find(entry.name()).is_none())
}

fn looks_like_component(entry: &Entry) -> bool {
    entry.value.entries().iter().any(|field| COMPONENT.find(field.name()).is_some())
}

/// Whether the runtime refuses the plugin because of it. `is_first` is by the order of the files' names.
pub fn breaks_plugin(source: &Source, is_first: bool) -> bool {
    if !source.is_sound() {
        let is_our_limit = |cause: &Cause| matches!(cause, Cause::TooDeep | Cause::TooManyParts | Cause::Unreadable);
        return source.document.errors.iter().any(|error| !is_our_limit(&error.cause));
    }
    let Some(root) = source.root().filter(|root| root.mapping().is_some()) else { return true };

    let value = |name: &str| root.entry_in_any_case(name).map(|entry| &entry.value);
    let is_refused_section =
        |section: &Node| section.mapping().is_none() || (!is_first && !section.entries().is_empty());
    let holds_mappings = |section: &Node| {
        section.mapping().is_some() && section.entries().iter().all(|entry| entry.value.mapping().is_some())
    };
    let mut headers = SINGLE_FIELDS.into_iter().chain(["version"]).filter_map(value);

    PROGRAM_SECTIONS.into_iter().filter_map(value).any(is_refused_section)
        || headers.any(|header| header.string().is_none_or(|text| is_computed(text)))
        || !value("components").is_none_or(holds_mappings)
        || !is_plain_data(root)
}

/// The runtime takes no alias, and only strings as keys.
fn is_plain_data(node: &Node) -> bool {
    !matches!(node.kind, NodeKind::Alias(_))
        && node.items().iter().all(is_plain_data)
        && node.entries().iter().all(|entry| entry.key.string().is_some() && is_plain_data(&entry.value))
}
