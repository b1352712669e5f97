//! A registry on loopback, which can be told to misbehave.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{mem, thread};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::{Ran, Sandbox, run};

/// A program that needs the registry's `gadgets`.
pub const WIDGET: &str = "resources:\n  a:\n    type: gadgets:Widget\n";

/// A token that the registry refuses, even for a public package. It takes any other.
pub const STALE_TOKEN: &str = "pul-stale";

#[derive(Clone)]
pub struct Registry {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Status(u16),
    /// Half of the body, and then silence.
    Stall,
    /// Half of the body, and then the end.
    Cut,
    Html,
    /// This body, as if all were well.
    Body(&'static str),
    Huge,
    Redirect,
}

#[derive(Debug, PartialEq)]
pub struct Request {
    pub path: String,
    pub token: Option<String>,
}

#[derive(Default)]
struct State {
    packages: Vec<Published>,
    planned: Option<PlannedFault>,
    requests: Vec<Request>,
}

struct PlannedFault {
    part_of_path: &'static str,
    fault: Fault,
    times_left: usize,
}

struct Published {
    source: &'static str,
    publisher: &'static str,
    name: &'static str,
    version: &'static str,
    download_url: String,
    schema: String,
}

impl Registry {
    /// It has `gadgets` 1.0.0 and 1.2.0 from Pulumi.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let registry = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        registry.publish("pulumi", "pulumi", "gadgets", "1.0.0");
        registry.publish("pulumi", "pulumi", "gadgets", "1.2.0");

        let server = registry.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.answer(stream));
            }
        });
        registry
    }

    pub fn publish(&self, source: &'static str, publisher: &'static str, name: &'static str, version: &'static str) {
        let download_url = format!("github://api.github.com/{publisher}");
        let schema = schema(name, &format!("{publisher}{}", version.replace('.', "x")));
        self.state().packages.push(Published { source, publisher, name, version, download_url, schema });
    }

    /// For the package that was published last.
    pub fn set_download_url(&self, url: &str) {
        self.state().packages.last_mut().unwrap().download_url = url.to_owned();
    }

    /// For the package that was published last.
    pub fn set_schema(&self, schema: impl ToString) {
        self.state().packages.last_mut().unwrap().schema = schema.to_string();
    }

    /// Spoils the next answers to the paths that hold `part_of_path`, in place of any earlier fault.
    pub fn fail(&self, part_of_path: &'static str, fault: Fault, times: usize) {
        self.state().planned = Some(PlannedFault { part_of_path, fault, times_left: times });
    }

    pub fn recover(&self) {
        self.state().planned = None;
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<Request> {
        mem::take(&mut self.state().requests)
    }

    /// pulint with this registry, and the sandbox's own cache and Pulumi home.
    pub fn command(&self, sandbox: &Sandbox, arguments: &str) -> Command {
        let mut command = sandbox.command(arguments);
        command.env_remove("PULINT_OFFLINE").env("PULUMI_API", &self.url);
        command.env("PULINT_CACHE_DIR", sandbox.path.join(".cache")).env("PULUMI_HOME", sandbox.path.join(".home"));
        command.env_remove("PULUMI_BACKEND_URL").env_remove("PULUMI_CREDENTIALS_PATH");
        command
    }

    pub fn run(&self, sandbox: &Sandbox, arguments: &str) -> Ran {
        run(&mut self.command(sandbox, arguments))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let head: Vec<String> =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let first_line = head.first().map_or("", String::as_str);
        let path = first_line.split(' ').nth(1).unwrap_or_default();
        let token =
            head.iter().find_map(|line| Some(line.to_lowercase().strip_prefix("authorization: token ")?.to_owned()));

        let request = Request { path: path.to_owned(), token };
        let content = self.content(&request);
        let is_stale = request.token.as_deref() == Some(STALE_TOKEN);
        let fault = if is_stale { Some(Fault::Status(401)) } else { self.state().take_fault(path) };
        self.state().requests.push(request);

        // As a proxy, it answers in place of the host that was asked for.
        if first_line.starts_with("CONNECT ") {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            return self.answer(stream);
        }
        respond(stream, content, fault, &format!("{}/moved{path}", self.url))
    }

    fn content(&self, request: &Request) -> Option<String> {
        let state = self.state();
        if let Some((_, file)) = request.path.split_once("/files/") {
            return state.packages.iter().find(|each| each.file() == file).map(|each| each.schema.clone());
        }

        let mut visible = state.packages.iter().filter(|each| each.source != "private" || request.token.is_some());
        let (_, rest) = request.path.split_once("/api/registry/packages")?;
        if let Some(query) = rest.strip_prefix("?limit=499&name=") {
            return Some(self.search(visible, query).to_string());
        }

        if let Some(id) = rest.strip_prefix('/')?.strip_suffix("/versions?limit=499") {
            let versions: Vec<_> = visible.filter(|each| each.id() == id).map(|each| self.metadata(each)).collect();
            return Some(json!({"packages": versions}).to_string());
        }

        let (id, version) = rest.strip_prefix('/')?.split_once("/versions/")?;
        let package = visible.rfind(|each| each.id() == id && (version == "latest" || each.version == version))?;
        Some(self.metadata(package).to_string())
    }

    /// One package on each page, the latest version of each.
    fn search<'a>(&self, visible: impl Iterator<Item = &'a Published>, query: &str) -> Value {
        let (name, page) = query.split_once("&continuationToken=page%2B").unwrap_or((query, "0"));
        let page: usize = page.parse().unwrap();
        let latest: BTreeMap<_, _> = visible.filter(|each| each.name == name).map(|each| (each.id(), each)).collect();

        let packages: Vec<_> = latest.values().skip(page).take(1).map(|each| self.metadata(each)).collect();
        let next = if page + 1 < latest.len() { json!(format!("page+{}", page + 1)) } else { Value::Null };
        json!({"packages": packages, "continuationToken": next})
    }

    fn metadata(&self, package: &Published) -> Value {
        json!({
            "name": package.name,
            "publisher": package.publisher,
            "source": package.source,
            "version": package.version,
            "schemaURL": format!("{}/files/{}", self.url, package.file()),
            "pluginDownloadURL": package.download_url,
        })
    }
}

impl State {
    fn take_fault(&mut self, path: &str) -> Option<Fault> {
        let planned = self.planned.as_mut()?;
        if planned.times_left == 0 || !path.contains(planned.part_of_path) {
            return None;
        }
        planned.times_left -= 1;
        Some(planned.fault)
    }
}

impl Published {
    fn id(&self) -> String {
        format!("{}/{}/{}", self.source, self.publisher, self.name)
    }

    fn file(&self) -> String {
        format!("{}/{}", self.id(), self.version)
    }
}

/// A package whose `Widget` has one input. Each version gets another, so that no two have the same hash.
pub fn schema(package: &str, input: &str) -> String {
    let widget = json!({"inputProperties": {input: {"type": "string"}}});
    json!({"name": package, "resources": {format!("{package}:index:Widget"): widget}}).to_string()
}

fn respond(mut stream: TcpStream, content: Option<String>, fault: Option<Fault>, moved_to: &str) -> io::Result<()> {
    let (status, mut body) = match (fault, content) {
        (Some(Fault::Status(status)), _) => (status, br#"{"message": "no"}"#.to_vec()),
        (Some(Fault::Html), _) => (200, b"<html>Please sign in</html>".to_vec()),
        (Some(Fault::Body(body)), _) => (200, gzip(body)),
        (Some(Fault::Redirect), _) => (302, Vec::new()),
        (_, Some(content)) => (200, gzip(&content)),
        (_, None) => (404, Vec::new()),
    };
    let length = if matches!(fault, Some(Fault::Huge)) { 1 << 40 } else { body.len() };
    if matches!(fault, Some(Fault::Cut | Fault::Stall)) {
        body.truncate(body.len() / 2);
    }

    write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Encoding: gzip\r\nRetry-After: 0\r\n")?;
    write!(stream, "Location: {moved_to}\r\nContent-Length: {length}\r\n\r\n")?;
    stream.write_all(&body)?;

    if matches!(fault, Some(Fault::Stall)) {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}
