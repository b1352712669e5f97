//! `.pulint.yml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::house_rules;
use crate::diagnostics::house::HouseRules;
use crate::diagnostics::{Diagnostic, Finding, Severity};
use crate::files::{self, FileKind, Files};
use crate::program::Literal;
use crate::rules;
use crate::schema::Schemas;
use crate::syntax::source::{Source, Sources};
use crate::syntax::validation::{self, InvalidFile};
use crate::syntax::{Entry, Node, NodeKind};

pub const SETTINGS_FILE: &str = ".pulint.yml";

#[derive(Default)]
pub struct Settings {
    /// By rule. `None` turns it off.
    pub levels: HashMap<String, Option<Severity>>,
    pub schema_folders: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub house_rules: Arc<HouseRules>,
    /// The file, if there is one.
    pub sources: Arc<Sources>,
    /// About the file itself, whatever the schemas say.
    findings: Vec<Finding>,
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

    /// The findings about the file itself.
    pub fn diagnostics(&self, schemas: &dyn Schemas) -> Vec<Diagnostic> {
        let by_schemas = self.house_rules.usable.iter().flat_map(|rule| house_rules::against_schemas(rule, schemas));
        let findings = self.findings.iter().cloned().chain(by_schemas);
        findings.map(|finding| Diagnostic::new(finding, &self.sources, &Arc::default())).collect()
    }

    pub fn excludes(&self, file: &Path) -> bool {
        let Some(excluded) = &self.excluded else { return false };
        file.starts_with(excluded.path()) && excluded.matched_path_or_any_parents(file, false).is_ignore()
    }

    fn parse(path: &Path, files: &dyn Files) -> Result<Self, SettingsFault> {
        let mut sources = Sources::default();
        let (_, source) = sources.add(path, files::read_in_repository(path, files), None);
        let Some(mut root) = validation::tree(&source).map_err(SettingsFault::Invalid)? else {
            return Ok(Self::default());
        };
        let section = take_entry(&mut root, house_rules::SECTION);
        validation::SETTINGS.accept(&root, &source).map_err(SettingsFault::Invalid)?;

        let (house_rules, faults) = section.as_ref().map(house_rules::read).unwrap_or_default();
        let rules = root.get("rules").map(Node::entries).unwrap_or_default();
        let mut findings = unknown_rules(rules, &house_rules);
        findings.extend(faults.into_iter().map(rules::invalid_house_rule_finding));
        Ok(Self {
            levels: rules.iter().map(|entry| (entry.name().to_owned(), level(&entry.value))).collect(),
            schema_folders: schema_folders(&root, &source, files)?,
            baseline: root.get_string("baseline").map(|written| beside(&source, written)),
            house_rules: Arc::new(house_rules),
            sources: Arc::new(sources),
            findings,
            excluded: Some(exclusions(&root, &source)?),
        })
    }
}

fn take_entry(root: &mut Node, key: &str) -> Option<Entry> {
    let NodeKind::Map(mapping) = &mut root.kind else { return None };
    let place = mapping.entries.iter().position(|entry| entry.name() == key)?;
    Some(mapping.entries.remove(place))
}

/// `None` for `off`, the only other value that the schema allows.
pub(super) fn level(value: &Node) -> Option<Severity> {
    match &**value.string()? {
        "error" => Some(Severity::Error),
        "warning" => Some(Severity::Warning),
        "note" => Some(Severity::Note),
        _ => None,
    }
}

fn unknown_rules(entries: &[Entry], house_rules: &HouseRules) -> Vec<Finding> {
    let names = entries.iter().map(|entry| Literal { text: entry.name().into(), span: entry.key.span });
    names.filter_map(|name| rules::unknown_rule_finding(&name, house_rules)).collect()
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
