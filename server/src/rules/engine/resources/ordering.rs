//! Reads that the runtime makes too early, since its sorter does not see them.

use std::sync::Arc;

use serde_json::json;

use crate::diagnostics::{Finding, Fix, Safety};
use crate::program::{Body, Declaration, Expr, ExprKind, LoadProblem, Reference, Resource, Target, Template, TokenUse};
use crate::rules::engine::sorter;
use crate::rules::{Context, Report};
use crate::schema::request::package_of;
use crate::syntax::edit::{self, Effect};

pub fn check(context: &Context, report: &mut Report, template: &Template) {
    let is_cycle = |problem: &LoadProblem| matches!(problem, LoadProblem::Cycle(members) if members.iter().any(|member| member.span.file == template.file));
    if context.project.problems.iter().any(is_cycle) {
        return;
    }

    let turns = turns(context, template);
    for (index, declaration) in template.declarations.iter().enumerate() {
        let is_later = |other: usize| turns[other] > turns[index];
        match &declaration.body {
            Body::Resource(resource) => check_resource(context, report, template, declaration, resource, &is_later),
            Body::Variable(_) if turns[index] != FIRST => check_invoke(report, template, declaration, &is_later),
            _ => {}
        }
    }
}

fn check_resource(
    context: &Context,
    report: &mut Report,
    template: &Template,
    declaration: &Declaration,
    resource: &Resource,
    is_later: &dyn Fn(usize) -> bool,
) {
    let options = resource.options.0.iter().map(|(option, _, expr)| (option.name, expr));
    let state = resource.get_state.iter().filter(|_| resource.get_id.is_some()).map(|state| ("state", state));

    for (field, expr) in options.chain(state) {
        for reference in references_in(declaration, expr) {
            let Target::Declaration(index) = template.resolve(&reference.root.text) else { continue };
            if !is_later(index) {
                continue;
            }

            let read = &template.declarations[index];
            let message = format!("pulumi-yaml 1.38 evaluates `{field}` before the {} `{}`", read.noun(), read.name);
            let finding = report.add(reference.span, message).related(read.key, "this comes too late");
            match &read.body {
                Body::Variable(value) => advise_on_variable(context, finding, reference, value),
                _ => advise_on_resource(context, finding, resource, read),
            }
        }
    }
}

fn advise_on_variable(context: &Context, finding: &mut Finding, reference: &Reference, value: &Expr) {
    finding.help("write its value here, or make it a config key; a variable that `properties` reads comes in time too");

    let is_plain = matches!(value.kind, ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_));
    let text = context.text(value.span);
    let is_word = text.chars().all(|found| found.is_ascii_alphanumeric() || found == '.');
    let place = context.source(reference.span).scalar_at(reference.span);
    if let Some(place) = place.filter(|_| is_plain && is_word && reference.is_whole && reference.path.is_empty()) {
        let edit = edit::Edit::new(place.span, text);
        finding.fix(Fix::new("Write the variable's value here", Safety::Unsafe, vec![edit]));
    }
}

fn advise_on_resource(context: &Context, finding: &mut Finding, resource: &Resource, read: &Declaration) {
    finding.help(format!("move `{}` above this resource, or list it in `dependsOn`", read.name));
    finding.fix(add_dependency(context, resource, read));
}

fn add_dependency(context: &Context, resource: &Resource, on: &Declaration) -> Option<Fix> {
    let &(_, first_key, _) = resource.options.0.first()?;
    if resource.options.get("dependsOn").is_some() || on.name.contains(['.', '[', '}']) {
        return None;
    }

    let source = context.source(first_key);
    let options = source.steps_to(first_key).iter().rev().nth(1)?.node();
    let fields = json!({"dependsOn": [format!("${{{}}}", on.name)]});
    let edit = edit::add_fields(source, None, options, &fields)?;
    let effect = Effect::Add { mapping: options.span, fields };
    Some(Fix::new("Add `dependsOn`", Safety::Unsafe, vec![edit]).with_effect(effect))
}

/// An invoke is given the default provider only after the order has been settled.
fn check_invoke(report: &mut Report, template: &Template, variable: &Declaration, is_later: &dyn Fn(usize) -> bool) {
    for invoke in variable.invokes.iter().filter(|invoke| invoke.options.get("provider").is_none()) {
        let Some(provider) = template.provider_of(TokenUse::of_invoke(invoke)) else { continue };
        if !template.names.get(&provider.name).is_some_and(|&index| is_later(index)) {
            continue;
        }

        let name = &provider.name;
        report
            .add(invoke.key, format!("pulumi-yaml 1.38 makes this call before its default provider `{name}`"))
            .related(provider.key, "this comes too late")
            .help(format!(
                "write `{name}` first in `resources`; if it needs the call itself, give the call another provider"
            ));
    }
}

/// The turn of config, and of what is never evaluated.
const FIRST: usize = 0;

/// Each declaration's turn. The runtime takes resources as they are written, each after what it is seen to need.
fn turns(context: &Context, template: &Template) -> Vec<usize> {
    let declarations = &template.declarations;
    let mut turns = vec![usize::MAX; declarations.len()];
    let mut is_visited = vec![false; declarations.len()];
    for (index, declaration) in declarations.iter().enumerate() {
        let mut stacks = context.project.stacks_of(template).iter();
        if declaration.config().is_some()
            || declaration.is_shadowed
            || stacks.any(|stack| stack.get(&declaration.name).is_some())
        {
            turns[index] = FIRST;
            is_visited[index] = true;
        }
    }

    let mut starts: Vec<usize> = (0..declarations.len()).collect();
    starts.sort_by_key(|&index| match declarations[index].body {
        Body::Setting(_) => 0,
        Body::Resource(_) => 1,
        Body::Variable(_) | Body::Config(_) => 2,
        Body::Output(_) => 3,
    });

    let mut pending: Vec<Task> = starts.into_iter().rev().map(Task::Visit).collect();
    let mut turn = FIRST;
    while let Some(task) = pending.pop() {
        match task {
            Task::Visit(index) if is_visited[index] => {}
            Task::Visit(index) => {
                is_visited[index] = true;
                pending.push(Task::Evaluate(index));
                pending.extend(seen_needs(template, &declarations[index]).into_iter().rev().map(Task::Visit));
            }
            Task::Evaluate(index) => {
                turn += 1;
                turns[index] = turn;
            }
        }
    }
    turns
}

enum Task {
    Visit(usize),
    Evaluate(usize),
}

/// What the sorter takes a declaration to need, in the order in which it visits them.
fn seen_needs(template: &Template, declaration: &Declaration) -> Vec<usize> {
    let index_of = |reference: &Arc<Reference>| match template.resolve(&reference.root.text) {
        Target::Declaration(index) => Some(index),
        Target::Pulumi | Target::Outside(_) => None,
    };
    let Some(resource) = declaration.resource() else {
        return declaration.references.iter().filter_map(index_of).collect();
    };

    let references = sorter::seen_parts(resource).flat_map(|expr| references_in(declaration, expr));
    let mut needs: Vec<usize> = references.filter_map(index_of).collect();

    if let Some(token) = resource.token.as_ref().filter(|_| resource.options.get("provider").is_none())
        && let Some(&provider) = template.default_providers.get(package_of(&token.text))
        && resource.provides().is_none()
    {
        needs.push(provider);
    }
    needs
}

fn references_in<'a>(declaration: &'a Declaration, expr: &'a Expr) -> impl Iterator<Item = &'a Arc<Reference>> {
    declaration.references.iter().filter(|reference| expr.span.contains(reference.span))
}
