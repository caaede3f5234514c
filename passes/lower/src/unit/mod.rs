//! The pieces of a file that are proved one by one.

mod bodies;
mod inherited;
mod untyped;

use crate::binding::{binds_body, binds_code, demands, has_fields_to_set, may_be_bound, words_of};
use crate::inlining::{is_checked_at_calls, methods_proved_where_made};
use crate::walker::Walker;
use crate::{Lowered, Status};
use jvouch_contracts::*;
use jvouch_logic::Logic;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Nesting, Span};
use jvouch_semantics::owners;
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Arith, Db, File, class, class_name_span, classes_in, display, erasure, method, name_span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// With the lambdas inside it, and for a constructor the instance initializers.
    Method(MethodId),
    StaticInitializers(ClassId),
    /// Those of an anonymous class, which has no constructor.
    InstanceInitializers(ClassId),
    /// That the clauses of a class are well defined.
    Clauses(ClassId),
    /// That a method which the class inherits keeps the class's invariants, and the contract of `required`.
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

#[salsa::tracked(returns(deref))]
pub fn units(db: &dyn Db, file: File) -> Vec<Unit> {
    let mut units = Vec::new();
    for declared in classes_in(db, file).iter().filter_map(|it| class(db, *it)) {
        let id = declared.id;
        units.extend((!jvouch_contracts::clauses(db, id).is_empty()).then_some(Unit::Clauses(id)));
        let has_initializers = |is_static| {
            owners(db, id).iter().any(|it| it.is_static == is_static && !matches!(it.owner, Owner::Method(_)))
        };
        let has_statics = declared.fields.iter().any(|it| it.flags.contains(Flags::STATIC)) || has_initializers(true);
        units
            .extend((has_statics || invariants(db, id, true).next().is_some()).then_some(Unit::StaticInitializers(id)));
        let has_fields = !declared.fields.is_empty() || has_initializers(false) || has_class_contract(db, id);
        units.extend((declared.nesting == Nesting::Anonymous && has_fields).then_some(Unit::InstanceInitializers(id)));
        let has_work = |id: &MethodId| {
            owners(db, id.class).iter().any(|it| it.owner == Owner::Method(*id))
                || !jvouch_semantics::method_specs(db, *id).cases.is_empty()
        };
        units.extend(declared.methods.iter().map(|it| it.id).filter(has_work).map(Unit::Method));
        units.extend(inherited::inherited_units(db, id));
    }
    units
}

/// False if no unit of the file has anything to prove, or to list as an assumption.
pub fn is_touched(db: &dyn Db, file: File) -> bool {
    let options = jvouch_semantics::options(db);
    let inherits = |id: &ClassId| {
        supertypes(db, *id).iter().any(|it| demands(db).classes.contains(it))
            || Unit::StaticInitializers(*id).builds_watched_enum(db)
            || trust(db, *id, None).is_some()
    };
    options.verify == jvouch_semantics::Verify::All
        || may_be_bound(db, file)
        || file.text(db).contains("jvouch")
        || classes_in(db, file).iter().any(inherits)
}

/// The sources' writes that the invariants of their dependencies cannot follow.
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
    let (class, span) = (unit.class(), unit.span(db));
    let mut lowered = Lowered {
        subject: unit.subject(db),
        span,
        status: if unit.is_specified(db) { Status::Specified } else { Status::Unspecified },
        is_untyped: false,
        procedure: None,
        obligations: Vec::new(),
        shown: Vec::new(),
        diagnostics: Vec::new(),
        assumptions: Vec::new(),
    };
    if let Some(trust) = trust(db, class, unit.method()) {
        let why = if trust == Trust::Suppressed { "its proof is suppressed" } else { "its package is excluded" };
        lowered.assumptions.push((span, format!("`{}` keeps every contract: {why}", lowered.subject)));
        return Lowered { status: Status::Trusted, ..lowered };
    }
    if lowered.status == Status::Unspecified && !unit.may_be_bound(db, span) {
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
    let is_unbounded = arithmetic(db, class, unit.method()).code == Arith::Math;
    let proof = Logic::run(db, class, unit.is_starting(db), |logic| Walker::new(logic, is_unbounded).unit(unit, span));
    (lowered.diagnostics, lowered.assumptions) = (proof.diagnostics, proof.assumptions);
    if let Unit::Clauses(class) = unit {
        lowered.diagnostics.extend(jvouch_escape::exposures(db, class));
    }
    if is_unbounded && lowered.status == Status::Specified && unit.method().is_some() {
        lowered.assumptions.push((span, format!("no integer overflows in `{}`", lowered.subject)));
    }
    if lowered.diagnostics.iter().all(|it| it.code.is_warning()) && !proof.obligations.is_empty() {
        lowered.procedure = Some(jvouch_ir::Procedure { name: lowered.subject.clone(), ..proof.procedure });
        (lowered.obligations, lowered.shown) = (proof.obligations, proof.shown);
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
        let initializers = |is_static| initializers(db, self.class(), is_static).into_iter().map(|it| it.owner);
        match self {
            Unit::Method(id) if method(db, id).is_constructor() => {
                [Owner::Method(id)].into_iter().chain(initializers(false)).collect()
            }
            Unit::Method(id) => vec![Owner::Method(id)],
            Unit::StaticInitializers(_) => initializers(true).collect(),
            Unit::InstanceInitializers(_) => initializers(false).collect(),
            Unit::Clauses(_) | Unit::Inherited { .. } => Vec::new(),
        }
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

    /// A quick answer from names alone, which is false only if [`Self::is_bound`] is.
    fn may_be_bound(self, db: &dyn Db, span: Span) -> bool {
        may_be_bound(db, span.anchor.file())
            || self.method().is_some_and(|it| demands(db).promised.contains(&method(db, it).name))
            || self.builds_watched_enum(db)
    }

    /// Whether a unit with no spec of its own has anything to prove.
    fn is_bound(self, db: &dyn Db) -> bool {
        let class = self.class();
        let mut bodies = self.members(db).into_iter().filter_map(|it| jvouch_core::body(db, it));
        match self {
            Unit::Method(id) => jvouch_core::body(db, Owner::Method(id)).is_none_or(|it| binds_body(db, id, it)),
            _ => {
                has_fields_to_set(db, class, matches!(self, Unit::StaticInitializers(_)))
                    || self.builds_watched_enum(db)
                    || bodies.any(|it| binds_code(db, class, it))
            }
        }
    }

    /// Whether it makes the constants of an enum that specified code names, and so takes to exist.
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
