//! Resources that would have one URN.

use foldhash::HashMap;

use crate::analysis::{Lineage, Run};
use crate::base::Span;
use crate::program::Declaration;
use crate::rules::{Context, Report};
use crate::schema::request::package_of;
use crate::schema::token;

pub fn check(context: &Context, report: &mut Report) {
    for run in &context.analysis.runs {
        // Keys differ, so only a `name` or the name of the engine's own providers can make two alike.
        let may_clash = |declaration: &Declaration| {
            declaration.resource().is_some_and(|resource| resource.name.is_some() || &*declaration.name == DEFAULT)
        };
        if run.template.declarations.iter().any(may_clash) {
            check_run(report, run);
        }
    }
}

/// The name of the provider that the engine makes for a package with no version.
const DEFAULT: &str = "default";

fn check_run(report: &mut Report, run: &Run) {
    let lineages = run.lineages();
    let mut own: Vec<&Lineage> = lineages.iter().filter(|lineage| lineage.outermost_user.is_none()).collect();
    own.sort_by_key(|lineage| lineage.declaration.key);

    let mut holders = HashMap::<(usize, &str), &Declaration>::default();
    for lineage in own {
        let Some(chain) = lineage.chain else { continue };
        let handle = &lineage.instance.handle;
        let first = *holders.entry((chain, &handle.name)).or_insert(lineage.declaration);

        if first.name != lineage.declaration.name {
            let message = format!("`{}` is already the name of a `{}`", handle.name, token::short(&handle.token));
            report
                .add(name_span(lineage.declaration), message)
                .in_stack(run.stack)
                .related(name_span(first), "it is taken here")
                .help("resources of one type need different names, unless their parents differ in type");
        } else if let Some(user) = user_of_namesake(run, lineage, &lineages) {
            report
                .add(name_span(first), format!("`{DEFAULT}` is the name of the provider that the engine makes itself"))
                .in_stack(run.stack)
                .related(user.key, "it makes one for this resource")
                .help("add `defaultProvider: true` if this provider is to serve all, or rename it");
        }
    }
}

fn name_span(declaration: &Declaration) -> Span {
    declaration.resource().and_then(|resource| resource.name.as_ref()).map_or(declaration.key, |name| name.span)
}

/// A resource for which the engine makes a default provider with this provider's URN.
fn user_of_namesake<'a>(run: &Run, provider: &Lineage, lineages: &[Lineage<'a>]) -> Option<&'a Declaration> {
    let package = provider.declaration.resource()?.provides()?;
    if &*provider.instance.handle.name != DEFAULT || provider.instance.parent.is_some() {
        return None;
    }

    // With a version, that becomes a part of the default provider's name.
    let mut uses = run.template.token_uses().filter(|node| package_of(&node.token.text) == package);
    if uses.any(|node| run.template.package_for(node).request.version.is_some()) {
        return None;
    }

    let is_left_to_default = |lineage: &&Lineage| {
        let is_of_package = package_of(&lineage.instance.handle.token) == package;
        let is_provider = lineage.declaration.resource().is_some_and(|resource| resource.provides().is_some());
        is_of_package && !is_provider && lineage.outermost_user.is_none() && lineage.lacks_provider_for(package)
    };
    Some(lineages.iter().find(is_left_to_default)?.declaration)
}
