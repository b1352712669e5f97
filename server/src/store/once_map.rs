//! A map that threads fill without repeating each other's work.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use crate::base::locked;

/// Computes each key's value once, while other keys go ahead.
pub struct OnceMap<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for OnceMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(Mutex::new(entries.into_iter().map(|(key, value)| (key, Arc::new(value.into()))).collect()))
    }
}

impl<K: Hash + Eq, V: Clone> OnceMap<K, V> {
    pub fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = locked(&self.0).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }

    /// Does not wait for a value that is being computed.
    pub fn get(&self, key: &K) -> Option<V> {
        locked(&self.0).get(key)?.get().cloned()
    }

    /// Those that have been computed.
    pub fn entries(&self) -> Vec<(K, V)>
    where
        K: Clone,
    {
        locked(&self.0).iter().filter_map(|(key, cell)| Some((key.clone(), cell.get()?.clone()))).collect()
    }

    pub fn forget(&self, is_outdated: impl Fn(&K) -> bool) {
        locked(&self.0).retain(|key, _| !is_outdated(key));
    }
}
