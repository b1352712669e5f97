//! The programs and schemas that tests inside the crate read.

use std::path::{Path, PathBuf};

use crate::analysis::NoOtherStacks;
use crate::diagnostics::Policy;
use crate::driver::check::{Checked, check};
use crate::files::{self, Files};
use crate::store::{Resolver, Scope, Store, StoreOptions};
use crate::{program, workspace};

/// A path from the top of the repository.
pub fn at(path: &str) -> PathBuf {
    files::normalize(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
}

pub fn schemas_in(folders: &[&str]) -> Resolver {
    let folders = folders.iter().copied().map(at).collect();
    Resolver::new(
        Store::new(StoreOptions { folders, offline: true, ..StoreOptions::default() }, None),
        Scope::default(),
    )
}

/// Checks a project that knows no other. `None` if it is not written in YAML.
pub fn check_alone(manifest: &Path, files: &dyn Files, schemas: &Resolver, policy: &Policy) -> Option<Checked> {
    Some(check(program::load(manifest, files, None)?, schemas, files, &NoOtherStacks, policy))
}

/// The manifests of the real programs, and the schemas for them.
pub fn real_programs() -> (Vec<PathBuf>, Resolver) {
    assert!(at("../shared").exists(), "../shared is absent");
    let mut manifests = workspace::manifests_below(&at("../shared/programs"), &mut Vec::new());
    manifests.sort();
    (manifests, schemas_in(&["../shared/schemas", "../shared/schemas/conformance"]))
}
