//! From the schema flags to a store and a workspace.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::args::SchemaSources;
use super::terminal::Bars;
use crate::store::{Scope, Store, StoreOptions, Wish};
use crate::workspace::{self, Workspace};

impl SchemaSources {
    pub fn workspace(&self) -> Result<Workspace> {
        Ok(Workspace::new(self.store()?, Scope::default()))
    }

    pub fn store(&self) -> Result<Arc<Store>> {
        self.store_with(&[])
    }

    /// With more wishes than those of `--use`.
    pub fn store_with(&self, wishes: &[Wish]) -> Result<Arc<Store>> {
        let mut options = self.options()?;
        add_wishes(&mut options, wishes)?;
        Ok(Store::new(options, Some(Arc::new(Bars::default()))))
    }

    pub fn options(&self) -> Result<StoreOptions> {
        let mut folders = Vec::new();
        for written in &self.schemas {
            ensure!(written.is_dir(), "--schemas: there is no folder {}", written.display());
            folders.push(workspace::absolute(written)?);
        }
        let mut options =
            StoreOptions { folders, offline: self.offline, run_plugins: self.run_plugins, wishes: Vec::new() };
        add_wishes(&mut options, &self.wishes)?;
        Ok(options)
    }
}

fn add_wishes(options: &mut StoreOptions, wishes: &[Wish]) -> Result<()> {
    for wish in wishes {
        match options.wishes.iter().find(|earlier| earlier.name == wish.name) {
            Some(earlier) => ensure!(earlier == wish, "both {earlier} and {wish} are asked for; choose one"),
            None => options.wishes.push(wish.clone()),
        }
    }
    Ok(())
}
