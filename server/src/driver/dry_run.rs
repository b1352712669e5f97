//! A project evaluated for one stack.

use crate::analysis::{Inputs, Purpose, Scenario};
use crate::diagnostics::masking::{self, KnownSecrets};
use crate::diagnostics::{self, Diagnostic, Policy};
use crate::driver::check::{self, Verdict};
use crate::plan::diff::Side;
use crate::plan::{Plan, VERSION, build};

pub struct DryRun {
    pub plan: Plan,
    /// What a comparison needs. It is empty if the plan is only shown.
    pub side: Side,
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: usize,
    pub secrets: KnownSecrets,
}

/// Evaluates a project for one stack, or for none. `known` is what a version that is shown beside it treats as secret.
pub fn dry_run(inputs: Inputs, policy: &Policy, known: &KnownSecrets) -> DryRun {
    let Inputs { project, scenario, .. } = inputs;
    let (analysis, redactor) = masking::analyze(inputs, known);
    let Verdict { mut diagnostics, redactor, .. } = check::judge(inputs, &analysis, redactor, policy);
    if !scenario.mocks.is_empty() {
        diagnostics.retain(|each| each.finding.rule.sees_mocks);
        diagnostics.extend(without_mocks(inputs, policy, redactor.known()));
    }
    diagnostics::sort(&mut diagnostics);

    let stack = inputs.stacks.first().map(|&stack| &project.stacks[stack].name).or(scenario.stack_name.as_ref());
    let stack = stack.map(|name| name.to_string());
    let run = analysis.program_run();
    let mut plan = Plan { version: VERSION, stack, ..build::plan(project, run, &redactor) };

    let mut side = Side::default();
    if scenario.purpose != Purpose::Shown {
        side = Side::of_program(inputs, run, &redactor, &plan);
        side.complete(&mut plan);
    }
    DryRun {
        plan,
        side,
        unchecked: analysis.unchecked(),
        secrets: redactor.known().and_those_referred_to(&analysis),
        diagnostics,
    }
}

/// Only what a comparison needs of a dry run. No rule runs.
pub fn side(inputs: Inputs, known: &KnownSecrets) -> Side {
    let (analysis, redactor) = masking::analyze(inputs, known);
    let run = analysis.program_run();
    Side::of_program(inputs, run, &redactor, &build::plan(inputs.project, run, &redactor))
}

/// Made-up answers must not decide what is wrong with the program, so most rules judge it without them.
fn without_mocks(inputs: Inputs, policy: &Policy, known: &KnownSecrets) -> Vec<Diagnostic> {
    let Scenario { stack_name, config, .. } = inputs.scenario;
    let scenario = Scenario { stack_name: stack_name.clone(), config: config.clone(), ..Scenario::default() };
    let inputs = Inputs { scenario: &scenario, ..inputs };

    let (analysis, redactor) = masking::analyze(inputs, known);
    let mut diagnostics = check::judge(inputs, &analysis, redactor, policy).diagnostics;
    diagnostics.retain(|each| !each.finding.rule.sees_mocks);
    diagnostics
}
