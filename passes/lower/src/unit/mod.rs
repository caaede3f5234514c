//! The pieces of a file that are proved one by one.

mod bare;
mod bodies;
mod clauses;
mod exposure;
mod untyped;

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Nesting, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Arith, Db, File, class, class_name_span, classes_in, display, erasure, method, name_span};

use crate::lowerer::Lowerer;
use crate::report::{Lowered, Status};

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
        let has_statics =
            declared.fields.iter().any(|it| it.flags.contains(Flags::STATIC)) || !initializers(db, id, true).is_empty();
        units
            .extend((has_statics || invariants(db, id, true).next().is_some()).then_some(Unit::StaticInitializers(id)));
        let has_fields =
            !declared.fields.is_empty() || !initializers(db, id, false).is_empty() || has_class_contract(db, id);
        units.extend((declared.nesting == Nesting::Anonymous && has_fields).then_some(Unit::InstanceInitializers(id)));
        let has_work = |id: &MethodId| {
            code_of(db, Owner::Method(*id)).is_some() || contract(db, *id).cases.iter().any(|it| it.owner == *id)
        };
        units.extend(declared.methods.iter().map(|it| it.id).filter(has_work).map(Unit::Method));
        units.extend(clauses::inherited_units(db, id));
    }
    units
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
    if let Some(refusal) = untyped::refusal(db, unit, lowered.status) {
        lowered.diagnostics.extend(refusal);
        return Lowered { is_untyped: true, ..lowered };
    }
    let lowerer = Lowerer::run(db, class, |lowerer| lowerer.unit(unit, span));
    let is_wanted = lowered.status == Status::Specified || lowerer.out.proofs > 0;
    lowered.diagnostics =
        lowerer.diagnostics.into_iter().filter(|it| is_wanted || it.code != Code::Unsupported).collect();
    lowered.assumptions = lowerer.assumptions;
    if arithmetic(db, class, unit.method()).code == Arith::Math
        && lowered.status == Status::Specified
        && unit.method().is_some()
    {
        lowered.assumptions.push((span, format!("no integer overflows in `{}`", lowered.subject)));
    }
    if lowered.diagnostics.iter().all(|it| it.code.is_warning()) && !lowerer.out.obligations.is_empty() {
        let (procedure, obligations, shown) = lowerer.out.finish();
        lowered.procedure = Some(jvouch_ir::Procedure { name: lowered.subject.clone(), ..procedure });
        (lowered.obligations, lowered.shown) = (obligations, shown);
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

    fn is_specified(self, db: &dyn Db) -> bool {
        let blocks = |is_static| initializers(db, self.class(), is_static).into_iter().map(|it| &it.block);
        match self {
            Unit::Method(id) => is_specified(db, id),
            Unit::StaticInitializers(class) => {
                let is_all = jvouch_semantics::options(db).verify == jvouch_semantics::Verify::All;
                is_all || invariants(db, class, true).next().is_some() || blocks(true).any(has_spec_statements)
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
