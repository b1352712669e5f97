//! A registry on loopback, which can be told to misbehave.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::Sandbox;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Status(u16),
    Stall,
    Cut,
    Html,
    Huge,
    Redirect,
}

#[derive(Clone)]
pub struct Published {
    pub source: &'static str,
    pub publisher: &'static str,
    pub name: &'static str,
    pub version: &'static str,
}

#[derive(Default)]
struct State {
    packages: Vec<Published>,
    /// A part of a path, its fault, and how many more times.
    faults: Vec<(&'static str, Fault, usize)>,
    /// Each request's path, and whether it had a token.
    log: Vec<(String, bool)>,
}

#[derive(Clone)]
pub struct Registry {
    pub url: String,
    state: Arc<Mutex<State>>,
}

/// Each version has an input of its own, so that a finding shows which was used.
pub fn schema(package: &Published) -> String {
    let input = format!("{}{}", package.publisher, package.version.replace('.', "x"));
    json!({"name": package.name, "resources": {format!("{}:index:Widget", package.name): {"inputProperties": {input: {"type": "string"}}}}}).to_string()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

impl Registry {
    /// It has `gadgets` 1.0.0 and 1.2.0 from Pulumi.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let registry = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        registry.publish("pulumi", "pulumi", "gadgets", "1.0.0");
        registry.publish("pulumi", "pulumi", "gadgets", "1.2.0");
        let server = registry.clone();
        std::thread::spawn(move || {
            for (stream, server) in listener.incoming().flatten().zip(std::iter::repeat(server)) {
                std::thread::spawn(move || server.answer(stream));
            }
        });
        registry
    }

    pub fn publish(
        &self,
        source: &'static str,
        publisher: &'static str,
        name: &'static str,
        version: &'static str,
    ) -> Published {
        self.state.lock().unwrap().packages.push_mut(Published { source, publisher, name, version }).clone()
    }

    pub fn fail(&self, part_of_path: &'static str, fault: Fault, times: usize) {
        self.state.lock().unwrap().faults = vec![(part_of_path, fault, times)];
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<(String, bool)> {
        std::mem::take(&mut self.state.lock().unwrap().log)
    }

    /// pulint with this registry, and the sandbox's own cache and Pulumi home.
    pub fn command(&self, sandbox: &Sandbox, arguments: &str) -> Command {
        let mut command = sandbox.command(arguments);
        command.env_remove("PULINT_OFFLINE").env("PULUMI_API", &self.url);
        command.env("PULINT_CACHE_DIR", sandbox.path.join(".cache")).env("PULUMI_HOME", sandbox.path.join(".home"));
        command
    }

    pub fn run(&self, sandbox: &Sandbox, arguments: &str) -> super::Ran {
        super::run(&mut self.command(sandbox, arguments))
    }

    fn answer(&self, mut stream: TcpStream) -> std::io::Result<()> {
        let head: Vec<String> =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned();
        let has_token = head.iter().any(|line| line.to_lowercase().starts_with("authorization: token "));
        let fault = {
            let mut state = self.state.lock().unwrap();
            state.log.push((path.clone(), has_token));
            let due = state.faults.iter_mut().find(|(part, _, times)| path.contains(part) && *times > 0);
            due.map(|(_, fault, times)| {
                *times -= 1;
                *fault
            })
        };
        if head.first().is_some_and(|line| line.starts_with("CONNECT ")) {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            return self.answer(stream);
        }
        let (status, body) = match (fault, self.content(&path, has_token)) {
            (Some(Fault::Status(status)), _) => (status, b"{\"message\": \"no\"}".to_vec()),
            (Some(Fault::Html), _) => (200, b"<html>Please sign in</html>".to_vec()),
            (Some(Fault::Redirect), _) => (302, Vec::new()),
            (_, Some(content)) => (200, gzip(&content)),
            (_, None) => (404, Vec::new()),
        };
        let length = if matches!(fault, Some(Fault::Huge)) { 1 << 40 } else { body.len() };
        let moved = format!("{}/moved{path}", self.url);
        write!(
            stream,
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Encoding: gzip\r\nRetry-After: 0\r\nLocation: {moved}\r\nContent-Length: {length}\r\n\r\n"
        )?;
        stream.write_all(
            &body[..if matches!(fault, Some(Fault::Cut | Fault::Stall)) { body.len() / 2 } else { body.len() }],
        )?;
        if matches!(fault, Some(Fault::Stall)) {
            stream.read_to_end(&mut Vec::new())?;
        }
        Ok(())
    }

    fn content(&self, path: &str, has_token: bool) -> Option<String> {
        let all = self.state.lock().unwrap().packages.clone();
        let place = |each: &Published| format!("{}/{}/{}", each.source, each.publisher, each.name);
        let metadata = |each: &Published| {
            let (url, plugin) = (
                format!("{}/files/{}/{}", self.url, place(each), each.version),
                format!("github://api.github.com/{}", each.publisher),
            );
            json!({"name": each.name, "publisher": each.publisher, "source": each.source, "version": each.version, "schemaURL": url, "pluginDownloadURL": plugin})
        };
        let path = &path[path.find("/api/").or(path.find("/files/"))?..];
        if let Some(file) = path.strip_prefix("/files/") {
            return all.iter().find(|each| format!("{}/{}", place(each), each.version) == file).map(schema);
        }
        let mut visible = all.iter().filter(|each| each.source != "private" || has_token);
        if let Some((package, version)) =
            path.strip_prefix("/api/registry/packages/").and_then(|rest| rest.split_once("/versions/"))
        {
            return visible
                .rfind(|each| place(each) == package && (version == "latest" || each.version == version))
                .map(|each| metadata(each).to_string());
        }
        // One package on each page, the latest version of each.
        let query = path.strip_prefix("/api/registry/packages?limit=499&name=")?;
        let (name, page) = query
            .split_once("&continuationToken=page%2B")
            .map_or((query, 0), |(name, page)| (name, page.parse().unwrap()));
        let latest: std::collections::BTreeMap<String, Value> =
            visible.filter(|each| each.name == name).map(|each| (place(each), metadata(each))).collect();
        let next = (page + 1 < latest.len()).then(|| format!("page+{}", page + 1));
        Some(
            json!({"packages": latest.values().skip(page).take(1).collect::<Vec<_>>(), "continuationToken": next})
                .to_string(),
        )
    }
}
