//! Digests and outlines of classes, each computed once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use jvouch_classfile::CodeOutline;

use super::spec_digests::SpecDigests;

/// Results that threads share. Two may compute the same one, so that none waits for another.
pub(crate) struct Cache<K, V>(Mutex<HashMap<K, Arc<V>>>);

/// What has been computed of some classes.
#[derive(Default)]
pub(crate) struct Memo {
    pub specs: Cache<String, SpecDigests>,
    pub effects: Cache<String, String>,
    pub outlines: Cache<String, Option<CodeOutline>>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> Arc<V> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = Arc::new(compute());
            lock().insert(key, value.clone());
            value
        })
    }
}
