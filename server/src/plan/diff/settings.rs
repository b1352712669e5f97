//! What a change of the project's name, the environment or a default means for a whole stack.

use super::PathChange;
use super::effects::Progress;
use super::node::Node;
use super::values::Walk;
use crate::plan::text;

#[derive(Default)]
pub struct SettingsChange {
    pub changes: Vec<PathChange>,
    pub warnings: Vec<String>,
    /// Why any resource may change.
    pub doubt: Option<String>,
    pub renames_project: bool,
}

/// Compares the settings, and tells `progress` what values may read of them.
pub fn compare(progress: &mut Progress) -> SettingsChange {
    let (Some(old), Some(new)) = (&progress.old.side.settings, &progress.new.side.settings) else {
        return SettingsChange::default();
    };

    let mut walk = Walk::new(progress);
    for (section, new_part) in new.fields() {
        walk.under(&[section], &or_empty(old.get(section)), &or_empty(new_part));
    }
    let mut settings = SettingsChange { changes: walk.changes, ..SettingsChange::default() };

    // A default that comes or goes does so with its key, or with the environment.
    let is_of_one_side =
        |change: &PathChange| change.steps.len() == 2 && (change.old.is_null() || change.new.is_null());
    settings.changes.retain(|change| change.name_at(0) != Some("defaults") || !is_of_one_side(change));

    for change in &settings.changes {
        let key = change.name_at(1).unwrap_or_default();
        match change.name_at(0) {
            Some("project") => settings.renames_project = true,
            Some("environment") => {
                settings.doubt = Some("the environment changes, which may set any config key or credential".into());
            }
            Some("config") => match key.split_once(':') {
                Some(("pulumi", "tags" | "template")) | None => {}
                Some(("pulumi", _)) => settings.doubt = Some(format!("`{key}` changes")),
                Some((namespace, _)) => progress.changed_namespaces.push(namespace.to_owned()),
            },
            Some("defaults") => {
                let [old, new] = [old, new].map(|side| text::inline(&side.get("defaults").get(key).shown()));
                let how = format!("the default of `{key}` goes from {old} to {new}, unless the environment sets it");
                progress.changed_defaults.insert(key.to_owned(), how);
            }
            _ => {}
        }
    }

    if settings.renames_project {
        settings.doubt = Some("the project's name changes".into());
        settings.warnings.push(
            "the project's name is part of every URN: unless the stack is first moved with `pulumi stack rename`, \
             every resource is made anew, and references to the stack break"
                .into(),
        );
    }
    settings
}

/// So that a first key is told as that key.
fn or_empty(part: &Node) -> Node {
    if part.is_null() { Node::Map(Vec::new()) } else { part.clone() }
}
