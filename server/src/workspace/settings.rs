//! `.pulint.yml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::diagnostics::{Diagnostic, Severity};
use crate::files::{self, FileKind, Files};
use crate::program::Literal;
use crate::rules;
use crate::syntax::source::{Source, Sources};
use crate::syntax::validation::{self, InvalidFile};
use crate::syntax::{Entry, Node};

pub const SETTINGS_FILE: &str = ".pulint.yml";

#[derive(Default)]
pub struct Settings {
    /// By rule. `None` turns it off.
    pub levels: HashMap<String, Option<Severity>>,
    pub schema_folders: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    /// About the file itself.
    pub diagnostics: Vec<Diagnostic>,
    excluded: Option<Gitignore>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct SettingsError {
    path: PathBuf,
    fault: SettingsFault,
}

#[derive(Debug, thiserror::Error)]
enum SettingsFault {
    /// It is not YAML, or does not fit the settings' schema.
    #[error("{0}")]
    Invalid(InvalidFile),
    #[error("line {line}: there is no folder `{written}`")]
    NoSchemaFolder { line: usize, written: String },
    #[error("line {line}: {cause}")]
    BadPattern { line: usize, cause: Box<ignore::Error> },
    #[error("{0}")]
    UnusablePatterns(Box<ignore::Error>),
}

impl Settings {
    pub fn read(path: &Path, files: &dyn Files) -> Result<Self, SettingsError> {
        Self::parse(path, files).map_err(|fault| SettingsError { path: path.to_owned(), fault })
    }

    pub fn excludes(&self, file: &Path) -> bool {
        let Some(excluded) = &self.excluded else { return false };
        file.starts_with(excluded.path()) && excluded.matched_path_or_any_parents(file, false).is_ignore()
    }

    fn parse(path: &Path, files: &dyn Files) -> Result<Self, SettingsFault> {
        let mut sources = Sources::default();
        let (_, source) = sources.add(path, files::read_in_repository(path, files), None);
        let root = validation::SETTINGS.validate(&source).map_err(SettingsFault::Invalid)?;
        let Some(root) = root else { return Ok(Self::default()) };

        let rules = root.get("rules").map(Node::entries).unwrap_or_default();
        Ok(Self {
            levels: rules.iter().map(|entry| (entry.name().to_owned(), level(&entry.value))).collect(),
            schema_folders: schema_folders(&root, &source, files)?,
            baseline: root.get_string("baseline").map(|written| beside(&source, written)),
            diagnostics: unknown_rules(rules, &Arc::new(sources)),
            excluded: Some(exclusions(&root, &source)?),
        })
    }
}

/// `None` for `off`, the only other value that the schema allows.
fn level(value: &Node) -> Option<Severity> {
    match &**value.string()? {
        "error" => Some(Severity::Error),
        "warning" => Some(Severity::Warning),
        "note" => Some(Severity::Note),
        _ => None,
    }
}

fn unknown_rules(entries: &[Entry], sources: &Arc<Sources>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for entry in entries {
        let name = Literal { text: entry.name().into(), span: entry.key.span };
        if let Some(finding) = rules::unknown_rule_finding(&name) {
            diagnostics.push(Diagnostic::new(finding, sources, &Arc::default()));
        }
    }
    diagnostics
}

fn schema_folders(root: &Node, source: &Source, files: &dyn Files) -> Result<Vec<PathBuf>, SettingsFault> {
    let mut folders = Vec::new();
    for item in root.get("schemas").map(Node::items).unwrap_or_default() {
        let Some(written) = item.string() else { continue };
        let folder = beside(source, written);
        if files.kind(&folder) != Some(FileKind::Folder) {
            return Err(SettingsFault::NoSchemaFolder { line: line_of(item, source), written: written.to_string() });
        }
        folders.push(folder);
    }
    Ok(folders)
}

fn exclusions(root: &Node, source: &Source) -> Result<Gitignore, SettingsFault> {
    let mut builder = GitignoreBuilder::new(files::parent(&source.path));
    for item in root.get("exclude").map(Node::items).unwrap_or_default() {
        let Some(pattern) = item.string() else { continue };
        if let Err(cause) = builder.add_line(None, pattern.trim_start_matches("./")) {
            return Err(SettingsFault::BadPattern { line: line_of(item, source), cause: cause.into() });
        }
    }
    builder.build().map_err(|cause| SettingsFault::UnusablePatterns(cause.into()))
}

/// Paths in the settings are relative to their file.
fn beside(source: &Source, written: &str) -> PathBuf {
    files::normalize(&files::parent(&source.path).join(written))
}

fn line_of(node: &Node, source: &Source) -> usize {
    source.position(node.span.start).line
}
