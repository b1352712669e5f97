//! The schemas that need no download, and which of them are the package that a request means.

use std::cmp::Reverse;

use semver::Version;

use super::Resolver;
use super::choose::preference;
use super::locate::{is_generated, presumed_publisher};
use crate::schema::publisher::{Publisher, Wanted};
use crate::schema::request::PackageRequest;
use crate::schema::{SchemaSource, Unavailable};
use crate::store::{Located, SchemaFile, pulumi_home};

impl Resolver {
    pub(super) fn newest_at_hand(&self, request: &PackageRequest, fits: impl Fn(&Version) -> bool) -> Option<Located> {
        let mut files = self.files_at_hand(request);
        files.retain(|file| fits(&file.version));
        files.sort_by_key(|file| Reverse(preference(&file.version)));
        files.iter().find_map(|file| self.open_at_hand(request, file))
    }

    pub(super) fn files_at_hand(&self, request: &PackageRequest) -> Vec<SchemaFile> {
        let mut files = self.files_in_folders(request);
        files.extend(self.files_in_own_cache(request));
        if request.base.is_none() {
            files.extend(self.files_in_pulumi_cache(request));
        }
        files
    }

    /// A file that tells no publisher serves whoever asks for its name, unless the vendored ones show a namesake.
    pub(super) fn files_in_folders(&self, request: &PackageRequest) -> Vec<SchemaFile> {
        let mut files = Vec::new();
        for folder in self.folders() {
            let mut named = self.store.schemas_in_folder(folder).to_vec();
            named.retain(|file| file.name == request.name);

            let of_publisher = of_wanted_publisher(named.clone(), &Wanted::by(request));
            let usual = Wanted::by_name(&request.name).public();
            let is_namesake = of_publisher.iter().any(|file| file.publisher != usual);
            files.extend(of_publisher);
            if !is_namesake {
                files.extend(
                    named.into_iter().filter(|file| file.publisher.is_none() && !self.is_anothers(file, request)),
                );
            }
        }
        files
    }

    /// Whether the lock shows that a vendored file is of another package with the same name.
    fn is_anothers(&self, file: &SchemaFile, request: &PackageRequest) -> bool {
        let Some(usual) = Wanted::by_name(&file.name).public() else { return false };
        if file.found_in != SchemaSource::Vendored || Wanted::by(request).accepts(&usual) {
            return false;
        }

        let mut locked = self.scope.lock.packages.iter().filter(|each| each.name == file.name);
        locked.any(|each| each.version == file.version && each.publisher.as_ref() == Some(&usual))
    }

    pub(super) fn file_in_folders(&self, request: &PackageRequest, version: &Version) -> Option<SchemaFile> {
        self.files_in_folders(request).into_iter().find(|file| file.version == *version)
    }

    pub(super) fn in_own_cache(&self, request: &PackageRequest, version: &Version) -> Option<Located> {
        let file = self.files_in_own_cache(request).into_iter().find(|file| file.version == *version);
        tracing::debug!(package = request.name, %version, hit = file.is_some(), "looked in the cache");
        self.open_at_hand(request, &file?)
    }

    fn files_in_own_cache(&self, request: &PackageRequest) -> Vec<SchemaFile> {
        let mut wanted = Wanted::by(request);
        // With no login, the registry would not offer a private package for a name that a public one could have.
        if wanted.may_be_private()
            && !self.store.is_offline()
            && self.store.registry.login(request).is_none()
            && let Some(public) = wanted.public()
        {
            wanted = Wanted::Exactly(public);
        }

        let backend = if wanted.may_be_private() { self.store.backend_of(request) } else { None };
        let mut files = self.store.cache.packages_for(backend.as_deref());
        files.retain(|file| file.name == request.name);
        of_wanted_publisher(files, &wanted)
    }

    /// With no version, only a parameterized package is looked for, since the registry may not have it.
    pub(super) fn in_pulumi_cache(&self, request: &PackageRequest, version: Option<&Version>) -> Option<Located> {
        for file in self.files_in_pulumi_cache(request) {
            // A parameterized package's file is named for the base plugin, so only its content tells the version.
            if request.base.is_none() && Some(&file.version) != version {
                continue;
            }
            if let Some(located) = self.open_at_hand(request, &file)
                && (version.is_none() || located.package.version.as_ref() == version)
            {
                return Some(located);
            }
        }
        None
    }

    fn files_in_pulumi_cache(&self, request: &PackageRequest) -> Vec<SchemaFile> {
        if self.scope.shuns_pulumi_cache && request.is_published() && !is_generated(request) {
            return Vec::new();
        }
        let all = self.store.schemas_in_pulumi_cache().iter();
        all.filter(|file| pulumi_home::may_hold(file, request)).cloned().collect()
    }

    /// Another file may serve in place of one that cannot be used, but the user hears of it.
    fn open_at_hand(&self, request: &PackageRequest, file: &SchemaFile) -> Option<Located> {
        let is_pulumis = file.found_in == SchemaSource::PulumiCache;
        let version = if is_pulumis && request.base.is_some() { None } else { Some(&file.version) };
        let package = match file.found_in {
            SchemaSource::Cache => self.store.open_cached(&file.path, &file.version)?,
            _ => self.store.open(&file.path, version).inspect_err(|failure| self.pass_over(failure)).ok()?,
        };

        if !is_pulumis {
            return Some(Located::new(package, file.found_in, file.publisher.clone()));
        }
        if !pulumi_home::holds(file, &package.index, request) {
            return None;
        }
        Some(Located::new(package, file.found_in, presumed_publisher(request)))
    }

    fn pass_over(&self, failure: &Unavailable) {
        if let Unavailable::Failed { cause, advice } = failure {
            self.store.add_trouble(format!("a schema was passed over: {cause}; {advice}"));
        }
    }
}

/// The files of the one publisher that is meant: the private one if there is just one, else the public one.
fn of_wanted_publisher(mut files: Vec<SchemaFile>, wanted: &Wanted) -> Vec<SchemaFile> {
    files.retain(|file| file.publisher.as_ref().is_some_and(|publisher| wanted.accepts(publisher)));

    let is_private = |file: &SchemaFile| file.publisher.as_ref().is_some_and(Publisher::is_private);
    if files.iter().any(is_private) {
        files.retain(is_private);
    }
    if files.iter().any(|file| file.publisher != files[0].publisher) {
        files.clear();
    }
    files
}
