//! Arithmetic on CIDR blocks.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::Value as Json;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments};

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let network: Ipv4Net = arguments.text("input")?.parse().map_err(|_| NotComputed)?;
    let (base, free_bits) = (i64::from(u32::from(network.network())), 32 - i64::from(network.prefix_len()));
    let address = |offset: i64| Ipv4Addr::from((base + offset) as u32);
    Ok(Json::String(match name {
        "cidrnetmask" => network.netmask().to_string(),
        "cidrhost" => match arguments.integer("host")? {
            host if (0..1 << free_bits).contains(&host) => address(host).to_string(),
            host if host < 0 => return Err(NotComputed),
            _ => return Err(Fails("the network has no such host")),
        },
        "cidrsubnet" => match (arguments.integer("newbits")?, arguments.integer("netnum")?) {
            (bits, number) if (0..=free_bits).contains(&bits) && (0..1 << bits).contains(&number) => {
                format!("{}/{}", address(number << (free_bits - bits)), 32 - free_bits + bits)
            }
            _ => return Err(Fails("the network has no such subnet")),
        },
        _ => return Err(NotComputed),
    }))
}
