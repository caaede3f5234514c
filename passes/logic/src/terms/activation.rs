//! The activation, which is the run of a method that is being proved, and the frame of the body being translated.

use std::rc::Rc;

use jvouch_contracts::{Arithmetic, Contract, ContractCase, arithmetic};
use jvouch_escape::confined_locals;
use jvouch_ir::{Term, Variable};
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, MethodId, Span, Type};
use jvouch_semantics::tree::{LocalId, Owner};
use rustc_hash::FxHashMap;

use super::locals::Local;
use super::{Limit, Scope};
use crate::memory::Snapshot;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Method,
    Constructor,
    Lambda,
    StaticInitializer,
    /// An activation with no code of its own: the clauses of a class, or the replay of an earlier constructor or
    /// initializer.
    Clauses,
}

/// One run of a method, constructor, lambda or initializer, and what it has promised.
pub struct Activation<'db> {
    /// Whether its code so far has given an object to a library as a key.
    pub has_used_keys: bool,
    pub kind: Kind,
    pub span: Option<Span>,
    /// The method being proved, or the one that contains the lambda.
    pub method: Option<MethodId>,
    /// The contracts to meet. Only a lambda can have more than one.
    pub contracts: Vec<&'db Contract>,
    pub is_helper: bool,
    /// For a lambda: whether it may be called through a supertype whose callers do not prove its precondition.
    pub is_unguarded: bool,
    /// Whether a spec relies on it, so that it must terminate and not throw.
    pub is_relied_on: bool,
    pub result: Type,
    pub(crate) this: Option<Term>,
    pub(crate) entry: Snapshot,
    pub(crate) cases: Vec<OpenCase<'db>>,
    pub(crate) writable: Vec<Limit>,
    pub(crate) readable: Vec<Limit>,
    pub(crate) measure: Option<Vec<Term>>,
    /// In a constructor: whether other code may have been given `this`, and whether it may have kept it.
    pub(crate) has_escaped: Option<Variable>,
    pub(crate) is_kept: Option<Variable>,
    pub(crate) steps: super::threads::Steps,
}

/// A spec case that the activation must meet.
#[derive(Clone)]
pub(crate) struct OpenCase<'db> {
    pub case: &'db ContractCase,
    /// Whether its precondition held on entry.
    pub applies: Term,
    pub scope: Scope,
    /// Whether the case is written on this method rather than inherited, so that its clauses must be proved well
    /// defined.
    pub is_own: bool,
}

/// Which proof checks the obligations of a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checking {
    /// This proof does. The body is the activation's own, or is checked only at its calls.
    InPlace,
    /// This proof does, but the body has no source, so failures are reported at this call.
    AtCall(Span),
    /// The body's own proof does. This call only replays it, to learn what it does.
    Replayed(Span),
}

/// The body whose statements are being translated: the activation's own, or that of an inlined callee.
#[derive(Clone)]
pub struct Frame<'db> {
    pub class: ClassId,
    /// The method whose body this is, or the one that contains the lambda.
    pub method: Option<MethodId>,
    pub this: Option<Term>,
    /// Whether a run-time fault in it is a verification error, rather than an ordinary throw.
    pub is_specified: bool,
    /// The locals whose objects no other code can reach.
    pub non_escaping: &'db [LocalId],
    /// Whether candidate loop invariants are built from its integer variables.
    pub(crate) has_counters: bool,
    pub(crate) arithmetic: Arithmetic,
    pub(crate) variables: FxHashMap<LocalId, Local>,
    /// What its parameters held on entry.
    pub(crate) entry_values: FxHashMap<LocalId, Term>,
    /// The calls that lead here from the activation.
    pub(crate) calls: Rc<[Span]>,
}

impl Activation<'_> {
    pub fn new(kind: Kind, span: Option<Span>) -> Self {
        Activation {
            kind,
            span,
            method: None,
            contracts: Vec::new(),
            is_helper: false,
            has_used_keys: false,
            is_unguarded: false,
            is_relied_on: false,
            result: Type::Void,
            this: None,
            entry: Snapshot::Current,
            cases: Vec::new(),
            writable: Vec::new(),
            readable: Vec::new(),
            measure: None,
            has_escaped: None,
            is_kept: None,
            steps: Default::default(),
        }
    }

    /// Whether it builds the object or class whose invariants it must establish.
    pub(crate) fn is_starting(&self) -> bool {
        matches!(self.kind, Kind::Constructor | Kind::StaticInitializer)
    }
}

impl<'db> Frame<'db> {
    /// A frame for code of the class. It starts out unspecified and with no `this`.
    pub fn of(db: &'db dyn Db, class: ClassId, method: Option<MethodId>) -> Frame<'db> {
        let (this, is_specified, non_escaping, variables, entry_values) = Default::default();
        let (arithmetic, calls) = (arithmetic(db, class, method), Rc::from([]));
        let has_counters = true;
        Frame {
            class,
            method,
            this,
            is_specified,
            non_escaping,
            has_counters,
            arithmetic,
            variables,
            entry_values,
            calls,
        }
    }

    /// A frame for a field initializer or initializer block that this frame's constructor or class initializer runs.
    pub fn for_initializer(&self, db: &'db dyn Db, owner: Owner) -> Frame<'db> {
        let (variables, entry_values) = Default::default();
        Frame { non_escaping: confined_locals(db, owner), variables, entry_values, ..self.clone() }
    }
}
