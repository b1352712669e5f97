//! From the schema flags to a store and a workspace.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::args::SchemaSources;
use super::terminal::Bars;
use crate::store::{Scope, Store, StoreOptions};
use crate::workspace::{self, Workspace};

impl SchemaSources {
    pub fn workspace(&self) -> Result<Workspace> {
        Ok(Workspace::new(self.store()?, Scope::default()))
    }

    pub fn store(&self) -> Result<Arc<Store>> {
        Ok(Store::new(self.options()?, Some(Arc::new(Bars::default()))))
    }

    pub fn options(&self) -> Result<StoreOptions> {
        let mut folders = Vec::new();
        for written in &self.schemas {
            ensure!(written.is_dir(), "--schemas: there is no folder {}", written.display());
            folders.push(workspace::absolute(written)?);
        }
        Ok(StoreOptions { folders, offline: self.offline, run_plugins: self.run_plugins })
    }
}
