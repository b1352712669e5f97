//! Which declaration each name refers to, when several claim it.

use super::name_of;
use crate::program::{Body, Declaration, LoadProblem, Stack, Template};

pub fn assign(template: &mut Template, stacks: &[Stack], problems: &mut Vec<LoadProblem>) {
    for index in in_order_of_precedence(&template.declarations) {
        let declaration = &template.declarations[index];
        if &*declaration.name == "pulumi" {
            problems.push(LoadProblem::DuplicateName { later: name_of(declaration), first: None });
            continue;
        }

        let Some(&holder) = template.names.get(&declaration.name) else {
            check_against_stack_keys(declaration, stacks, problems);
            template.names.insert(declaration.name.clone(), index);
            continue;
        };

        let holder = &template.declarations[holder];
        if is_hidden_by(declaration, holder, template, stacks) {
            template.declarations[index].is_shadowed = true;
            continue;
        }

        problems.push(duplicate(holder, declaration));
        // A resource wins, so that the paths read from it are not also wrong.
        if declaration.resource().is_some() {
            template.names.insert(declaration.name.clone(), index);
        }
    }
}

/// What the CLI supplies comes first, and hides the rest.
fn in_order_of_precedence(declarations: &[Declaration]) -> Vec<usize> {
    let mut named: Vec<usize> = (0..declarations.len()).filter(|&index| declarations[index].is_named()).collect();
    named.sort_by_key(|&index| match &declarations[index].body {
        Body::Config(key) if key.in_project => 0,
        Body::Config(_) => 1,
        _ => 2,
    });
    named
}

/// The engine would take a stack's key for the resource of that name, and never create it.
fn check_against_stack_keys(declaration: &Declaration, stacks: &[Stack], problems: &mut Vec<LoadProblem>) {
    if declaration.resource().is_some()
        && let Some(entry) = stacks.iter().find_map(|stack| stack.get(&declaration.name))
    {
        let first = Some((entry.key.span, "stack key"));
        problems.push(LoadProblem::DuplicateName { later: name_of(declaration), first });
    }
}

/// Whether the engine passes over `declaration` without complaint, since `holder` has its name.
fn is_hidden_by(declaration: &Declaration, holder: &Declaration, template: &Template, stacks: &[Stack]) -> bool {
    if declaration.config().is_some() {
        return true;
    }
    if declaration.resource().is_some() || template.component.is_some() {
        return false;
    }

    // A variable gives way only to a key whose value comes from the CLI.
    let Some(key) = holder.config() else { return false };
    key.in_project || !key.has_default() || stacks.iter().any(|stack| stack.get(&declaration.name).is_some())
}

fn duplicate(one: &Declaration, other: &Declaration) -> LoadProblem {
    let (first, later) = if one.key < other.key { (one, other) } else { (other, one) };
    LoadProblem::DuplicateName { later: name_of(later), first: Some((first.key, first.noun())) }
}
