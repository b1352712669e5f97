//! The projects that some paths stand for, today or at the revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::{Histories, History};
use super::versions::Version;
use super::{ReviewError, Skip, SkippedProject};
use crate::files::git::GitError;
use crate::files::{self, Disk, Files};
use crate::program::locate;
use crate::workspace::discover::{self, Discovery, DiscoveryError, FoundProject};
use crate::workspace::{self, Neighbours, Surroundings};

#[derive(Default)]
pub struct Scope {
    pub subjects: Vec<Subject>,
    /// Plugins, which are checked. They are compared through the projects that use them.
    pub plugins: Vec<FoundProject>,
    pub skipped: Vec<SkippedProject>,
    pub named_stack_files: Vec<PathBuf>,
    pub skipped_links: BTreeSet<PathBuf>,
    pub troubles: Vec<ReviewError>,
}

/// A project to compare.
pub struct Subject {
    /// Today's, if it has one.
    pub folder: PathBuf,
    pub old_manifest: Option<PathBuf>,
    pub new: Version,
    pub history: Arc<History>,
    pub surroundings: Arc<Surroundings>,
}

/// A path as it is written, and what it stood for at the revision.
struct Given<'a> {
    written: &'a Path,
    path: PathBuf,
    /// Whether the revision has a project or a file for it, so that having none today is no mistake.
    has_past: bool,
}

impl Scope {
    pub fn find(paths: &[PathBuf], histories: &mut Histories, today: &Neighbours) -> Self {
        let mut finder =
            Finder { scope: Self::default(), histories, today, met: BTreeSet::new(), removed: BTreeSet::new() };

        let mut given = Vec::new();
        let mut sought = paths.to_vec();
        for written in paths {
            // Discovery reports a path that cannot be made absolute.
            let Ok(path) = workspace::absolute(written) else { continue };
            let has_past = finder.look_back(&path, &mut sought);
            given.push(Given { written, path, has_past });
        }

        finder.add_todays(&sought, &given);
        finder.scope
    }
}

struct Finder<'a> {
    scope: Scope,
    histories: &'a mut Histories,
    today: &'a Neighbours<'a>,
    /// The folders of today's projects that have been dealt with.
    met: BTreeSet<PathBuf>,
    /// And those of the projects that are removed.
    removed: BTreeSet<PathBuf>,
}

impl Finder<'_> {
    /// Adds the projects at `path` that are removed, and seeks those that a search of it would miss today.
    fn look_back(&mut self, path: &Path, sought: &mut Vec<PathBuf>) -> bool {
        let Ok(history) = self.histories.around(path) else { return false };
        let place = history.revision.place_of(path);
        let is_gone = !Disk.is_present(path) && history.revision.is_present(&place);

        let mut tops = vec![place.clone()];
        if is_gone && history.revision.is_file(&place) {
            let manifests = locate::manifests_for(&place, &history.revision);
            tops = manifests.iter().map(|manifest| files::parent(manifest).to_owned()).collect();
            sought.extend(manifests.into_iter().filter(|manifest| Disk.is_file(manifest)));
        }
        let is_below = |folder: &Path| tops.iter().any(|top| folder.starts_with(top));

        let mut has_past = is_gone;
        for (_, to) in history.moves.iter().filter(|(from, to)| is_below(from) && !is_below(to)) {
            sought.extend(locate::project_file_in(to, &Disk));
            has_past = true;
        }
        for manifest in history.ignored.iter().filter(|manifest| is_below(files::parent(manifest))) {
            sought.push(manifest.clone());
            has_past = true;
        }
        for folder in history.removed.iter().filter(|folder| is_below(folder)) {
            if self.removed.insert(folder.clone()) {
                let old_manifest = locate::project_file_in(folder, &history.revision);
                self.add_unloaded(folder, old_manifest, Version::Absent, &history);
            }
            has_past = true;
        }
        has_past
    }

    /// A folder that holds only plugins stands for their users, as a plugin's file does.
    fn discover(&self, sought: &[PathBuf], given: &[Given]) -> Discovery {
        let find = |paths: &[PathBuf]| discover::projects_and_dependents(paths, self.today, self.today.workspace);
        let discovery = find(sought);

        let mut plugins = Vec::new();
        for folder in given.iter().map(|each| &each.path).filter(|path| !Disk.is_file(path)) {
            let manifests = discovery.projects.iter().map(|found| &found.project.manifest);
            let below = manifests.filter(|manifest| manifest.starts_with(folder));
            if below.clone().all(|manifest| files::file_name(manifest) == locate::PLUGIN_FILE) {
                plugins.extend(below.cloned());
            }
        }
        if plugins.is_empty() { discovery } else { find(&[sought, &plugins].concat()) }
    }

    fn add_todays(&mut self, sought: &[PathBuf], given: &[Given]) {
        let discovery = self.discover(sought, given);
        self.scope.named_stack_files = discovery.named_stack_files;
        self.scope.skipped_links = discovery.skipped_links;
        for trouble in discovery.troubles {
            if let DiscoveryError::NoSuchPath(written) | DiscoveryError::NoProject(written) = &trouble
                && given.iter().any(|each| each.written == written && each.has_past)
            {
                continue;
            }
            self.scope.troubles.push(trouble.into());
        }

        for found in discovery.projects {
            if files::file_name(&found.project.manifest) == locate::PLUGIN_FILE {
                self.scope.plugins.push(found);
                continue;
            }
            let folder = files::parent(&found.project.manifest).to_owned();
            if !self.met.insert(folder.clone()) {
                continue;
            }
            match self.histories.around(&folder) {
                Ok(history) => self.scope.subjects.push(Subject {
                    old_manifest: history.origin(&folder),
                    new: Version::Yaml(Box::new(found.project)),
                    surroundings: found.surroundings,
                    folder,
                    history,
                }),
                Err(cause) => self.scope.troubles.push(told_once(cause, given).into()),
            }
        }
        for manifest in &discovery.passed_over {
            self.add_other_runtime(manifest, given);
        }
    }

    fn add_other_runtime(&mut self, manifest: &Path, given: &[Given]) {
        let folder = files::parent(manifest);
        if files::file_name(manifest) == locate::PLUGIN_FILE || !self.met.insert(folder.to_owned()) {
            return;
        }
        match self.histories.around(folder) {
            Ok(history) => self.add_unloaded(folder, history.origin(folder), Version::OtherRuntime, &history),
            Err(_) if self.is_excluded(manifest) => {}
            Err(cause) => self.scope.troubles.push(told_once(cause, given).into()),
        }
    }

    fn is_excluded(&self, manifest: &Path) -> bool {
        let surroundings = self.today.workspace.surroundings(files::parent(manifest), &Disk);
        surroundings.is_ok_and(|surroundings| surroundings.settings.excludes(manifest))
    }

    fn add_unloaded(&mut self, folder: &Path, old_manifest: Option<PathBuf>, new: Version, history: &Arc<History>) {
        let surroundings = match self.today.workspace.surroundings(folder, &Disk) {
            Ok(surroundings) => surroundings,
            Err(cause) => return self.scope.troubles.push(DiscoveryError::from(cause).into()),
        };
        let manifest = locate::project_file_in(folder, &Disk).or_else(|| old_manifest.clone());
        let folder = folder.to_owned();
        if !manifest.is_some_and(|manifest| surroundings.settings.excludes(&manifest)) {
            self.scope.subjects.push(Subject { folder, old_manifest, new, history: history.clone(), surroundings });
        } else if history.has_changed_files(&folder, old_manifest.as_deref()) {
            // The same change may have added the exclusion.
            let project = history.project_name(&folder, old_manifest.as_deref(), matches!(new, Version::Absent));
            self.scope.skipped.push(SkippedProject { project, folder, reason: Skip::Excluded });
        }
    }
}

/// Projects that lack a repository are named by the path that was given for them all.
fn told_once(cause: Arc<GitError>, given: &[Given]) -> Arc<GitError> {
    let GitError::NoRepository(folder) = &*cause else { return cause };
    match given.iter().find(|each| folder.starts_with(&each.path)) {
        Some(each) => Arc::new(GitError::NoRepository(each.path.clone())),
        None => cause,
    }
}
