//! What each method may write, read, throw and assume, inferred over the whole build.
//!
//! Each [`Node`] is compiled to flow-insensitive [`facts`], which are cached by body. One fixpoint over the call graph
//! then gives every node its [`Summary`], and a query for each node keeps an edit from reaching the others' users.

mod calls;
mod collect;
mod evaluate;
mod facts;
mod handing;
mod library;
mod nodes;
mod overriders;
mod shipped;
mod solve;
mod summary;
mod unforeseen;
mod unseen;

use std::sync::Arc;

pub use calls::{Binding, CallSite, Carry, Node, Step, class_start, started_by_lambda, string_conversion};
use jvouch_contracts::{RARE_FLAGS, promises_flag};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{Db, MethodKey};
pub use library::views_made;
pub use nodes::has_lambdas;
pub use shipped::export;
pub use solve::Standing;
pub use summary::{Object, Objects, Root, Summary, Traits};
pub use unforeseen::{is_unforeseen_lambda, is_unforeseen_method};

use crate::calls::NodeKey;

/// Reduces a class's code to the facts that [`prepare`] reads. Classes can take this step in parallel.
pub fn gather(db: &dyn Db, class: ClassId) {
    for node in solve::nodes_of(db, class) {
        nodes::facts(db, node);
    }
}

/// Runs the fixpoint. Call it before the other queries are used in parallel, so that no thread waits for it.
pub fn prepare(db: &dyn Db) {
    solve::solution(db);
}

pub fn summary(db: &dyn Db, node: Node) -> &Summary {
    #[salsa::tracked(returns(deref))]
    fn summary_query(db: &dyn Db, key: NodeKey) -> Arc<Summary> {
        solve::solution(db).summary(db, key.node(db))
    }
    summary_query(db, NodeKey::new(db, node))
}

/// Those of the [`RARE_FLAGS`] that no collection or map of the build has.
#[salsa::tracked(returns(deref))]
pub fn absent_flags(db: &dyn Db) -> Vec<&'static str> {
    let is_absent = |flag: &&str| !solve::solution(db).methods().any(|it| promises_flag(db, it, flag));
    RARE_FLAGS.into_iter().filter(is_absent).collect()
}

/// How the method stands in the call graph.
pub fn standing(db: &dyn Db, method: MethodId) -> &Standing {
    #[salsa::tracked]
    fn standing_query(db: &dyn Db, key: MethodKey) -> Standing {
        solve::solution(db).standing(key.id(db))
    }
    standing_query(db, method.key(db))
}
