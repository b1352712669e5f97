//! Remembers parsed chunks, so that an edit costs only the declaration that it touches.

use std::mem;
use std::sync::Mutex;

use foldhash::HashMap;

use super::{Chunk, Parsed, parse_alone};
use crate::base::locked;

const GENERATION_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct ChunkCache(Mutex<Generations>);

impl ChunkCache {
    pub(super) fn get_or_parse(&self, chunk: &Chunk) -> Parsed {
        let text = chunk.own_text();
        // Behind a dash, the text alone does not say where the chunk starts.
        if text.bytes().take(chunk.indent).any(|byte| byte != b' ') {
            return parse_alone(chunk);
        }

        let mut generations = locked(&self.0);
        if let Some(parsed) = generations.young.get(text) {
            return parsed.clone();
        }

        let parsed = generations.old.remove(text).unwrap_or_else(|| parse_alone(chunk));
        generations.insert(text, parsed.clone());
        parsed
    }
}

/// What was not used while `young` filled up is dropped with `old`.
#[derive(Default)]
struct Generations {
    young: HashMap<Box<str>, Parsed>,
    old: HashMap<Box<str>, Parsed>,
    young_bytes: usize,
}

impl Generations {
    fn insert(&mut self, text: &str, parsed: Parsed) {
        if self.young_bytes > GENERATION_BYTES {
            self.old = mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += text.len();
        self.young.insert(text.into(), parsed);
    }
}
