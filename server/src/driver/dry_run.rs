//! A project evaluated for one stack.

use crate::analysis::{self, Inputs, Scenario};
use crate::diagnostics::{self, Diagnostic, Policy};
use crate::driver::check;
use crate::files::Files;
use crate::plan::build::{self, Secrets};
use crate::plan::{Plan, VERSION};
use crate::program::Project;
use crate::schema::Schemas;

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

    let scenario = Scenario { mocks, withheld: verdict.redactor.spans().to_vec(), ..scenario };
    let inputs = Inputs { project, schemas, files, stacks, scenario: &scenario };
    if !scenario.mocks.is_empty() || !scenario.withheld.is_empty() {
        analysis = analysis::analyze(inputs);
    }
    if !scenario.mocks.is_empty() {
        let with_mocks = check::judge(inputs, &analysis, policy).diagnostics;
        verdict.diagnostics.retain(|each| !each.finding.rule.sees_mocks);
        verdict.diagnostics.extend(with_mocks.into_iter().filter(|each| each.finding.rule.sees_mocks));
    }
    diagnostics::sort(&mut verdict.diagnostics);

    let name = stack.map(|stack| &project.stacks[stack].name).or(scenario.stack_name.as_ref());
    let run = analysis.runs.iter().find(|run| run.template.component.is_none());
    let plan = |secrets| Plan {
        version: VERSION,
        stack: name.map(|name| name.to_string()),
        ..build::plan(project, run, &verdict.redactor, secrets)
    };
    DryRun {
        plan: plan(Secrets::Hidden),
        fingerprinted: if scenario.is_compared { plan(Secrets::Fingerprinted) } else { Plan::default() },
        unchecked: analysis.unchecked(),
        diagnostics: verdict.diagnostics,
    }
}
