//! The packages that projects need, and their download ahead of use.

use std::sync::Mutex;
use std::{ptr, thread};

use foldhash::HashSet;

use crate::base::locked;
use crate::program::{Project, RequestDefaults};
use crate::schema::request::PackageRequest;
use crate::schema::token;
use crate::store::Resolver;

const DOWNLOADS_AT_ONCE: usize = 6;

/// The packages that a project needs from the store, each once.
pub fn requests(project: &Project) -> Vec<PackageRequest> {
    let mut requests = Vec::new();
    for template in project.templates() {
        for node in template.token_uses() {
            if !token::is_well_formed(&node.token.text) {
                continue;
            }
            let used = template.package_for(node);
            if used.plugin.is_none() {
                requests.push(used.request);
            }
            requests.extend(used.extensions);
        }
    }

    let mut seen = HashSet::default();
    requests.retain(|request| request.name != "pulumi" && seen.insert(request.clone()));

    let defaults = RequestDefaults::of(project);
    requests.iter().map(|request| defaults.complete(request)).collect()
}

/// Downloads side by side whatever is not at hand.
pub fn prefetch(mut wanted: Vec<(&Resolver, PackageRequest)>) {
    let mut seen = HashSet::default();
    wanted.retain(|(resolver, request)| seen.insert((ptr::from_ref(*resolver), request.clone())));

    let workers = wanted.len().min(DOWNLOADS_AT_ONCE);
    let queue = Mutex::new(wanted);
    // A closure, so that the queue is not held during a download.
    let next = || locked(&queue).pop();
    let work = || {
        while let Some((resolver, request)) = next() {
            resolver.fetch(&request);
        }
    };

    thread::scope(|scope| {
        for _ in 1..workers {
            // With no room for another thread, those that there are do the work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
