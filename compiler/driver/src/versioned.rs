//! Stored JSON documents that carry a version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// Reads any version up to this one. It reads the version first, so that a newer document is called newer and not damaged.
pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8], version: u32) -> Result<T, String> {
    let damaged = |error: serde_json::Error| format!("it is damaged: {error}");
    match serde_json::from_slice::<Header>(bytes).map_err(damaged)?.version {
        found if (1..=version).contains(&found) => serde_json::from_slice(bytes).map_err(damaged),
        found if found > version => {
            Err(format!("it has version {found}, from a newer jvouch; this one reads {version}"))
        }
        found => Err(format!("it has version {found}; this jvouch reads {version}")),
    }
}
