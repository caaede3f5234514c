//! The stored form of what one proof assumed of code that a later build may add.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::location::Location;
use super::member::Member;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Proof {
    pub of: Member,
    /// The calls that may run such code. `Object.*` stands for too many to list.
    pub(crate) calls: BTreeMap<Member, OpenCall>,
    /// What it knows something of, in the order in which it learns that.
    pub(crate) known: Vec<Location>,
    /// What it writes with no invariant restored, in that order.
    pub(crate) written: Vec<Location>,
    /// The methods with code that it calls, if it relies on a query.
    pub(crate) callees: Vec<Member>,
    /// What the invariants that it assumes read.
    pub(crate) in_invariants: Vec<Location>,
    /// The classes of the JDK's objects that it takes from other code,
    /// each with a ghost field that it took to have its default.
    pub(crate) absent_flags: Vec<Member>,
    /// The static final fields whose contents it took to be constant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tables: Vec<Member>,
    /// Those of the tables that its library gives out in some other way than by the field or a getter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) loose_tables: Vec<Member>,
    /// It passes an array or collection of its own to the JDK, which may pass that on to a client's overrider.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lends: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OpenCall {
    /// How many of the known locations come before the call, so that it must leave them alone.
    pub known: usize,
    /// How many of the written locations come before it, so that it must assume no invariant over them.
    pub written: usize,
    /// It must throw no more than the method that it names.
    pub limits_throws: bool,
    /// The JDK calls it, and the proof took that to throw only what the code of its own build does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_called_back: bool,
    /// The proof may have used the bodies that its build saw.
    pub means_bodies: bool,
    /// The proof may have used a contract of the JDK, or the laws of `equals`, which an overrider need not keep.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub means_contract: bool,
    /// The proof may take it to give the same result while what it reads is unchanged.
    pub is_query: bool,
    /// The proof may speak of two of its receivers.
    pub is_aliased: bool,
}

impl OpenCall {
    pub fn asks_anything(&self) -> bool {
        self.known > 0
            || self.written > 0
            || self.limits_throws
            || self.is_called_back
            || self.means_bodies
            || self.means_contract
            || self.is_query
    }
}
