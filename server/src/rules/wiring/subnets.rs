//! Subnets that lie outside their network, or in each other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ipnet::IpNet;

use super::{ResourceOutput, shared_networks};
use crate::analysis::Handle;
use crate::base::wording;
use crate::knowledge::networks::{Link, NETWORK_TYPES, NetworkType, SubnetType};
use crate::program::Template;
use crate::rules::{Context, Presence, Report, Resource, Sent};
use crate::schema::token;

pub fn check(context: &Context, report: &mut Report) {
    let mut by_kind = HashMap::<&str, Vec<Resource>>::default();
    for resource in context.resources() {
        by_kind.entry(resource.kind()).or_default().push(resource);
    }
    let of_kind = |kind: &str| by_kind.get(kind).map_or(&[][..], Vec::as_slice);

    for ty in &NETWORK_TYPES {
        let is_extended = ty.extensions.iter().any(|kind| by_kind.contains_key(kind));
        let mut spaces = HashMap::default();
        for network in of_kind(ty.kind) {
            let space = if is_extended { Vec::new() } else { address_space(network, ty) };
            let inline = ty.inline_subnets.iter().flat_map(|path| network.inputs.select(path)).flat_map(Sent::each);
            // Azure's programs often repeat these as resources, so the two sorts are not compared.
            check_network(context, report, &space, inline.flat_map(|subnet| blocks_of(subnet, &ty.subnet)).collect());
            spaces.insert(NetworkKey::Resource(Arc::as_ptr(&network.instance.handle)), space);
        }

        shared_networks::check(context, report, ty, of_kind(ty.subnet.kind), is_extended);

        let mut members = BTreeMap::<NetworkKey, Vec<Block>>::new();
        for subnet in of_kind(ty.subnet.kind) {
            if let Some(key) = network_of(context, subnet, ty) {
                members.entry(key).or_default().extend(blocks_of(subnet.inputs, &ty.subnet));
            }
        }
        for (key, blocks) in members {
            check_network(context, report, spaces.get(&key).map_or(&[], Vec::as_slice), blocks);
        }
    }
}

/// A known CIDR block, and where it is given.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub addresses: IpNet,
    pub sent: Sent<'a>,
}

/// What the subnets of one network have in common.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum NetworkKey {
    Resource(*const Handle),
    /// The same id, or the same reference to one, in one use of a template.
    Written {
        template: *const Template,
        user: Option<*const Handle>,
        text: String,
    },
}

impl<'a> Block<'a> {
    fn of(sent: Sent<'a>) -> Option<Self> {
        Some(Self { addresses: sent.text()?.parse::<IpNet>().ok()?.trunc(), sent })
    }

    pub fn in_words(&self, context: &Context) -> String {
        context.quote(self.sent.value()).map_or("this block".into(), |text| format!("`{text}`"))
    }
}

/// All of a network's blocks, or none if some are not known.
fn address_space<'a>(network: &Resource<'a>, ty: &NetworkType) -> Vec<Block<'a>> {
    let has_pool = ty.pools.iter().any(|path| !matches!(network.inputs.presence(path), Presence::Unset));
    let is_imported = network.instance.option("import").is_some();
    if has_pool || is_imported {
        return Vec::new();
    }
    let given = ty.blocks.iter().flat_map(|path| network.inputs.select(path)).flat_map(Sent::each);
    given.map(Block::of).collect::<Option<_>>().unwrap_or_default()
}

pub fn blocks_of<'a>(subnet: Sent<'a>, ty: &SubnetType) -> Vec<Block<'a>> {
    let mut given = ty.blocks.iter().map(|path| subnet.select(path)).find(|set| !set.is_empty()).unwrap_or_default();
    if let Some(path) = ty.secondary_blocks {
        given.extend(subnet.select(path));
    }
    given.into_iter().flat_map(Sent::each).filter_map(Block::of).collect()
}

fn network_of(context: &Context, subnet: &Resource, ty: &NetworkType) -> Option<NetworkKey> {
    let link = subnet.inputs.child(ty.subnet.network.input())?;
    if let Some(output) = ResourceOutput::of(link.value())
        && token::short(&output.resource.token) == ty.kind
        && link.value().export().is_none()
    {
        return Some(NetworkKey::Resource(Arc::as_ptr(output.resource)));
    }
    if matches!(ty.subnet.network, Link::Name(_)) || link.part.is_carried {
        return None;
    }

    let Sent { outcome, part, .. } = link;
    let text = context.unquoted(part.site).to_owned();
    Some(NetworkKey::Written { template: outcome.template, user: outcome.user.map(Arc::as_ptr), text })
}

fn check_network(context: &Context, report: &mut Report, space: &[Block], subnets: Vec<Block>) {
    let mut inside = Vec::new();
    for subnet in subnets {
        if is_outside(&subnet, space) {
            tell_outside(context, report, &subnet, space);
        } else {
            inside.push(subnet);
        }
    }
    // A block comes right before those that it holds. Equal ones stay in the order of the source.
    inside.sort_by_key(|block| block.addresses);

    let mut stacks: BTreeSet<Option<usize>> = inside.iter().map(|block| block.sent.outcome.stack).collect();
    if stacks.len() > 1 {
        stacks.remove(&None);
    }
    let mut told = HashSet::default();
    for stack in stacks {
        let holds = |block: &&Block| block.sent.outcome.stack.is_none_or(|own| Some(own) == stack);
        for Overlap { blamed, other } in overlaps(&inside.iter().filter(holds).copied().collect::<Vec<_>>()) {
            if told.insert([blamed, other].map(|block| std::ptr::from_ref(block.sent.part))) {
                tell_overlap(context, report, &blamed, &other);
            }
        }
    }
}

/// A network may be given its IPv6 blocks by the cloud, so only blocks of one family are compared.
fn is_outside(subnet: &Block, space: &[Block]) -> bool {
    let family = subnet.addresses.max_prefix_len();
    space.iter().any(|block| block.addresses.max_prefix_len() == family)
        && !space.iter().any(|block| block.addresses.contains(&subnet.addresses))
}

struct Overlap<'a> {
    blamed: Block<'a>,
    other: Block<'a>,
}

fn overlaps<'a>(mut sorted: &[Block<'a>]) -> Vec<Overlap<'a>> {
    let mut found = Vec::new();
    while let Some((&outer, rest)) = sorted.split_first() {
        let count = rest.iter().take_while(|block| outer.addresses.contains(&block.addresses)).count();
        let held = &rest[..count];
        sorted = &rest[count..];

        // One block that is too wide is one mistake, however many it holds.
        if count > 1 && held[0].addresses != held[count - 1].addresses {
            let blamed = if held[0].addresses == outer.addresses { held[0] } else { outer };
            found.push(Overlap { blamed, other: held[count - 1] });
            continue;
        }
        for &inner in held {
            let is_later = inner.sent.part.site >= outer.sent.part.site;
            let (blamed, other) = if is_later { (inner, outer) } else { (outer, inner) };
            found.push(Overlap { blamed, other });
        }
    }
    found
}

fn tell_outside(context: &Context, report: &mut Report, subnet: &Block, space: &[Block]) {
    let network = &space[0].sent;
    let name = &network.outcome.declaration.name;
    let shown: Option<Vec<String>> = space.iter().map(|block| context.quote(block.sent.value())).collect();
    let within = shown.map_or("the network's".into(), |blocks| wording::list(blocks, "or"));

    report
        .about_value(subnet.sent, format!("{} is outside the network `{name}`", subnet.in_words(context)))
        .related(network.part.site, "the network's addresses")
        .help(format!("choose a block within {within}"))
        .caused_by(network.value());
}

fn tell_overlap(context: &Context, report: &mut Report, blamed: &Block, other: &Block) {
    let name = &other.sent.outcome.declaration.name;
    let theirs = context.quote(other.sent.value()).map_or("a block".into(), |text| format!("`{text}`"));

    report
        .about_value(blamed.sent, format!("{} overlaps {theirs} of `{name}`", blamed.in_words(context)))
        .in_stack(other.sent.outcome.stack)
        .related(other.sent.part.site, "the other block")
        .help("give each subnet of a network addresses of its own")
        .caused_by(other.sent.value());
}
