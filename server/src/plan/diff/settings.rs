//! What a change of the project's name, the environment or a default means for a whole stack.

use super::PathChange;
use super::effects::Progress;
use super::node::{Fields, Node};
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

    // The default of a key that comes or goes, or that an environment can no longer set, shows where it is used.
    let is_on_both_sides = |key: &str| [old, new].iter().all(|side| side.get("defaults").fields().contains_key(key));
    settings
        .changes
        .retain(|each| each.name_at(0) != Some("defaults") || each.name_at(1).is_some_and(is_on_both_sides));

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
                Some((namespace, _)) => _ = progress.reconfigured.insert(namespace.to_owned()),
            },
            Some("defaults") => {
                let mut how = "changes".to_owned();
                if change.steps.len() == 2 {
                    how = format!("goes from {} to {}", text::inline(&change.old), text::inline(&change.new));
                }
                let how = format!("the default of `{key}` {how}, unless the environment sets it");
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
    if part.is_null() { Node::Map(Fields::default()) } else { part.clone() }
}
