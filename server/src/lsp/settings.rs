//! What the user has set in the editor.

use serde_json::Value as Json;

#[derive(Clone, Copy)]
pub struct EditorSettings {
    pub inlay_hints: bool,
    /// Whether projects with no open file are checked too.
    pub check_workspace: bool,
}

impl Default for EditorSettings {
    fn default() -> Self {
        Self { inlay_hints: true, check_workspace: true }
    }
}

impl EditorSettings {
    /// What `section` leaves out stays as it is, since some clients only hint that something has changed.
    pub fn updated(self, section: &Json) -> Self {
        Self {
            inlay_hints: section["inlayHints"].as_bool().unwrap_or(self.inlay_hints),
            check_workspace: section["checkWorkspace"].as_bool().unwrap_or(self.check_workspace),
        }
    }
}
