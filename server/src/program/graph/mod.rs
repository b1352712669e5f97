//! Names, dependencies and the order of evaluation. No step recurses, since chains can be very long.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{Body, Declaration, Literal, LoadProblem, Stack, Target, Template, TokenUse};

pub fn link(template: &mut Template, stacks: &[Stack], problems: &mut Vec<LoadProblem>) {
    template.declarations.sort_by_key(|declaration| declaration.key);
    assign_names(template, stacks, problems);
    for index in 0..template.declarations.len() {
        let declaration = &template.declarations[index];
        if let Some(package) = declaration
            .resource()
            .filter(|resource| resource.is_default_provider)
            .and_then(|resource| resource.provides())
        {
            template.default_providers.insert(package.into(), index);
        }
    }
    for index in 0..template.declarations.len() {
        let (dependencies, varies) = direct_dependencies(template, index, stacks);
        let declaration = &mut template.declarations[index];
        (declaration.dependencies, declaration.varies) = (dependencies, varies);
    }
    for mut component in components(&template.declarations) {
        component.sort_unstable();
        let declarations = &mut template.declarations;
        if component.len() > 1 || declarations[component[0]].dependencies.contains(&component[0]) {
            let members =
                shortest_cycle(declarations, &component).into_iter().map(|index| name_of(&declarations[index]));
            problems.push(LoadProblem::Cycle(members.collect()));
        }
        let varies = |&index: &usize| declarations[index].varies;
        let any_varies =
            component.iter().any(|index| varies(index) || declarations[*index].dependencies.iter().any(varies));
        component.iter().for_each(|&index| declarations[index].varies = any_varies);
        template.order.extend(component);
    }
}

fn name_of(declaration: &Declaration) -> Literal {
    Literal { text: declaration.name.clone(), span: declaration.key }
}

fn assign_names(template: &mut Template, stacks: &[Stack], problems: &mut Vec<LoadProblem>) {
    let is_program = template.component.is_none();
    let declarations = &mut template.declarations;
    let mut named: Vec<usize> = (0..declarations.len()).filter(|&index| declarations[index].is_named()).collect();
    // What the CLI supplies comes first, and hides the rest.
    named.sort_by_key(|&index| declarations[index].config().map_or(2, |key| u8::from(!key.in_project)));
    for index in named {
        let declaration = &declarations[index];
        let in_stack = stacks.iter().find_map(|stack| stack.get(&declaration.name));
        if &*declaration.name == "pulumi" {
            problems.push(LoadProblem::DuplicateName { later: name_of(declaration), first: None });
            continue;
        }
        let Some(&holder) = template.names.get(&declaration.name) else {
            // The engine would take the key for the resource, and never create it.
            if let (Some(entry), Body::Resource(_)) = (in_stack, &declaration.body) {
                problems.push(LoadProblem::DuplicateName {
                    later: name_of(declaration),
                    first: Some((entry.key.span, "stack key")),
                });
            }
            template.names.insert(declaration.name.clone(), index);
            continue;
        };
        let holder = &declarations[holder];
        let is_supplied = holder
            .config()
            .is_some_and(|key| is_program && (key.in_project || !key.has_default() || in_stack.is_some()));
        let is_ignored = declaration.config().is_some() || (is_supplied && declaration.resource().is_none());
        if !is_ignored {
            let (first, later) =
                if holder.key < declaration.key { (holder, declaration) } else { (declaration, holder) };
            problems.push(LoadProblem::DuplicateName { later: name_of(later), first: Some((first.key, first.noun())) });
            // A resource wins, so that the paths read from it are not also wrong.
            if declaration.resource().is_some() {
                template.names.insert(declaration.name.clone(), index);
            }
        }
        declarations[index].is_shadowed = is_ignored;
    }
}

/// What a declaration refers to, and whether it reads anything of a stack's itself.
fn direct_dependencies(template: &Template, index: usize, stacks: &[Stack]) -> (Vec<usize>, bool) {
    let declaration = &template.declarations[index];
    if declaration.is_shadowed {
        return (Vec::new(), false);
    }
    let is_overridden = matches!(declaration.body, Body::Variable(_))
        && stacks.iter().any(|stack| stack.get(&declaration.name).is_some());
    let mut varies = is_overridden || declaration.config().is_some();
    let mut dependencies = Vec::new();
    for reference in &declaration.references {
        match template.resolve(&reference.root.text) {
            // Config is evaluated before all else, so a default sees only other keys.
            Target::Declaration(other)
                if declaration.config().is_some() && template.declarations[other].config().is_none() => {}
            Target::Declaration(other) if other == index && is_overridden => {}
            Target::Declaration(other) => dependencies.push(other),
            Target::Pulumi | Target::Outside(_) => varies = true,
        }
    }
    let provider = declaration.resource().and_then(TokenUse::of_resource).and_then(|node| template.provider_of(node));
    dependencies.extend(provider.and_then(|provider| template.names.get(&provider.name)));
    dependencies.sort_unstable();
    dependencies.dedup();
    (dependencies, varies)
}

/// Tarjan's strongly connected components, each after those that it depends on.
fn components(declarations: &[Declaration]) -> Vec<Vec<usize>> {
    const DONE: usize = usize::MAX;
    let mut lowest: Vec<Option<usize>> = vec![None; declarations.len()];
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for start in 0..declarations.len() {
        // Each frame is a node, its place in `open`, and its next edge.
        let mut frames = Vec::new();
        let mut entering = Some(start).filter(|&start| lowest[start].is_none());
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = Some(open.len());
                frames.push((node, open.len(), 0));
                open.push(node);
            }
            let Some((node, place, edge)) = frames.last_mut() else { break };
            match declarations[*node].dependencies.get(*edge) {
                Some(&next) if lowest[next].is_none() => entering = Some(next),
                Some(&next) => (lowest[*node], *edge) = (lowest[*node].min(lowest[next]), *edge + 1),
                None => {
                    if lowest[*node] == Some(*place) {
                        let component = open.split_off(*place);
                        component.iter().for_each(|&member| lowest[member] = Some(DONE));
                        found.push(component);
                    }
                    frames.pop();
                }
            }
        }
    }
    found
}

fn shortest_cycle(declarations: &[Declaration], component: &[usize]) -> Vec<usize> {
    let (first, members): (_, HashSet<_>) = (component[0], component.iter().collect());
    let mut came_from = HashMap::default();
    let mut queue = VecDeque::from([first]);
    while let Some(node) = queue.pop_front().filter(|_| !came_from.contains_key(&first)) {
        for next in declarations[node].dependencies.iter().filter(|next| members.contains(next)) {
            came_from.entry(*next).or_insert_with(|| {
                queue.push_back(*next);
                node
            });
        }
    }
    let back = std::iter::successors(came_from.get(&first), |node| came_from.get(*node).filter(|_| **node != first));
    let mut cycle: Vec<usize> = back.copied().collect();
    cycle.reverse();
    cycle
}
