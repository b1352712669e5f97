//! One round of checking: what all the open projects have to tell.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use tower_lsp::lsp_types as lsp;

use super::convert;
use super::downloads::MissingSchema;
use super::job::{Job, JobResult, Snapshot};
use super::status::MissingPackage;
use super::typing::Typing;
use super::world::World;
use crate::diagnostics::{self, Diagnostic, Policy, Remedy};
use crate::files;
use crate::ide::stack_keys;
use crate::schema::{Schemas, Unavailable};
use crate::workspace;
use crate::workspace::settings::SETTINGS_FILE;

pub type ByFile = BTreeMap<PathBuf, Vec<lsp::Diagnostic>>;

#[derive(Default)]
pub struct Round {
    /// Every file of every project, even one with no finding.
    pub by_file: ByFile,
    /// The findings that may only say that the line being written is unfinished. They are not in `by_file`.
    pub unfinished: Vec<lsp::Diagnostic>,
    /// Those that a download may bring.
    pub missing_schemas: Vec<MissingSchema>,
    /// Those that could not be had.
    pub missing_packages: BTreeSet<MissingPackage>,
    /// What went wrong outside the programs, in words for the user.
    pub warnings: Vec<String>,
}

impl Round {
    /// Blocks until every job is done.
    pub fn check(jobs: &[Arc<Job>], world: &World, typing: Option<&Typing>) -> Self {
        let mut round = Self::default();
        let mut found = about_open_settings(world);
        for job in jobs {
            round.add_job(job, world, &mut found);
        }
        round.add_findings(found, world, typing);
        round.add_out_of_step(world);
        round
    }

    /// The files with findings, of a project that has none open.
    pub fn check_unopened(job: &Job) -> ByFile {
        let mut round = Self::default();
        let mut found = Vec::new();
        round.add_job(job, &job.world, &mut found);

        for Diagnostic { finding, .. } in &mut found {
            if matches!(finding.remedy, Some(Remedy::AwaitSchema)) {
                finding.message = "this package is not checked yet: open this file, and its schema is fetched".into();
            }
        }
        round.add_findings(found, &job.world, None);
        round.by_file.retain(|_, diagnostics| !diagnostics.is_empty());
        round.by_file
    }

    /// A panic in one project must not cost the others their findings.
    fn add_job(&mut self, job: &Job, world: &World, found: &mut Vec<Diagnostic>) {
        match job.try_result() {
            Some(JobResult::Checked(snapshot)) => self.add_checked(snapshot, world, found),
            Some(JobResult::Skipped) => {}
            Some(JobResult::Failed(error)) => self.add_failed(job, error.to_string()),
            None => self.add_panicked(job),
        }
    }

    fn add_findings(&mut self, mut found: Vec<Diagnostic>, world: &World, typing: Option<&Typing>) {
        let written = typing.and_then(|typing| {
            let document = world.documents.get(&typing.path).filter(|document| document.out_of_step.is_none())?;
            Some((&typing.path, typing.area(&document.bytes)))
        });

        diagnostics::sort(&mut found);
        for diagnostic in &found {
            let path = &diagnostic.source().path;
            let converted = convert::diagnostic(world, diagnostic);
            let line = converted.range.start.line as usize;
            match &written {
                Some((file, area)) if *file == path && area.excuses(diagnostic.finding.rule.waits, line) => {
                    self.unfinished.push(converted);
                }
                _ => self.by_file.entry(path.clone()).or_default().push(converted),
            }
        }
    }

    /// A notice takes the place of findings that would be about some other text.
    fn add_out_of_step(&mut self, world: &World) {
        for (path, document) in world.documents.iter() {
            let Some(cause) = &document.out_of_step else { continue };
            if !document.manifests.is_empty() || self.by_file.contains_key(path) {
                let message = format!("this file is not checked until you save or reopen it: {cause}");
                self.by_file.insert(path.clone(), vec![notice(message)]);
            }
        }
    }

    fn add_checked(&mut self, snapshot: &Snapshot, world: &World, found: &mut Vec<Diagnostic>) {
        let Snapshot { surroundings, checked, .. } = snapshot;
        for (file, source) in checked.project.sources.iter() {
            self.by_file.insert(source.path.clone(), Vec::new());
            if world.documents.contains_key(&source.path) {
                found.extend(stack_keys::lacking(checked, file));
            }
        }
        found.extend_from_slice(&checked.verdict.diagnostics);
        found.extend(surroundings.diagnostics(&Policy::default()));

        if let Some(Err(error)) = &surroundings.baseline {
            self.warnings.push(error.to_string());
        }
        if checked.analysis.unchecked() > 0 {
            self.add_missing_schemas(snapshot);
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
            self.missing_packages.insert(MissingPackage { package: request.name, reason });
        }
    }

    fn add_failed(&mut self, job: &Job, reason: String) {
        let notice = notice(format!("this project is not checked: {reason}"));
        self.by_file.insert(job.manifest.clone(), vec![notice]);
        self.warnings.push(reason);
    }

    fn add_panicked(&mut self, job: &Job) {
        let manifest = job.manifest.display();
        tracing::error!(%manifest, "checking a project panicked");
        self.warnings.push(format!("a bug in pulint kept {manifest} from being checked"));
    }
}

/// Whoever writes a house rule may have no project open.
fn about_open_settings(world: &World) -> Vec<Diagnostic> {
    let paths = world.documents.keys().filter(|path| files::file_name(path) == SETTINGS_FILE);
    let opened = paths.filter_map(|path| world.workspace.surroundings(files::parent(path), &world.files()).ok());
    opened.flat_map(|surroundings| surroundings.diagnostics(&Policy::default())).collect()
}

/// An error at the start of a file.
fn notice(message: String) -> lsp::Diagnostic {
    let severity = Some(lsp::DiagnosticSeverity::ERROR);
    lsp::Diagnostic { severity, source: Some("pulint".into()), message, ..Default::default() }
}
