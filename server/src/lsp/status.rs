//! The notifications of our own, for an editor's status bar.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::notification::Notification;

/// How things stand with the schemas of the open projects.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub downloading: BTreeSet<String>,
    pub missing: BTreeSet<MissingPackage>,
    pub offline: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MissingPackage {
    pub package: String,
    pub reason: String,
}

impl Notification for Status {
    type Params = Self;
    const METHOD: &'static str = "pulint/status";
}

/// The stack whose values are shown may have changed, though the user chose none.
#[derive(Serialize, Deserialize)]
pub struct StackChanged {}

impl Notification for StackChanged {
    type Params = Self;
    const METHOD: &'static str = "pulint/stackChanged";
}
