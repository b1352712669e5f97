//! Subnets in a network that another project of the repository makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use ipnet::IpNet;

use super::ResourceOutput;
use super::subnets::{Block, blocks_of};
use crate::analysis::{ExportedResource, Exports, Handle, Secrecy, Value, ValueKind};
use crate::base::wording;
use crate::knowledge::networks::NetworkType;
use crate::rules::{Context, Report, Resource};
use crate::schema::token;

/// `is_extended` if this project may give a network further blocks.
pub fn check(context: &Context, report: &mut Report, ty: &NetworkType, subnets: &[Resource], is_extended: bool) {
    let mut networks = HashMap::default();
    // An imported subnet may be on its way here from the other project.
    for subnet in subnets.iter().filter(|subnet| subnet.instance.option("import").is_none()) {
        let Some(link) = subnet.inputs.child(ty.subnet.network.input()) else { continue };
        let Some((export, output)) = link.value().export().zip(ResourceOutput::of(link.value())) else { continue };
        let stack = &export.origin().stack;
        if token::short(&output.resource.token) != ty.kind || stack.manifest == context.project.manifest {
            continue;
        }

        let network = networks
            .entry(Arc::as_ptr(output.resource))
            .or_insert_with(|| Network::of(stack, output.resource, ty, is_extended));
        for block in blocks_of(subnet.inputs, &ty.subnet) {
            network.judge(context, report, &block);
        }
    }
}

struct Network<'a> {
    stack: &'a Exports,
    handle: &'a Handle,
    /// Empty unless all of its blocks are known.
    space: Vec<IpNet>,
    /// The blocks of the subnets that its own stack makes, with their keys.
    taken: BTreeMap<IpNet, &'a str>,
}

impl<'a> Network<'a> {
    fn of(stack: &'a Exports, handle: &'a Arc<Handle>, ty: &NetworkType, is_extended: bool) -> Self {
        let mut network = Self { stack, handle, space: Vec::new(), taken: BTreeMap::new() };
        let mut is_extended = is_extended;
        for resource in &stack.resources {
            let kind = token::short(&resource.handle.token);
            is_extended |= ty.extensions.contains(&kind.as_str());

            let link = resource.inputs.get(ty.subnet.network.input()).and_then(ResourceOutput::of);
            if Arc::ptr_eq(&resource.handle, handle) {
                network.space = address_space(resource, ty);
            } else if kind == ty.subnet.kind && link.is_some_and(|link| Arc::ptr_eq(link.resource, handle)) {
                let blocks = select(&resource.inputs, ty.subnet.blocks).into_iter().filter_map(block);
                network.taken.extend(blocks.map(|block| (block, &*resource.handle.key)));
            }
        }
        if is_extended {
            network.space.clear();
        }
        network
    }

    fn judge(&self, context: &Context, report: &mut Report, subnet: &Block) {
        let (own, words, project) = (subnet.addresses, subnet.in_words(context), &self.stack.project);
        let is_comparable = self.space.iter().any(|block| block.max_prefix_len() == own.max_prefix_len());
        if is_comparable && !self.space.iter().any(|block| block.contains(&own)) {
            let within = wording::list(self.space.iter().map(ToString::to_string), "or");
            report
                .about_value(
                    subnet.sent,
                    format!("{words} is outside the network `{}` of `{project}`", self.handle.key),
                )
                .help(format!("choose a block within {within}"));
        } else if let Some((block, key)) = self.overlapping(own) {
            report
                .about_value(subnet.sent, format!("{words} overlaps `{block}` of `{key}` in `{project}`"))
                .help("give each subnet of a network addresses of its own");
        }
    }

    /// Two blocks overlap only if one holds the other.
    fn overlapping(&self, own: IpNet) -> Option<(IpNet, &'a str)> {
        for holder in std::iter::successors(Some(own.trunc()), IpNet::supernet) {
            if let Some(key) = self.taken.get(&holder) {
                return Some((holder, key));
            }
        }
        let (&next, key) = self.taken.range(own.trunc()..).next()?;
        if own.contains(&next) { Some((next, key)) } else { None }
    }
}

fn address_space(network: &ExportedResource, ty: &NetworkType) -> Vec<IpNet> {
    if network.is_imported || !select(&network.inputs, ty.pools).is_empty() {
        return Vec::new();
    }
    select(&network.inputs, ty.blocks).into_iter().map(block).collect::<Option<_>>().unwrap_or_default()
}

/// What stands at the paths, with a list taken for its items.
fn select<'a>(inputs: &'a Value, paths: &[&str]) -> Vec<&'a Value> {
    let found = paths.iter().filter_map(|path| path.split('.').try_fold(inputs, Value::get));
    let each = |value: &'a Value| match value.kind {
        ValueKind::List(_) if value.secrecy == Secrecy::Public && value.read_from().is_none() => value.items(),
        _ => std::slice::from_ref(value),
    };
    found.flat_map(each).collect()
}

fn block(value: &Value) -> Option<IpNet> {
    let text = value.string().filter(|_| value.secrecy == Secrecy::Public && value.read_from().is_none())?;
    Some(text.parse::<IpNet>().ok()?.trunc())
}
