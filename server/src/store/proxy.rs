//! The proxy that the environment names. ureq's own reading connects directly when it cannot use one.

use ureq::{Proxy, ProxyProtocol};

use super::environment::variable;

/// The first that is set counts.
const VARIABLES: [&str; 6] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy"];

/// The address is not shown, since it may hold credentials.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{0} is not the address of an HTTP or HTTPS proxy")]
pub struct ProxyError(&'static str);

pub fn from_environment() -> Result<Option<Proxy>, ProxyError> {
    for name in VARIABLES {
        if let Some(address) = variable(name) {
            return parse(&address).map(Some).ok_or(ProxyError(name));
        }
    }
    Ok(None)
}

fn parse(address: &str) -> Option<Proxy> {
    let parsed = Proxy::new(address).ok()?;
    if !matches!(parsed.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) {
        return None;
    }

    // Only the builder takes the hosts to leave out.
    let mut builder = Proxy::builder(parsed.protocol()).host(parsed.host()).port(parsed.port());
    if let Some(username) = parsed.username() {
        builder = builder.username(username);
    }
    if let Some(password) = parsed.password() {
        builder = builder.password(password);
    }

    let left_out = variable("NO_PROXY").or_else(|| variable("no_proxy")).unwrap_or_default();
    for host in left_out.split(',').map(str::trim).filter(|host| !host.is_empty()) {
        builder = builder.no_proxy(host);
    }
    builder.build().ok()
}
