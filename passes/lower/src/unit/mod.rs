//! The pieces of a file that are proved one by one.

mod bodies;
mod inherited;
mod listing;
mod sliced;
mod untyped;

pub use listing::{touched_units, units};
pub use sliced::{Sliced, lower_slices};

use crate::binding::{
    binds_code, binds_exit, demands, has_fields_to_set, initializing_members, may_be_bound, members_run_by, words_of,
};
use crate::inlining::{is_checked_at_calls, methods_proved_where_made};
use crate::walker::Walker;
use crate::{Lowered, Status};
use jvouch_contracts::*;
use jvouch_logic::Logic;
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Arith, Db, class, class_name_span, display, erasure, method, name_span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// A method with the lambdas inside it. A constructor includes the instance initializers.
    Method(MethodId),
    StaticInitializers(ClassId),
    /// The instance initializers of an anonymous class, which has no constructor.
    InstanceInitializers(ClassId),
    /// The proof that the clauses of a class are well defined.
    Clauses(ClassId),
    /// The proof that an inherited method keeps the class's invariants, and meets the contract of `required`.
    Inherited {
        class: ClassId,
        method: MethodId,
        required: MethodId,
    },
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct UnitKey {
    #[returns(copy)]
    unit: Unit,
}

/// Errors for writes in the sources that may break a dependency's invariant through a reference that no proof tracks.
pub fn exposures_of_dependencies(db: &dyn Db) -> Vec<jvouch_semantics::model::Diagnostic> {
    let bound = specified_dependencies(db).iter().filter(|it| !clauses(db, **it).is_empty());
    bound.flat_map(|it| jvouch_escape::exposures(db, *it)).collect()
}

pub fn lower(db: &dyn Db, unit: Unit) -> &Lowered {
    lower_query(db, UnitKey::new(db, unit))
}

#[salsa::tracked]
fn lower_query(db: &dyn Db, key: UnitKey) -> Lowered {
    let unit = key.unit(db);
    let mut lowered = unit.blank(db);
    let (class, span) = (unit.class(), lowered.span);
    if let Some(trust) = trust(db, class, unit.method()) {
        let why = if trust == Trust::Suppressed { "its proof is suppressed" } else { "its package is excluded" };
        lowered.assumptions.push((span, format!("`{}` keeps every contract: {why}", lowered.subject)));
        return Lowered { status: Status::Trusted, ..lowered };
    }
    if lowered.status == Status::Unspecified && !unit.may_be_bound(db) {
        return lowered;
    }
    if let Some(refusal) = untyped::refusal(db, unit, lowered.status) {
        lowered.diagnostics.extend(refusal);
        return Lowered { is_untyped: true, ..lowered };
    }
    if unit.method().is_some_and(|id| is_checked_at_calls(db, id) || methods_proved_where_made(db, class).contains(&id))
    {
        return Lowered { status: Status::CheckedAtCalls, ..lowered };
    }
    if lowered.status == Status::Unspecified && !unit.is_bound(db) {
        return lowered;
    }
    let is_unbounded = unit.is_unbounded(db);
    let whole = unit.method().filter(|_| lowered.status == Status::Specified);
    let proof =
        Logic::run(db, class, whole, unit.is_starting(db), |logic| Walker::new(logic, is_unbounded).unit(unit, span));
    if let Unit::Clauses(class) = unit {
        lowered.diagnostics.extend(jvouch_escape::exposures(db, class));
    }
    lowered.take(proof);
    if is_unbounded && lowered.status == Status::Specified && unit.method().is_some() {
        lowered.assumptions.push((span, format!("no integer overflows in `{}`", lowered.subject)));
    }
    lowered
}

impl Unit {
    pub fn class(self) -> ClassId {
        match self {
            Unit::Method(id) => id.class,
            Unit::StaticInitializers(class) | Unit::InstanceInitializers(class) | Unit::Clauses(class) => class,
            Unit::Inherited { class, .. } => class,
        }
    }

    pub fn method(self) -> Option<MethodId> {
        if let Unit::Method(id) = self { Some(id) } else { None }
    }

    /// The members whose code it runs itself.
    pub fn members(self, db: &dyn Db) -> Vec<Owner> {
        match self {
            Unit::Method(id) => members_run_by(db, id).collect(),
            Unit::StaticInitializers(id) => initializing_members(db, id, true).collect(),
            Unit::InstanceInitializers(id) => initializing_members(db, id, false).collect(),
            Unit::Clauses(_) | Unit::Inherited { .. } => Vec::new(),
        }
    }

    /// A result for this unit that has no obligations yet.
    fn blank(self, db: &dyn Db) -> Lowered {
        Lowered {
            subject: self.subject(db),
            span: self.span(db),
            status: if self.is_specified(db) { Status::Specified } else { Status::Unspecified },
            is_untyped: false,
            procedure: None,
            obligations: Vec::new(),
            shown: Vec::new(),
            diagnostics: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    fn is_unbounded(self, db: &dyn Db) -> bool {
        arithmetic(db, self.class(), self.method()).code == Arith::Math
    }

    fn span(self, db: &dyn Db) -> Span {
        let own = self.method().and_then(|it| name_span(db, Owner::Method(it)));
        own.or_else(|| class_name_span(db, self.class())).expect("a unit stands in a source file")
    }

    fn is_starting(self, db: &dyn Db) -> bool {
        match self {
            Unit::Method(id) => method(db, id).is_constructor(),
            Unit::StaticInitializers(_) | Unit::InstanceInitializers(_) => true,
            Unit::Clauses(_) | Unit::Inherited { .. } => false,
        }
    }

    /// A quick answer from references alone, which is false only if [`Self::is_bound`] is.
    fn may_be_bound(self, db: &dyn Db) -> bool {
        class(db, self.class()).and_then(|it| it.anchor).is_some_and(|it| jvouch_semantics::has_specs(db, it.file()))
            || self.members(db).into_iter().any(|it| may_be_bound(db, it))
            || self.method().is_some_and(|it| demands(db).promised.contains(&method(db, it).name))
            || self.builds_watched_enum(db)
    }

    /// Whether a unit with no spec of its own has anything to prove.
    fn is_bound(self, db: &dyn Db) -> bool {
        // A constructor's core already includes the initializers, unless it delegates to a constructor that does.
        let members = self.method().map_or_else(|| self.members(db), |id| vec![Owner::Method(id)]);
        let mut bodies = members.into_iter().map(|it| jvouch_core::body(db, it));
        self.owes_at_exit(db) || bodies.any(|it| it.is_none_or(|it| binds_code(db, self.class(), it)))
    }

    fn owes_at_exit(self, db: &dyn Db) -> bool {
        match self {
            Unit::Method(id) => binds_exit(db, id),
            _ => {
                has_fields_to_set(db, self.class(), matches!(self, Unit::StaticInitializers(_)))
                    || self.builds_watched_enum(db)
            }
        }
    }

    /// Whether it creates the constants of an enum that a file with specs names. Proofs there assume that they exist.
    fn builds_watched_enum(self, db: &dyn Db) -> bool {
        #[salsa::tracked]
        fn words_beside_specs(db: &dyn Db) -> rustc_hash::FxHashSet<jvouch_semantics::model::Name> {
            let files = jvouch_semantics::source_files(db).iter().filter(|it| jvouch_semantics::has_specs(db, **it));
            files.flat_map(|it| words_of(it.text(db))).collect()
        }
        let Unit::StaticInitializers(id) = self else { return false };
        !enum_constants(db, id).is_empty() && class(db, id).is_some_and(|it| words_beside_specs(db).contains(&it.name))
    }

    fn is_specified(self, db: &dyn Db) -> bool {
        let blocks = |is_static| blocks_with_specs(db, self.class(), is_static);
        match self {
            Unit::Method(id) => is_specified(db, id),
            Unit::StaticInitializers(class) => {
                let is_all = jvouch_semantics::options(db).verify == jvouch_semantics::Verify::All;
                is_all
                    || invariants(db, class, true).next().is_some()
                    || blocks(true).into_iter().any(has_spec_statements)
            }
            Unit::InstanceInitializers(class) => is_specified_code(db, class, blocks(false)),
            Unit::Clauses(_) | Unit::Inherited { .. } => true,
        }
    }

    fn subject(self, db: &dyn Db) -> String {
        let owner = self.class().0.replace(['/', '$'], ".");
        let signature = |id| {
            let declared = method(db, id);
            let parameters: Vec<String> =
                declared.parameters.iter().map(|it| display(db, &erasure(db, &it.ty))).collect();
            let name = if declared.is_constructor() {
                class(db, id.class).map_or(declared.name, |it| it.name)
            } else {
                declared.name
            };
            format!("{owner}.{name}({})", parameters.join(", "))
        };
        match self {
            Unit::Method(id) | Unit::Inherited { method: id, .. } => signature(id),
            Unit::StaticInitializers(_) => format!("{owner}.<clinit>"),
            Unit::InstanceInitializers(_) => format!("{owner}.<init>"),
            Unit::Clauses(_) => owner,
        }
    }
}
