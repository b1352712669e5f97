//! What one project has to tell, in LSP's terms. It is made once for each step of a job.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use tower_lsp::lsp_types as lsp;

use super::convert;
use super::downloads::MissingSchema;
use super::job::{Job, JobResult};
use super::snapshot::Snapshot;
use super::status::MissingPackage;
use super::world::World;
use crate::diagnostics::{self, Diagnostic, Policy, Remedy, Waits};
use crate::ide::stack_keys;
use crate::schema::{Schemas, Unavailable};
use crate::workspace::settings::SETTINGS_FILE;
use crate::{files, workspace};

#[derive(Default)]
pub struct Findings {
    /// Every file of the project, even one with no finding.
    pub by_file: HashMap<PathBuf, InFile>,
    pub is_draft: bool,
    /// Those that a download may bring.
    pub missing_schemas: Vec<MissingSchema>,
    /// Those that could not be had.
    pub missing_packages: Vec<MissingPackage>,
    /// What went wrong outside the programs, in words for the user.
    pub warnings: Vec<String>,
}

#[derive(Clone, Default)]
pub struct InFile {
    /// In the order of their places.
    pub found: Vec<Found>,
    pub judged: Judged,
    /// What a draft has found in the same text, if there was one.
    pub drafted: Vec<lsp::Diagnostic>,
}

#[derive(Clone)]
pub struct Found {
    pub diagnostic: lsp::Diagnostic,
    pub waits: Waits,
}

/// How far a file has been checked.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judged {
    /// It is the file of a stack that a draft leaves out.
    Not,
    InDraft,
    #[default]
    Whole,
}

impl Findings {
    pub fn of(job: &Job, result: &JobResult) -> Self {
        match result {
            JobResult::Checked(snapshot) => Self::of_snapshot(snapshot, job),
            JobResult::Skipped => Self::default(),
            JobResult::Failed(error) => Self::of_failure(&job.manifest, error.to_string()),
        }
    }

    pub fn of_panic(manifest: &Path) -> Self {
        Self::of_failure(manifest, format!("a bug in pulint stopped the check of {}", manifest.display()))
    }

    /// Whoever writes a house rule may have no project open.
    pub fn of_open_settings(world: &World) -> Self {
        let paths = world.documents.keys().filter(|path| files::file_name(path) == SETTINGS_FILE);
        let opened = paths.filter_map(|path| world.workspace.surroundings(files::parent(path), &world.files()).ok());

        let mut findings = Self::default();
        findings.add(opened.flat_map(|surroundings| surroundings.diagnostics(&Policy::default())).collect(), world);
        findings
    }

    /// Notes what the draft before them has found.
    pub fn after(mut self, draft: &Self) -> Self {
        for (path, in_file) in &mut self.by_file {
            in_file.drafted = draft.by_file.get(path).map(|in_draft| in_draft.drafted.clone()).unwrap_or_default();
        }
        self
    }

    fn of_failure(manifest: &Path, reason: String) -> Self {
        let mut findings = Self::default();
        findings.by_file.insert(manifest.to_owned(), InFile::notice(format!("this project is not checked: {reason}")));
        findings.warnings.push(reason);
        findings
    }

    fn of_snapshot(snapshot: &Snapshot, job: &Job) -> Self {
        let Snapshot { surroundings, checked, .. } = snapshot;
        let mut findings = Self::default();
        let mut found = checked.verdict.diagnostics.clone();
        // The list of stacks in such a message would be short of some.
        found.retain(|each| !(snapshot.is_draft() && each.finding.names_stacks));
        found.extend(surroundings.diagnostics(&Policy::default()));

        let mut is_open = job.world.documents.contains_key(&job.manifest);
        for (file, source) in checked.project.sources.iter() {
            findings.by_file.insert(source.path.clone(), InFile::default());
            if let Some(document) = job.world.documents.get(&source.path) {
                is_open |= document.manifests.contains(&job.manifest);
                found.extend(stack_keys::lacking(checked, file));
            }
        }
        for Diagnostic { finding, .. } in &mut found {
            if !is_open && matches!(finding.remedy, Some(Remedy::AwaitSchema)) {
                finding.message = "this package is not checked yet: open this file, and its schema is fetched".into();
            }
        }
        findings.add(found, &job.world);

        if let Some(Err(error)) = &surroundings.baseline {
            findings.warnings.push(error.to_string());
        }
        if checked.analysis.unchecked() > 0 {
            findings.add_missing_schemas(snapshot);
        }
        if snapshot.is_draft() {
            findings.mark_as_draft(snapshot);
        }
        findings
    }

    fn add(&mut self, mut found: Vec<Diagnostic>, world: &World) {
        diagnostics::sort(&mut found);
        for each in &found {
            let converted = Found { diagnostic: convert::diagnostic(world, each), waits: each.finding.rule.waits };
            self.by_file.entry(each.source().path.clone()).or_default().found.push(converted);
        }
    }

    fn add_missing_schemas(&mut self, Snapshot { surroundings, checked, .. }: &Snapshot) {
        for request in workspace::requests(&checked.project) {
            let reason = match &surroundings.resolver.obtain(&request).outcome {
                Ok(_) | Err(Unavailable::NeedsPlugin) => continue,
                Err(Unavailable::Pending) => {
                    self.missing_schemas.push(MissingSchema { surroundings: surroundings.clone(), request });
                    continue;
                }
                Err(Unavailable::Failed { cause, .. }) => checked.verdict.redactor.text(cause).into_owned(),
                Err(Unavailable::LockMismatch { .. }) => "its schema is not the one in pulint.lock".into(),
            };
            self.missing_packages.push(MissingPackage { package: request.name, reason });
        }
    }

    fn mark_as_draft(&mut self, Snapshot { checked, .. }: &Snapshot) {
        self.is_draft = true;
        for in_file in self.by_file.values_mut() {
            in_file.judged = Judged::InDraft;
            in_file.drafted = in_file.found.iter().map(|each| each.diagnostic.clone()).collect();
        }

        for (place, stack) in checked.project.stacks.iter().enumerate() {
            if !checked.stacks.contains(&place) {
                let path = checked.project.sources.get(stack.file).path.clone();
                self.by_file.insert(path, InFile { judged: Judged::Not, ..InFile::default() });
            }
        }
    }
}

impl InFile {
    /// An error at the start of the file.
    pub fn notice(message: String) -> Self {
        let severity = Some(lsp::DiagnosticSeverity::ERROR);
        let diagnostic = lsp::Diagnostic { severity, source: Some("pulint".into()), message, ..Default::default() };
        Self { found: vec![Found { diagnostic, waits: Waits::Never }], ..Self::default() }
    }

    /// What all the projects that share a file say of it. What several say is kept once.
    pub fn merge(parts: &[&Self]) -> Self {
        fn key(Found { diagnostic, .. }: &Found) -> impl Ord {
            (diagnostic.range.start, diagnostic.range.end, &diagnostic.message)
        }

        let mut merged = Self::default();
        for part in parts {
            merged.found.extend_from_slice(&part.found);
            merged.drafted.extend_from_slice(&part.drafted);
            merged.judged = merged.judged.min(part.judged);
        }
        if parts.len() > 1 {
            merged.found.sort_by(|left, right| key(left).cmp(&key(right)));
            merged.found.dedup_by(|left, right| key(left) == key(right));
        }
        merged
    }
}
