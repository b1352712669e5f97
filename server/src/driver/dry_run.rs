//! A project evaluated for one stack.

use crate::analysis::{self, Inputs, Scenario};
use crate::diagnostics::{Diagnostic, Policy};
use crate::driver::check;
use crate::files::Files;
use crate::plan::{Plan, VERSION, build};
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
    let (has_mocks, withheld) = (!mocks.is_empty(), verdict.redactor.spans().to_vec());
    let scenario = Scenario { mocks, withheld, ..scenario };
    let inputs = Inputs { project, schemas, files, stacks, scenario: &scenario };
    if has_mocks || !scenario.withheld.is_empty() {
        analysis = analysis::analyze(inputs);
    }
    if has_mocks {
        let needs_mocks = |each: &Diagnostic| each.finding.rule.sees_mocks;
        verdict.diagnostics.retain(|each| !needs_mocks(each));
        verdict.diagnostics.extend(check::judge(inputs, &analysis, policy).diagnostics.into_iter().filter(needs_mocks));
    }
    crate::diagnostics::sort(&mut verdict.diagnostics);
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
