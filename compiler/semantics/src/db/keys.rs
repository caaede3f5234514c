//! Salsa's keys for the identities of the model.
//!
//! A query on a class takes a [`ClassKey`], and its caller passes `id.key(db)`. Keys are never collected, so they
//! need no lifetime and using one is no dependency.

use super::Db;
use crate::model::{Anchor, ClassId, FieldId, MethodId};
use crate::tree::Owner;

macro_rules! key {
    ($key:ident for $id:ident) => {
        #[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
        pub struct $key {
            #[returns(copy)]
            pub id: $id,
        }
    };
    ($key:ident for $id:ident, interned on each use) => {
        key!($key for $id);

        impl $id {
            pub fn key(self, db: &dyn Db) -> $key {
                $key::new(db, self)
            }
        }
    };
}

key!(ClassKey for ClassId);
key!(MethodKey for MethodId, interned on each use);
key!(FieldKey for FieldId, interned on each use);
key!(OwnerKey for Owner, interned on each use);
key!(AnchorKey for Anchor, interned on each use);

impl ClassId {
    pub fn key(self, db: &dyn Db) -> ClassKey {
        *db.tables().class_keys.borrow_mut().entry(self).or_insert_with(|| ClassKey::new(db, self))
    }
}
