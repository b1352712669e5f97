//! What one project has to tell, in LSP's terms.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use tower_lsp::lsp_types as lsp;

use super::convert;
use super::downloads::MissingSchema;
use super::job::{Job, JobResult};
use super::snapshot::Snapshot;
use super::status::MissingPackage;
use super::world::World;
use crate::base::Span;
use crate::diagnostics::masking::KnownSecrets;
use crate::diagnostics::{self, Diagnostic, Policy, Remedy, Waits};
use crate::driver::check::Checked;
use crate::ide::stack_keys;
use crate::schema::{Schemas, Unavailable};
use crate::workspace::settings::SETTINGS_FILE;
use crate::{files, workspace};

/// Up to this much text, counted once for each stack, the whole check is quick enough for a keystroke.
const MOST_BYTES_AT_A_KEYSTROKE: usize = 64 * 1024;

#[derive(Default)]
pub struct Findings {
    /// Every file of the project, even one with no finding.
    pub by_file: HashMap<PathBuf, InFile>,
    /// Whether the whole check is too slow for a keystroke.
    pub is_large: bool,
    pub stacks: usize,
    /// A draft needs them, and they are gathered only for a large project.
    pub secrets: Arc<KnownSecrets>,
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
}

#[derive(Clone)]
pub struct Found {
    pub diagnostic: lsp::Diagnostic,
    pub waits: Waits,
}

/// How far a file has been checked.
#[derive(Clone, Default, PartialEq)]
pub enum Judged {
    Not,
    /// By a draft: on these lines, and by the rules that need no more.
    OnLines(Range<usize>),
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

    /// What holds of a later moment before anything is judged: all but the findings themselves.
    pub fn carried_over(&self) -> Self {
        let unjudged = |path: &PathBuf| (path.clone(), InFile { judged: Judged::Not, found: Vec::new() });
        Self {
            by_file: self.by_file.keys().map(unjudged).collect(),
            secrets: self.secrets.clone(),
            missing_schemas: self.missing_schemas.clone(),
            missing_packages: self.missing_packages.clone(),
            warnings: self.warnings.clone(),
            ..*self
        }
    }

    /// What holds once a draft has judged `place`, and nothing else.
    pub fn followed_by_draft(&self, draft: &Checked, place: Span, world: &World) -> Self {
        let mut findings = Self { secrets: Arc::new(draft.verdict.redactor.known().clone()), ..self.carried_over() };

        let source = draft.project.sources.get(place.file);
        let line = |offset: u32| source.lines().line_of(offset as usize);
        let end = if place.end as usize == source.text.len() { usize::MAX } else { line(place.end) };
        findings.by_file.entry(source.path.clone()).or_default().judged = Judged::OnLines(line(place.start)..end);
        findings.add(draft.verdict.diagnostics.clone(), world);
        findings
    }

    fn of_failure(manifest: &Path, reason: String) -> Self {
        let mut findings = Self::default();
        findings.by_file.insert(manifest.to_owned(), InFile::notice(format!("this project is not checked: {reason}")));
        findings.warnings.push(reason);
        findings
    }

    fn of_snapshot(snapshot: &Snapshot, job: &Job) -> Self {
        let Snapshot { surroundings, checked, .. } = snapshot;
        let mut findings = Self { stacks: checked.stacks.len(), ..Self::default() };
        if checked.project.sources.bytes() * findings.stacks.max(1) > MOST_BYTES_AT_A_KEYSTROKE {
            findings.is_large = true;
            findings.secrets = Arc::new(checked.verdict.redactor.known().clone());
        }

        let mut found = checked.verdict.diagnostics.clone();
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
            if part.judged != Judged::Whole {
                merged.judged = if parts.len() == 1 { part.judged.clone() } else { Judged::Not };
            }
        }
        if parts.len() > 1 {
            merged.found.sort_by(|left, right| key(left).cmp(&key(right)));
            merged.found.dedup_by(|left, right| key(left) == key(right));
        }
        merged
    }
}
