//! One run of a method, constructor, lambda or initializer: what it promised, and what encloses the current statement.

use jvouch_contracts::{Arithmetic, Contract, ContractCase, arithmetic};
use jvouch_ir::{Label, Term, Variable};
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, MethodId, Span, Type};
use jvouch_semantics::tree::{Block, JumpTarget, LocalId, Resource};
use rustc_hash::FxHashMap;

use super::exceptions::Handler;
use super::frames::Limit;
use crate::memory::View;
use crate::spec::Scope;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Method,
    Constructor,
    Lambda,
    StaticInitializer,
    /// The clauses of a class, with no code.
    Clauses,
}

pub(crate) struct Activation<'db> {
    pub kind: Kind,
    /// The method that it is, or is inside.
    pub method: Option<MethodId>,
    pub span: Option<Span>,
    /// More than one only for a lambda.
    pub contracts: Vec<&'db Contract>,
    pub is_specified: bool,
    pub is_helper: bool,
    /// Whether a spec relies on it, so that it must end and not throw.
    pub is_relied_on: bool,
    pub arithmetic: Arithmetic,
    pub result: Type,
    pub this: Option<Term>,
    pub entry: View,
    pub entry_values: FxHashMap<LocalId, Term>,
    pub cases: Vec<OpenCase<'db>>,
    pub writable: Vec<Limit>,
    pub readable: Vec<Limit>,
    pub measure: Option<Vec<Term>>,
    /// In a constructor: whether other code may have been given `this`.
    pub has_escaped: Option<Variable>,
    /// How many copies of `finally` blocks have been lowered.
    pub cleanups: usize,
    /// The locals whose objects no other code can reach.
    pub confined: Vec<LocalId>,
    /// The local containers that are never given null, and their entries.
    pub null_free: Vec<LocalId>,
    pub enclosing: Vec<Enclosing<'db>>,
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

pub(crate) enum Enclosing<'db> {
    Target { id: JumpTarget, end: Label, next: Option<Label>, value: Option<Variable> },
    Handler(Handler),
    Cleanup(Cleanup<'db>),
}

/// What runs on every way out of a `try`.
#[derive(Clone)]
pub(crate) enum Cleanup<'db> {
    Finally(&'db Block),
    Close(&'db Resource, Term),
}

impl<'db> Activation<'db> {
    pub fn outside(db: &'db dyn Db, class: ClassId) -> Activation<'db> {
        Activation {
            kind: Kind::Clauses,
            method: None,
            span: None,
            contracts: Vec::new(),
            is_specified: true,
            is_helper: false,
            is_relied_on: false,
            arithmetic: arithmetic(db, class, None),
            result: Type::Void,
            this: None,
            entry: View::Current,
            entry_values: FxHashMap::default(),
            cases: Vec::new(),
            writable: Vec::new(),
            readable: Vec::new(),
            measure: None,
            has_escaped: None,
            cleanups: 0,
            confined: Vec::new(),
            null_free: Vec::new(),
            enclosing: Vec::new(),
        }
    }

    /// Whether it builds the object or class whose invariants it must establish.
    pub fn is_starting(&self) -> bool {
        matches!(self.kind, Kind::Constructor | Kind::StaticInitializer)
    }
}
