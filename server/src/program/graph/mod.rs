//! Names, dependencies and the order of evaluation. No step recurses, since chains can be very long.

mod cycles;
mod names;

use super::{Body, Declaration, Literal, LoadProblem, Stack, Target, Template, TokenUse};
use crate::base::graph::groups_in_order;

/// Fills in everything about a template that depends on more than one declaration.
pub fn link(template: &mut Template, stacks: &[Stack], problems: &mut Vec<LoadProblem>) {
    template.declarations.sort_by_key(|declaration| declaration.key);
    names::assign(template, stacks, problems);
    find_default_providers(template);

    for index in 0..template.declarations.len() {
        let needs = direct_needs(template, index, stacks);
        template.declarations[index].dependencies = needs.declarations;
        template.declarations[index].varies = needs.reads_stack;
    }

    let edges: Vec<&[usize]> = template.declarations.iter().map(|each| &each.dependencies[..]).collect();
    for group in groups_in_order(&edges) {
        if let Some(cycle) = cycles::shortest_in(&group, &template.declarations) {
            let members = cycle.into_iter().map(|index| name_of(&template.declarations[index]));
            problems.push(LoadProblem::Cycle(members.collect()));
        }
        inherit_variation(&group, &mut template.declarations);
        template.order.extend(group);
    }
}

fn find_default_providers(template: &mut Template) {
    for (index, declaration) in template.declarations.iter().enumerate() {
        if let Some(resource) = declaration.resource()
            && resource.is_default_provider
            && let Some(package) = resource.provides()
        {
            template.default_providers.insert(package.into(), index);
        }
    }
}

/// What a declaration itself reads, leaving out what those things read in turn.
#[derive(Default)]
struct Needs {
    declarations: Vec<usize>,
    reads_stack: bool,
}

fn direct_needs(template: &Template, index: usize, stacks: &[Stack]) -> Needs {
    let declaration = &template.declarations[index];
    if declaration.is_shadowed {
        return Needs::default();
    }

    let is_config = declaration.config().is_some();
    let is_overridden = matches!(declaration.body, Body::Variable(_))
        && stacks.iter().any(|stack| stack.get(&declaration.name).is_some());
    let mut needs = Needs { declarations: Vec::new(), reads_stack: is_config || is_overridden };

    for reference in &declaration.references {
        match template.resolve(&reference.root.text) {
            // Config is evaluated before all else, so a default sees only other keys.
            Target::Declaration(other) if is_config && template.declarations[other].config().is_none() => {}
            Target::Declaration(other) if other == index && is_overridden => {}
            Target::Declaration(other) => needs.declarations.push(other),
            Target::Pulumi | Target::Outside(_) => needs.reads_stack = true,
        }
    }
    if let Some(provider) = provider_index(template, declaration) {
        needs.declarations.push(provider);
    }

    needs.declarations.sort_unstable();
    needs.declarations.dedup();
    needs
}

fn provider_index(template: &Template, declaration: &Declaration) -> Option<usize> {
    let token_use = TokenUse::of_resource(declaration.resource()?)?;
    let provider = template.provider_of(token_use)?;
    template.names.get(&provider.name).copied()
}

/// A whole group varies between stacks if one member does, or anything that a member depends on.
fn inherit_variation(group: &[usize], declarations: &mut [Declaration]) {
    let varies = group.iter().any(|&index| {
        let member = &declarations[index];
        member.varies || member.dependencies.iter().any(|&other| declarations[other].varies)
    });
    for &index in group {
        declarations[index].varies = varies;
    }
}

fn name_of(declaration: &Declaration) -> Literal {
    Literal { text: declaration.name.clone(), span: declaration.key }
}
