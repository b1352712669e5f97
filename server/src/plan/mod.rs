//! The dry run: what a program would send, and how two such plans differ.

mod build;
pub mod diff;
mod identity;
pub mod mermaid;
pub mod text;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::analysis::{self, Inputs, Scenario};
use crate::check::{self, Diagnostic, Policy};
use crate::files::Files;
use crate::program::Project;
use crate::schema::{Member, Package, Schemas};

pub const VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub version: u64,
    pub stack: Option<String>,
    pub resources: Vec<Resource>,
    pub outputs: Map<String, Json>,
    #[serde(default)]
    pub invokes: Vec<Call>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Resource {
    pub key: String,
    pub name: String,
    #[serde(rename = "type")]
    pub token: String,
    #[serde(default)]
    pub parent: Option<String>,
    pub inputs: Map<String, Json>,
    #[serde(default)]
    pub options: Map<String, Json>,
    #[serde(default)]
    pub dependencies: Vec<String>,
    /// The id, for a resource that is read and not created.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<Json>,
    #[serde(skip)]
    pub schema: Option<(Arc<Package>, Arc<Member>)>,
}

/// A call of a provider's function.
#[derive(Serialize, Deserialize)]
pub struct Call {
    /// Its path in the program.
    pub node: String,
    pub function: String,
    pub arguments: Json,
}

pub struct DryRun {
    pub plan: Plan,
    /// The plan with a fingerprint on each secret, if it was asked for. It is for comparing, and is never printed.
    pub fingerprinted: Plan,
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: usize,
}

/// Evaluates a project for one stack, or for none.
pub fn dry_run(
    project: &Project,
    schemas: &dyn Schemas,
    files: &dyn Files,
    stack: Option<usize>,
    mut scenario: Scenario,
    policy: &Policy,
) -> DryRun {
    // Made-up answers must not decide what is wrong with the program, so it is first judged without them.
    let mocks = std::mem::take(&mut scenario.mocks);
    let stacks = stack.as_slice();
    let inputs = Inputs { project, schemas, files, stacks, scenario: &scenario };
    let mut analysis = analysis::analyze(inputs);
    let mut verdict = check::judge(inputs, &analysis, policy);
    let (has_mocks, withheld) = (!mocks.is_empty(), verdict.redactor.spans().to_vec());
    let scenario = Scenario { mocks, withheld, ..scenario };
    let inputs = Inputs { project, schemas, files, stacks, scenario: &scenario };
    if has_mocks || !scenario.withheld.is_empty() {
        analysis = analysis::analyze(inputs);
    }
    if has_mocks {
        let needs_mocks = |each: &Diagnostic| matches!(each.finding.rule.name, "evaluation-error" | "invalid-mock");
        verdict.diagnostics.retain(|each| !needs_mocks(each));
        verdict.diagnostics.extend(check::judge(inputs, &analysis, policy).diagnostics.into_iter().filter(needs_mocks));
    }
    check::sort(&mut verdict.diagnostics);
    let name = stack.map(|stack| &project.stacks[stack].name).or(scenario.stack_name.as_ref());
    let run = analysis.runs.first().filter(|_| project.program.is_some());
    let plan = |fingerprints| Plan {
        version: VERSION,
        stack: name.map(|name| name.to_string()),
        ..build::plan(project, run, &verdict.redactor, fingerprints)
    };
    DryRun {
        plan: plan(false),
        fingerprinted: if scenario.is_compared { plan(true) } else { Plan::default() },
        unchecked: analysis.unchecked(),
        diagnostics: verdict.diagnostics,
    }
}

/// The marker in a value such as `{"$unknown": "site.url"}`, and what it marks.
pub fn marker(value: &Json) -> Option<(&str, &Json)> {
    let (key, content) = value.as_object()?.iter().next()?;
    ["$unknown", "$secret", "$resource", "$asset", "$archive"].contains(&key.as_str()).then_some((key, content))
}

pub use build::shown;
