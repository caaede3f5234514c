//! The run that is being proved, and the body that is being translated for it.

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
    /// No code of its own: the clauses of a class, or an earlier run that is replayed for what it established.
    Clauses,
}

/// One run of a method, constructor, lambda or initializer, and what it has promised.
pub struct Activation<'db> {
    /// Whether its code so far has given an object to a library as a key.
    pub has_used_keys: bool,
    pub kind: Kind,
    pub span: Option<Span>,
    /// The method that it is, or is inside.
    pub method: Option<MethodId>,
    /// More than one only for a lambda.
    pub contracts: Vec<&'db Contract>,
    pub is_helper: bool,
    /// For a lambda: whether a call through a supertype, which knows nothing of its precondition, may run it.
    pub is_unguarded: bool,
    /// Whether a spec relies on it, so that it must end and not throw.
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
    /// Whether it is written here, so that its clauses must be well defined.
    pub is_own: bool,
}

/// Who answers for the obligations of a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checking {
    /// This proof: the body is the activation's own, or has no proof but those at its calls.
    InPlace,
    /// The same for code with no source, for which the call at this place takes the blame.
    AtCall(Span),
    /// A proof of its own. The call at this place only replays it, to learn what it does.
    Replayed(Span),
}

/// The body whose statements are being translated: the activation's own, or that of a callee which means its body.
#[derive(Clone)]
pub struct Frame<'db> {
    pub class: ClassId,
    /// The method that it is, or is inside.
    pub method: Option<MethodId>,
    pub this: Option<Term>,
    /// Whether a run-time fault in it is an error, and no mere throw.
    pub is_specified: bool,
    /// The locals whose objects no other code can reach.
    pub non_escaping: &'db [LocalId],
    /// Whether loop candidates are made from its integer variables.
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
    /// For unspecified code of the class, with no `this` yet.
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

    /// For a field initializer or initializer block that this frame's constructor or class initializer runs.
    pub fn for_initializer(&self, db: &'db dyn Db, owner: Owner) -> Frame<'db> {
        let (variables, entry_values) = Default::default();
        Frame { non_escaping: confined_locals(db, owner), variables, entry_values, ..self.clone() }
    }
}
