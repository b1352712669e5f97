//! What a run of many projects is asked to do.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostics::{Policy, Safety};
use crate::workspace::Surroundings;
use crate::workspace::baseline::{Baseline, BaselineError};

pub struct BatchOptions {
    pub policy: Policy,
    pub baseline: BaselineChoice,
    pub fixing: Fixing,
    /// The folders whose every project is in the run.
    pub searched: Vec<PathBuf>,
}

pub enum BaselineChoice {
    /// Each project has the one that its settings name.
    FromSettings,
    Given(Baseline),
    Off,
}

#[derive(Clone, Copy)]
pub enum Fixing {
    Off,
    /// Give the changes.
    Apply(Safety),
    /// Give previews of the changes too.
    Preview(Safety),
}

impl BaselineChoice {
    pub(super) fn in_surroundings<'a>(&'a self, surroundings: &'a Surroundings) -> Option<&'a Baseline> {
        match self {
            Self::FromSettings => surroundings.usable_baseline(),
            Self::Given(baseline) => Some(baseline),
            Self::Off => None,
        }
    }

    /// Each baseline of the run, once. One that cannot be read stops the run.
    pub(super) fn all<'a>(
        &'a self,
        surroundings: &'a [Arc<Surroundings>],
    ) -> Result<Vec<&'a Baseline>, Arc<BaselineError>> {
        match self {
            Self::Off => Ok(Vec::new()),
            Self::Given(baseline) => Ok(vec![baseline]),
            Self::FromSettings => {
                let mut by_path = BTreeMap::new();
                for named in surroundings.iter().filter_map(|each| each.baseline.as_ref()) {
                    let baseline = named.as_ref().map_err(Arc::clone)?;
                    by_path.insert(baseline.path(), baseline);
                }
                Ok(by_path.into_values().collect())
            }
        }
    }
}
