//! Arithmetic on CIDR blocks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;
use serde_json::Value as Json;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments};

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let network = || parse(arguments.text("input")?);
    Ok(match name {
        "cidrnetmask" => match network()? {
            IpNet::V4(network) => network.netmask().to_string().into(),
            IpNet::V6(_) => return Err(Fails("an IPv6 network has no netmask")),
        },
        "cidrhost" => host(network()?, arguments.integer("host")?)?.to_string().into(),
        "cidrsubnet" => subnet(network()?, arguments.integer("newbits")?, arguments.integer("netnum")?)?.into(),
        "cidrsubnets" => subnets(network()?, &arguments.numbers("newbits")?)?,
        _ => return Err(NotComputed),
    })
}

/// As Go reads it: `ipnet` would take zeros before an address's numbers.
fn parse(text: &str) -> Answer<IpNet> {
    let (address, length) = text.split_once('/').ok_or(Fails("its input has no prefix length, such as `/16`"))?;
    let (Ok(address), Ok(prefix)) = (address.parse::<IpAddr>(), length.parse()) else {
        return Err(Fails("its input is not a CIDR block"));
    };
    // Go treats an IPv4 address inside an IPv6 one now as this, now as that.
    if address.to_canonical() != address {
        return Err(NotComputed);
    }

    match IpNet::new(address, prefix) {
        Ok(network) if !length.starts_with('+') => Ok(network),
        _ => Err(Fails("its input is not a CIDR block")),
    }
}

/// A negative number counts from the end.
fn host(network: IpNet, number: i64) -> Answer<IpAddr> {
    let last = last_offset(free_bits(network));
    let distance = if number < 0 { -(number + 1) } else { number } as u128;
    if distance > last {
        return Err(Fails("the network has no such host"));
    }
    Ok(address(network, if number < 0 { last - distance } else { distance }))
}

fn subnet(network: IpNet, new_bits: i64, number: i64) -> Answer<String> {
    if new_bits > i64::from(free_bits(network)) {
        return Err(Fails("`newbits` makes the prefix longer than an address"));
    }
    // The provider lets these through, and answers with whatever its arithmetic gives.
    let (Ok(new_bits), Ok(number)) = (u8::try_from(new_bits), u128::try_from(number)) else {
        return Err(NotComputed);
    };
    if number > last_offset(new_bits) {
        return Err(Fails("the network has no such subnet"));
    }

    let offset = number.unbounded_shl((free_bits(network) - new_bits).into());
    Ok(block(network, offset, new_bits))
}

/// Consecutive subnets, each at the next multiple of its own size.
fn subnets(network: IpNet, new_bits: &[f64]) -> Answer {
    let mut blocks = Vec::new();
    let mut first_free = Some(0u128);
    for &new_bits in new_bits {
        let new_bits = new_bits as u8;
        if !(1..=32).contains(&new_bits) {
            return Err(Fails("each of `newbits` must be from 1 to 32"));
        }
        if new_bits > free_bits(network) {
            return Err(Fails("`newbits` makes the prefix longer than an address"));
        }
        if network.network().is_unspecified() {
            return Err(Fails("it cannot divide a network that starts at the address zero"));
        }

        let size = 1 << (free_bits(network) - new_bits);
        let offset = match first_free.and_then(|free| free.checked_next_multiple_of(size)) {
            Some(offset) if offset <= last_offset(free_bits(network)) => offset,
            _ => return Err(Fails("the network has no room for all these subnets")),
        };
        blocks.push(block(network, offset, new_bits));
        first_free = offset.checked_add(size);
    }
    Ok(Json::from(blocks))
}

fn free_bits(network: IpNet) -> u8 {
    network.max_prefix_len() - network.prefix_len()
}

fn last_offset(bits: u8) -> u128 {
    !u128::MAX.unbounded_shl(bits.into())
}

fn block(network: IpNet, offset: u128, new_bits: u8) -> String {
    format!("{}/{}", address(network, offset), network.prefix_len() + new_bits)
}

fn address(network: IpNet, offset: u128) -> IpAddr {
    match network.network() {
        IpAddr::V4(first) => Ipv4Addr::from(first.to_bits() | offset as u32).into(),
        IpAddr::V6(first) => Ipv6Addr::from(first.to_bits() | offset).into(),
    }
}
