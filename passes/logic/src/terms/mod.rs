//! Operands of core and spec expressions as terms, by one translator.
//!
//! Translating an expression may emit statements: facts that are true in any state, and the obligations that a spec is
//! well defined.

mod activation;
mod agreement;
mod builtins;
mod cases;
mod choices;
mod conditions;
mod conversions;
mod creation;
mod definitions;
mod dispatch;
mod established;
mod expressions;
mod functions;
mod hiding;
mod identity;
mod keys;
mod library;
mod limits;
mod locals;
mod locations;
mod marks;
mod measures;
mod needs;
mod origins;
mod packing;
mod patterns;
mod peers;
mod pure_calls;
mod quantifiers;
mod reads;
mod records;
mod scope;
mod sharing;
mod shown;
mod states;
mod static_types;
mod summaries;
mod threads;

pub(crate) use activation::OpenCase;
pub use activation::{Activation, Checking, Frame, Kind};
pub(crate) use conditions::Condition;
pub(crate) use definitions::{Symbol, Symbols};
pub(crate) use established::{Construction, Established};
pub(crate) use keys::decides_equality;
pub(crate) use limits::Limit;
pub(crate) use locals::Locals;
pub(crate) use measures::is_smaller;
pub(crate) use origins::Origin;
pub use origins::{Closure, Task};
pub(crate) use packing::{Need, UnpackSite, statics};
pub(crate) use pure_calls::PureCall;
pub(crate) use scope::Scope;
pub(crate) use summaries::Callee;
pub use threads::HeldLock;

use jvouch_ir::{Sort, Term, Variable};
use jvouch_semantics::FileRole;
use jvouch_semantics::model::{Code, Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::Memory;

pub struct Translator<'db> {
    memory: Memory<'db>,
    pub(crate) activation: Activation<'db>,
    pub(crate) frame: Frame<'db>,
    pub(crate) locals: Locals,
    pub(crate) symbols: Symbols,
    /// For each site that unpacks objects, the variable that holds the last object unpacked there, or null.
    pub(crate) unpacked: FxHashMap<UnpackSite, Variable>,
    pub(crate) established: Established,
    pub(crate) origins: FxHashMap<Term, Origin<'db>>,
    pub(crate) shared: threads::SharedState<'db>,
}

crate::wraps!(Translator.memory: Memory<'db>);

impl<'db> Translator<'db> {
    pub(crate) fn new(memory: Memory<'db>) -> Translator<'db> {
        let (activation, frame) = (Activation::new(Kind::Clauses, None), Frame::of(memory.db, memory.class, None));
        let (locals, symbols, unpacked, established, origins) = Default::default();
        let shared = threads::SharedState::of(memory.db, &memory.vocabulary);
        Translator { memory, activation, frame, locals, symbols, unpacked, established, origins, shared }
    }

    pub(crate) fn into_memory(self) -> Memory<'db> {
        self.memory
    }

    /// Gives up on the unit, and returns a value with which translation can go on.
    pub fn unsupported(&mut self, span: Span, what: &str, sort: Sort) -> Term {
        let span = self.scapegoat.unwrap_or(span);
        let is_users =
            !matches!(span.anchor.file().role(self.db), FileRole::BuiltInSidecar(_) | FileRole::DependencySidecar(_));
        let message = format!("jvouch cannot model {what}, so it proves nothing here");
        let mut diagnostic = Diagnostic::new(Code::Unsupported, span, message);
        if let Some(own) = self.activation.span.filter(|_| !is_users) {
            diagnostic.labels.push((span, "in this contract".to_owned()));
            diagnostic.span = own;
        }
        self.report(diagnostic);
        Term::from(&self.variable("unsupported", sort))
    }
}
