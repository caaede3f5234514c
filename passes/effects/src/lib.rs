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
mod shipped;
mod solve;
mod summary;
mod unseen;

use std::sync::Arc;

pub use calls::{Binding, Carry, Node, Site, Step, class_start, string_conversion};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{Db, MethodKey};
pub use library::views_made;
pub use nodes::has_lambdas;
pub use shipped::export;
pub use solve::Standing;
pub use summary::{Object, Objects, Root, Summary, Traits};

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

/// Whether the build makes a set or map that does not tell keys apart by `equals`.
#[salsa::tracked(returns(copy))]
pub fn has_irregular_containers(db: &dyn Db) -> bool {
    solve::solution(db).methods().any(|it| jvouch_contracts::makes_irregular_container(db, it))
}

/// How the method stands in the call graph.
pub fn standing(db: &dyn Db, method: MethodId) -> &Standing {
    #[salsa::tracked]
    fn standing_query(db: &dyn Db, key: MethodKey) -> Standing {
        solve::solution(db).standing(key.id(db))
    }
    standing_query(db, method.key(db))
}
