//! `.pulint.yml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::diagnostics::{Diagnostic, Severity};
use crate::files::{self, FileKind, Files};
use crate::program::Literal;
use crate::rules;
use crate::syntax::source::Sources;
use crate::syntax::{Node, validation};

pub const SETTINGS_FILE: &str = ".pulint.yml";

#[derive(Default)]
pub struct Settings {
    pub levels: HashMap<String, Option<Severity>>,
    pub schema_folders: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    /// About the file itself.
    pub diagnostics: Vec<Diagnostic>,
    excluded: Option<Gitignore>,
}

impl Settings {
    /// The error names the file and the line.
    pub fn read(path: &Path, files: &dyn Files) -> Result<Self, String> {
        let mut sources = Sources::default();
        let (_, source) = sources.add(path, files.read(path), None);
        let fail = |cause: String| format!("{}: {cause}", path.display());
        let Some(root) = validation::SETTINGS.accept(&source).map_err(fail)? else { return Ok(Self::default()) };
        let at = |node: &Node, cause: &dyn std::fmt::Display| {
            fail(format!("line {}: {cause}", source.position(node.span.start).line))
        };
        let strings =
            |key| root.get(key).map_or(&[][..], Node::items).iter().filter_map(|node| Some((node, node.string()?)));
        let (folder, sources, mut settings) = (files::parent(path), Arc::new(sources), Self::default());
        for entry in root.get("rules").map_or(&[][..], Node::entries) {
            let levels = [Severity::Error, Severity::Warning, Severity::Note];
            let level =
                levels.into_iter().find(|level| entry.value.string().is_some_and(|text| **text == level.to_string()));
            settings.levels.insert(entry.name().to_owned(), level);
            let finding = rules::unknown_rule_finding(&Literal { text: entry.name().into(), span: entry.key.span });
            settings.diagnostics.extend(finding.map(|finding| Diagnostic::new(finding, &sources, &Arc::default())));
        }
        for (node, written) in strings("schemas") {
            let schemas = files::normalize(&folder.join(&**written));
            if files.kind(&schemas) != Some(FileKind::Folder) {
                return Err(at(node, &format_args!("there is no folder `{written}`")));
            }
            settings.schema_folders.push(schemas);
        }
        let mut excluded = GitignoreBuilder::new(folder);
        for (node, pattern) in strings("exclude") {
            excluded.add_line(None, pattern.trim_start_matches("./")).map_err(|error| at(node, &error))?;
        }
        settings.excluded = Some(excluded.build().map_err(|error| fail(error.to_string()))?);
        settings.baseline = root.get_string("baseline").map(|written| files::normalize(&folder.join(&**written)));
        Ok(settings)
    }

    pub fn excludes(&self, file: &Path) -> bool {
        let applies = |excluded: &&Gitignore| file.starts_with(excluded.path());
        self.excluded
            .as_ref()
            .filter(applies)
            .is_some_and(|excluded| excluded.matched_path_or_any_parents(file, false).is_ignore())
    }
}
