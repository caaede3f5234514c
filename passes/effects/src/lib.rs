//! What each method may write, read, throw and assume.
//!
//! Each [`Node`] is compiled from core to flow-insensitive [`facts`]. A query for its [`Summary`] solves only the
//! strongly connected components that it reaches, callees first. Code with no specs that reaches too much is *widened*:
//! it gets a coarse, shared summary instead. `callable` clauses say which of the user's code a library runs.

mod calls;
mod collect;
mod facts;
mod graph;
mod handing;
mod implementers;
mod library;
mod members;
mod node;
mod nodes;
mod shipped;
mod summary;
mod unseen;

pub use calls::{CallPlace, CallSite, class_start};
pub use graph::{Standing, callbacks, called_in_specs, code_called_back, standing, summary};
pub use members::has_lambdas;
pub use node::{Binding, Carry, Node, Step, Usage};
pub use shipped::{LocalOverrider, export, has_guarded_local_classes, has_local_subclasses, local_overriders};
pub use summary::{Object, Objects, Root, Summary, Traits};
