//! The fallbacks, which the binary turns off once its registry is moved to loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use super::*;
use crate::schema::request::Origin;

const SCHEMA: &str = r#"{"name":"gadgets","provider":{}}"#;
const LIST: &str = "/api/registry/packages";
const SITE: &str = "/registry/packages/gadgets/schema.json";
const RELEASE: &str = "/pulumi/pulumi-gadgets/v1.2.3/schema.yaml";
const OUTAGE: Route = Route { path: LIST, status: 503, body: "" };

#[derive(Clone, Copy)]
struct Route {
    path: &'static str,
    status: u16,
    body: &'static str,
}

fn serving(path: &'static str, body: &'static str) -> Route {
    Route { path, status: 200, body }
}

/// From a registry whose API and fallbacks are all one loopback server.
fn fetch(request: &PackageRequest, routes: &[Route]) -> Result<Content, RegistryError> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let routes = routes.to_vec();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            respond(stream, &routes);
        }
    });

    let mut backends = Backends::default();
    backends.moved_api = Some(address.clone());
    let mut registry = Registry::new(backends, Http::new(Duration::from_secs(10), Ok(None), None));
    assert!(registry.fallbacks.is_none());

    registry.fallbacks = Some(FallbackHosts { site: address.clone(), github_files: address });
    Ok(registry.fetch(request, &|_, _| None)?.content)
}

fn respond(mut stream: TcpStream, routes: &[Route]) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();

    let asked_for = head[0].split([' ', '?']).nth(1);
    let route = routes.iter().find(|route| asked_for == Some(route.path));
    let (status, body) = route.map_or((404, ""), |route| (route.status, route.body));
    let headers = format!("Connection: close\r\nRetry-After: 0\r\nContent-Length: {}", body.len());
    write!(stream, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}").unwrap();
}

fn latest() -> PackageRequest {
    PackageRequest::named("gadgets")
}

fn pinned() -> PackageRequest {
    PackageRequest { version: parse_version("1.2.3"), ..latest() }
}

#[test]
fn refuses_to_choose_from_a_list_that_does_not_end() {
    let page = r#"{"packages":[{"name":"gadgets"}],"continuationToken":"more"}"#;
    assert!(matches!(fetch(&latest(), &[serving(LIST, page)]), Err(RegistryError::TooManyPages)));
}

#[test]
fn the_sites_copy_gets_no_invented_version_and_is_not_kept() {
    assert!(matches!(fetch(&latest(), &[serving(SITE, SCHEMA)]), Ok(Content::Provisional(_, None))));
    assert!(matches!(fetch(&pinned(), &[serving(SITE, SCHEMA)]), Err(RegistryError::NotFound { .. })));
}

#[test]
fn the_sites_copy_of_another_package_with_that_name_is_refused() {
    let bridged = r#"{"name":"gadgets","provider":{},"parameterization":{}}"#;
    let forked = r#"{"name":"gadgets","provider":{},"pluginDownloadURL":"github://api.github.com/zeta"}"#;
    for other in [bridged, forked] {
        assert!(matches!(fetch(&latest(), &[serving(SITE, other)]), Err(RegistryError::NotFound { .. })));
    }
}

#[test]
fn githubs_copy_is_kept_only_if_the_registry_has_none() {
    assert!(matches!(fetch(&pinned(), &[serving(RELEASE, SCHEMA)]), Ok(Content::Downloaded(..))));
    assert!(matches!(fetch(&pinned(), &[serving(RELEASE, SCHEMA), OUTAGE]), Ok(Content::Provisional(_, Some(_)))));
}

#[test]
fn an_outage_of_a_fallback_is_not_taken_for_absence() {
    let outage = Route { path: RELEASE, ..OUTAGE };
    assert!(matches!(fetch(&pinned(), &[outage]), Err(RegistryError::Download(_))));
}

#[test]
fn a_fork_falls_back_on_its_own_repository_and_other_publishers_on_none() {
    let fork = PackageRequest { download_url: Some("github://api.github.com/zeta/fork".into()), ..pinned() };
    assert!(matches!(fetch(&fork, &[serving("/zeta/fork/v1.2.3/schema.json", SCHEMA)]), Ok(Content::Downloaded(..))));
    assert!(fetch(&fork, &[serving(RELEASE, SCHEMA)]).is_err());

    for source in ["private", "opentofu"] {
        let origin = Origin::Publisher { source: Some(source.into()), name: "pulumi".into() };
        assert!(fetch(&PackageRequest { origin, ..pinned() }, &[serving(RELEASE, SCHEMA)]).is_err());
    }
}
