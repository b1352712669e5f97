//! Questions about a whole repository, for the editor.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::Neighbours;
use super::links::NoSchemas;
use super::names::stacks;
use crate::analysis::{self, Inputs, OutputRead, Scenario};
use crate::base::Text;
use crate::files;
use crate::program::{Project, locate};

impl Neighbours<'_> {
    /// The project of `manifest` and those that depend on it, each with all its reads of other stacks' outputs.
    pub fn readers_of(&self, manifest: &Path) -> Vec<(Arc<Project>, Vec<OutputRead>)> {
        let mut manifests = BTreeSet::from([manifest.to_owned()]);
        manifests.extend(self.dependents(&manifests));

        let projects = manifests.iter().filter_map(|manifest| self.project(manifest));
        projects.map(|project| (project.clone(), self.output_reads(&project))).collect()
    }

    fn output_reads(&self, project: &Project) -> Vec<OutputRead> {
        let analysis = analysis::analyze(Inputs {
            project,
            schemas: &NoSchemas,
            files: self.files,
            others: self,
            stacks: &Vec::from_iter(0..project.stacks.len()),
            scenario: &Scenario::default(),
            withheld: &[],
        });
        analysis.outcomes_with_uses().iter().flat_map(|outcome| outcome.evaluated.output_reads()).cloned().collect()
    }

    /// The name of each project in the repository of `around`, with those of its stacks.
    pub fn all_stacks(&self, around: &Project) -> Vec<(Text, BTreeSet<Text>)> {
        let index = self.index_around(around);
        let with_stacks = |name: &Text| {
            (name.clone(), index.named(name).iter().flat_map(|manifest| self.stack_names(manifest)).collect())
        };
        index.names().filter(|name| !name.contains("${")).map(with_stacks).collect()
    }

    fn stack_names(&self, manifest: &Path) -> Vec<Text> {
        if let Some(project) = self.project(manifest) {
            return stacks(&project).cloned().collect();
        }
        let beside = self.files.list(files::parent(manifest));
        beside.iter().filter_map(|(file, _)| locate::stack_name(file)).map(Text::from).collect()
    }
}
