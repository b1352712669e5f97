//! Chooses a version for each request, and the first place that has it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use semver::Version;

use super::folders::{self, SchemaFile, preference};
use super::lock::Lock;
use super::{Once, Opened, Store, plugin_command};
use crate::base::locked;
use crate::schema::request::{Origin, PackageRequest, is_package_name, parse_version};
use crate::schema::{Binding, Choice, Index, Package, Schemas, Unavailable, is_compatible};

/// What a repository adds to the store's options.
#[derive(Clone, Default)]
pub struct Scope {
    pub folders: Vec<PathBuf>,
    pub lock: Lock,
    /// Answer [`Unavailable::Pending`] in place of waiting for the network; [`Resolver::fetch`] does the waiting.
    pub defers: bool,
    /// Pulumi's copy of a schema differs in its bytes from the registry's, so it is a poor one to lock.
    pub shuns_pulumi_cache: bool,
}

pub struct Resolver {
    store: Arc<Store>,
    scope: Scope,
    bindings: Mutex<HashMap<PackageRequest, Arc<Binding>>>,
    referred_to: Once<(String, Option<Version>), Option<Arc<Package>>>,
}

type Sourced = Result<(Arc<Package>, &'static str), Unavailable>;

impl Schemas for Resolver {
    fn obtain(&self, request: &PackageRequest) -> Arc<Binding> {
        let known = locked(&self.bindings).get(request).cloned();
        known.unwrap_or_else(|| {
            let binding = Arc::new(self.bind(request, !self.scope.defers));
            locked(&self.bindings).entry(request.clone()).or_insert(binding).clone()
        })
    }

    fn at_hand(&self, name: &str, like: Option<&Version>) -> Option<Arc<Package>> {
        self.referred_to.get((name.to_owned(), like.cloned()), || {
            let fits = |version: &Version| like.is_none_or(|like| like.major == version.major);
            let locked = self.scope.lock.default_version(name).filter(|version| fits(version));
            let found = locked.and_then(|locked| self.newest_at_hand(name, |version| version == locked));
            Some(found.or_else(|| self.newest_at_hand(name, fits))?.0)
        })
    }

    fn names_at_hand(&self) -> Vec<String> {
        let mut names: Vec<String> = self.everything_at_hand().into_iter().map(|each| each.name).collect();
        names.sort();
        names.dedup();
        names
    }
}

impl Resolver {
    pub fn new(store: Arc<Store>, scope: Scope) -> Self {
        Self { store, scope, bindings: Mutex::default(), referred_to: Once::default() }
    }

    /// Obtains a package, waiting for the network if need be.
    pub fn fetch(&self, request: &PackageRequest) -> Arc<Binding> {
        let binding = Arc::new(self.bind(request, true));
        locked(&self.bindings).insert(request.clone(), binding.clone());
        locked(&self.referred_to.0).retain(|(name, _), _| *name != request.name);
        binding
    }

    /// Every schema that needs no download, in the order in which they are tried.
    pub fn everything_at_hand(&self) -> Vec<SchemaFile> {
        let mut all = self.in_folders(None);
        all.extend(self.store.cache.packages());
        all.extend(self.store.in_pulumi_cache().iter().cloned());
        all
    }

    /// The folders whose schemas come first.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.store.options.folders.iter().chain(&self.scope.folders)
    }

    fn in_folders(&self, name: Option<&str>) -> Vec<SchemaFile> {
        let mut found = Vec::new();
        for folder in self.folders() {
            let shelf = self.store.shelf(folder, folders::schema_folder);
            found.extend(shelf.iter().filter(|each| name.is_none_or(|name| each.name == name)).cloned());
        }
        found
    }

    fn bind(&self, request: &PackageRequest, waits: bool) -> Binding {
        let (choice, found) = self.choose(request, waits);
        let source = found.as_ref().map_or("", |(_, source)| source);
        Binding { request: request.clone(), outcome: found.map(|(package, _)| package), choice, source }
    }

    fn choose(&self, request: &PackageRequest, waits: bool) -> (Choice, Sourced) {
        let name = request.name.as_str();
        if name == "pulumi" {
            return (Choice::Exact, Ok((Package::builtin(), "built in")));
        }
        if !is_package_name(name) {
            let (cause, advice) = ("that is not a valid name for a package".into(), "check the type's spelling".into());
            return (Choice::Exact, Err(Unavailable::Failed { cause, advice }));
        }
        if let Origin::Local(folder) = &request.origin
            && let Some(path) = local_schema(folder, name)
        {
            return (Choice::Exact, self.store.open(&path, None).map(|package| (package, "local plugin")));
        }
        let locked = self.scope.lock.default_version(name).map(|version| (Choice::Locked, version));
        let Some((choice, version)) = request.version.as_ref().map(|version| (Choice::Exact, version)).or(locked)
        else {
            return (Choice::Newest, self.unpinned(request, waits));
        };
        match self.exact(request, version, waits) {
            Err(failure @ (Unavailable::Failed { .. } | Unavailable::NeedsPlugin))
                if !self.is_shelved(name, version) =>
            {
                let stand_in = self.newest_at_hand(name, |other| is_compatible(other, version));
                stand_in.map_or((choice, Err(failure)), |found| (Choice::StandIn(version.clone()), Ok(found)))
            }
            found => (choice, found),
        }
    }

    fn is_shelved(&self, name: &str, version: &Version) -> bool {
        self.in_folders(Some(name)).iter().any(|each| each.version == *version)
    }

    fn unpinned(&self, request: &PackageRequest, waits: bool) -> Sourced {
        let name = request.name.as_str();
        if let Some(newest) =
            self.in_folders(Some(name)).iter().map(|each| &each.version).max_by_key(|version| preference(version))
        {
            return self.exact(request, newest, waits);
        }
        let plugins = self.store.installed_plugins();
        let installed = plugins
            .iter()
            .filter(|each| each.name == name)
            .map(|each| &each.version)
            .max_by_key(|version| preference(version));
        let found = match installed.map(|version| self.exact(request, version, waits)) {
            None | Some(Err(Unavailable::Failed { .. })) => {
                self.in_pulumi_cache(request, None).map_or_else(|| self.remote(request, waits), Ok)
            }
            Some(found) => found,
        };
        let Err(failure @ (Unavailable::Failed { .. } | Unavailable::NeedsPlugin)) = found else { return found };
        let newest = self.newest_at_hand(name, |_| true);
        if let (Some((package, _)), Unavailable::Failed { cause, .. }, false) =
            (&newest, &failure, self.store.is_offline())
        {
            locked(&self.store.troubles)
                .insert(format!("{} is used, and may not be the latest: {cause}", package.title()));
        }
        newest.ok_or(failure)
    }

    fn exact(&self, request: &PackageRequest, version: &Version, waits: bool) -> Sourced {
        let expected = self.scope.lock.sha256(&request.name, version);
        let is_expected = |package: &Package| expected.is_none_or(|sha256| sha256 == package.index.header.sha256);
        let schema_file = self.in_folders(Some(&request.name)).into_iter().find(|each| each.version == *version);
        let (package, source) = if let Some(schema_file) = schema_file {
            (self.store.open(&schema_file.path, Some(version))?, schema_file.source)
        } else if let Some(package) = self.store.cached(&request.name, version) {
            (package, "cache")
        } else if let Some(found) =
            self.in_pulumi_cache(request, Some(version)).filter(|(package, _)| is_expected(package))
        {
            found
        } else {
            self.remote(&PackageRequest { version: Some(version.clone()), ..request.clone() }, waits)?
        };
        if is_expected(&package) {
            Ok((package, source))
        } else {
            Err(Unavailable::LockMismatch { version: version.clone(), source })
        }
    }

    /// With no version, only a parameterized package is looked for, since the registry may not have it.
    fn in_pulumi_cache(
        &self,
        request: &PackageRequest,
        version: Option<&Version>,
    ) -> Option<(Arc<Package>, &'static str)> {
        let shelf = (!self.scope.shuns_pulumi_cache).then(|| self.store.in_pulumi_cache())?;
        let open = |each: &SchemaFile| match &request.base {
            Some(base) if each.may_be_parameterized && each.name == *base => {
                let package = self.store.open(&each.path, None).ok()?;
                (version.is_none() || package.version.as_ref() == version).then_some(package)
            }
            None if each.name == request.name && Some(&each.version) == version => {
                self.store.open(&each.path, version).ok()
            }
            _ => None,
        };
        shelf.iter().find_map(|each| {
            open(each).filter(|package| *package.name == request.name).map(|package| (package, each.source))
        })
    }

    fn remote(&self, request: &PackageRequest, waits: bool) -> Sourced {
        let (store, options) = (&self.store, &self.store.options);
        let may_run = options.run_plugins && (!options.offline || matches!(request.origin, Origin::Local(_)));
        let downloaded = if !request.is_published() {
            Err(Unavailable::NeedsPlugin)
        } else if options.offline {
            let advice =
                "run `pulint schema fetch` with the network on, or put its schema in a folder given to `--schemas`";
            Err(Unavailable::Failed { cause: "it is not at hand, and pulint is offline".into(), advice: advice.into() })
        } else {
            let known = store
                .downloads
                .peek(request)
                .map(|known| (known, "registry"))
                .or_else(|| Some((store.remembered(request)?, "cache")));
            let (package, source) =
                known.or_else(|| waits.then(|| (store.download(request), "registry"))).ok_or(Unavailable::Pending)?;
            package.map(|package| (package, source))
        };
        match downloaded {
            Err(_) if may_run && !waits => Err(Unavailable::Pending),
            Err(_) if may_run => self.ask_plugin(request).map(|package| (package, "plugin")),
            other => other,
        }
    }

    fn ask_plugin(&self, request: &PackageRequest) -> Opened {
        let advice = "make sure that `pulumi install` works in this project".into();
        let index = plugin_command::get_schema(request).map_err(|cause| Unavailable::Failed { cause, advice })?;
        let version = request.version.clone().or_else(|| parse_version(index.header.version.as_deref()?));
        // A local plugin changes without a new version.
        Ok(match version.as_ref().filter(|_| !matches!(request.origin, Origin::Local(_))) {
            Some(kept) => Package::new(self.store.cache.keep(&request.name, kept, index), version),
            None => Package::new(index, version),
        })
    }

    fn newest_at_hand(&self, name: &str, fits: impl Fn(&Version) -> bool) -> Option<(Arc<Package>, &'static str)> {
        let mut candidates = self.everything_at_hand();
        candidates.retain(|each| each.name == name && fits(&each.version));
        candidates.sort_by_key(|each| std::cmp::Reverse(preference(&each.version)));
        candidates.iter().find_map(|each| {
            let package = match each.source {
                "cache" => Package::new(Index::open(&each.path)?, Some(each.version.clone())),
                _ => self.store.open(&each.path, Some(&each.version)).ok()?,
            };
            (!each.may_be_parameterized || *package.name == *name).then_some((package, each.source))
        })
    }
}

/// The schema that a local provider keeps beside its code, or the file that the entry names.
fn local_schema(path: &Path, name: &str) -> Option<PathBuf> {
    let is_schema =
        path.extension().is_some_and(|extension| ["json", "yaml", "yml"].iter().any(|known| extension == *known));
    let usual = [
        "schema.json".to_owned(),
        "schema.yaml".to_owned(),
        format!("provider/cmd/pulumi-resource-{name}/schema.json"),
    ];
    is_schema.then(|| path.to_owned()).into_iter().chain(usual.map(|file| path.join(file))).find(|path| path.is_file())
}
