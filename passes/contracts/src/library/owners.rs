//! Owner fields, and the default values of ghost fields. A view and the object behind it have the same owner, which
//! says that they share state.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, MethodKey, field, method};

use crate::*;

/// The value that a built-in `initially` clause gives a ghost field, unless the method that creates the object says
/// otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostDefault {
    /// `initially !flag;`
    False,
    /// `initially store == this;`
    Itself,
}

fn built_in_clauses(db: &dyn Db, id: ClassId) -> impl Iterator<Item = &ClassClauseKind> {
    let all = if is_in_jdk(db, id) { clauses(db, id) } else { &[] };
    all.iter().filter(|it| it.source == SpecSource::BuiltIn).map(|it| &it.kind)
}

/// The field and its default, if the condition is `!x.flag` or `x.store == x` for an `x` that `is_subject` accepts.
fn stated_default(condition: &Expr, is_subject: fn(&Expr) -> bool) -> Option<(FieldId, GhostDefault)> {
    let field_of_subject = |expr: &Expr| match &unconverted(expr).kind {
        ExprKind::Field { receiver: Some(receiver), field } if is_subject(receiver) => Some(*field),
        _ => None,
    };
    match &condition.kind {
        ExprKind::Unary(UnaryOp::Not, flag) => Some((field_of_subject(flag)?, GhostDefault::False)),
        ExprKind::Binary(BinaryOp::Equal, owner, object) if is_subject(unconverted(object)) => {
            Some((field_of_subject(owner)?, GhostDefault::Itself))
        }
        _ => None,
    }
}

#[salsa::tracked(returns(deref))]
fn declared_defaults(db: &dyn Db, key: ClassKey) -> Vec<(FieldId, GhostDefault)> {
    let conditions = built_in_clauses(db, key.id(db))
        .filter_map(|it| if let ClassClauseKind::Initially(condition) = it { Some(condition) } else { None });
    conditions.flat_map(conjuncts).filter_map(|it| stated_default(it, is_this)).collect()
}

pub fn default_of(db: &dyn Db, id: FieldId) -> Option<GhostDefault> {
    let defaults =
        if field(db, id).flags.contains(Flags::GHOST) { declared_defaults(db, id.class.key(db)) } else { &[] };
    defaults.iter().find(|it| it.0 == id).map(|it| it.1)
}

/// The ghost fields of the class and its supertypes that have a default.
pub fn defaulted_fields(db: &dyn Db, id: ClassId) -> impl Iterator<Item = FieldId> {
    supertypes(db, id).iter().flat_map(|it| declared_defaults(db, it.key(db))).map(|it| it.0)
}

/// Each ghost field of the class that is declared `in` an owner field, paired with that owner field.
#[salsa::tracked(returns(deref))]
fn declared_members(db: &dyn Db, key: ClassKey) -> Vec<(FieldId, FieldId)> {
    let members = built_in_clauses(db, key.id(db)).filter_map(|clause| match clause {
        ClassClauseKind::InGroup { member: Location { kind: LocationKind::Field { field, .. }, .. }, group } => {
            Some((*field, *group))
        }
        _ => None,
    });
    members.filter(|(_, group)| field(db, *group).flags.contains(Flags::GHOST | Flags::FINAL)).collect()
}

pub fn owner_field_of(db: &dyn Db, member: HeapField) -> Option<FieldId> {
    let HeapField::Declared(id) = member else { return None };
    let members = if field(db, id).flags.contains(Flags::GHOST) { declared_members(db, id.class.key(db)) } else { &[] };
    members.iter().find(|it| it.0 == id).map(|it| it.1)
}

/// The owner fields of the class and its supertypes.
pub fn owner_fields(db: &dyn Db, id: ClassId) -> &[FieldId] {
    #[salsa::tracked(returns(deref))]
    fn owner_fields_query(db: &dyn Db, key: ClassKey) -> Vec<FieldId> {
        let groups = supertypes(db, key.id(db)).iter().flat_map(|it| declared_members(db, it.key(db))).map(|it| it.1);
        let own = defaulted_fields(db, key.id(db)).filter(|it| default_of(db, *it) == Some(GhostDefault::Itself));
        let mut fields: Vec<FieldId> = groups.chain(own).collect();
        fields.sort();
        fields.dedup();
        fields
    }
    owner_fields_query(db, id.key(db))
}

/// Every owner field of the built-in specs, which the model method `Objects.ownsItsState` lists.
#[salsa::tracked(returns(deref))]
pub fn all_owner_fields(db: &dyn Db) -> Vec<FieldId> {
    fields_read_by(db, "ownsItsState")
}

/// The final flags that mark an object which may change even when it is only read, such as a weak map. The model method
/// `Objects.isRestless` lists them.
#[salsa::tracked(returns(deref))]
pub fn restless_flags(db: &dyn Db) -> Vec<FieldId> {
    fields_read_by(db, "isRestless")
}

pub(super) fn fields_read_by(db: &dyn Db, model: &str) -> Vec<FieldId> {
    let listing = model_method(db, model);
    let mut fields = Vec::new();
    for promise in listing.into_iter().flat_map(|it| contract(db, it).ensures()) {
        Part::Expr(promise).walk(&mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Field { field, .. }, .. }) = part {
                fields.push(*field);
            }
            true
        });
    }
    fields
}

/// The field, and the fields of the same name in the other classes that have an owner field. They are treated together
/// because a view takes its flags from the object behind it.
pub fn namesakes(db: &dyn Db, id: FieldId) -> impl Iterator<Item = FieldId> {
    let others = all_owner_fields(db).iter().filter_map(move |it| ghost_field(db, &it.class.0, &field(db, id).name));
    others.filter(move |it| *it != id).chain([id])
}

/// Whether the owner may be an array, which is so if the field's type allows it.
pub fn owns_arrays(db: &dyn Db, owner_field: FieldId) -> bool {
    field(db, owner_field).ty.is_class(ClassId::named(OBJECT))
}

/// Collects the fields that the condition says have their defaults in its subject, following calls of model methods.
fn collect_defaults(db: &dyn Db, condition: &Expr, is_subject: fn(&Expr) -> bool, into: &mut Vec<FieldId>) {
    for conjunct in conjuncts(condition) {
        into.extend(stated_default(conjunct, is_subject).map(|it| it.0));
        if let ExprKind::Call(call) = &conjunct.kind
            && call.receiver.as_ref().is_some_and(is_subject)
            && let Some(definition) = contract(db, call.method).ensures().find_map(defining_value)
        {
            collect_defaults(db, definition, is_this, into);
        }
    }
}

/// Whether a built-in invariant says that each instance of the class has the field's default.
pub fn always_has_default(db: &dyn Db, class: ClassId, id: FieldId) -> bool {
    #[salsa::tracked(returns(deref))]
    fn invariant_defaults(db: &dyn Db, key: ClassKey) -> Vec<FieldId> {
        let mut defaults = Vec::new();
        let invariants = supertypes(db, key.id(db)).iter().flat_map(|it| built_in_invariants(db, *it, false));
        invariants.for_each(|it| collect_defaults(db, it, is_this, &mut defaults));
        defaults
    }
    invariant_defaults(db, class.key(db)).contains(&id)
}

/// The fields that every case of a built-in method promises to have their defaults in the result or new object.
fn promised_defaults(db: &dyn Db, id: MethodId) -> Vec<FieldId> {
    let is_subject = if method(db, id).is_constructor() { is_this } else { is_result };
    let of_cases = contract(db, id).cases.iter().filter(|it| it.is_built_in() && !it.is_exceptional()).map(|case| {
        let mut promised = Vec::new();
        case.ensures().for_each(|it| collect_defaults(db, it, is_subject, &mut promised));
        promised
    });
    of_cases.reduce(|all, its| all.into_iter().filter(|it| its.contains(it)).collect()).unwrap_or_default()
}

/// The owner fields through which the result or new object may share state with another object.
pub fn shared_by_result(db: &dyn Db, id: MethodId) -> &[FieldId] {
    #[salsa::tracked(returns(deref))]
    fn shared_query(db: &dyn Db, key: MethodKey) -> Vec<FieldId> {
        let (id, declared) = (key.id(db), method(db, key.id(db)));
        let made = if declared.is_constructor() { &Type::class(id.class) } else { &declared.result };
        let is_built_in = contract(db, id).built_in;
        // A JDK method that returns a type variable hands back an existing element, and so creates no new sharing.
        let Some(class) = class_of(db, made).filter(|_| !(is_built_in && made.is_variable())) else {
            return Vec::new();
        };
        if owner_fields(db, class).is_empty() {
            let may_be = |it: &FieldId| !is_built_in && !declared.is_constructor() && extends(db, it.class, class);
            return all_owner_fields(db).iter().copied().filter(may_be).collect();
        }
        let own = promised_defaults(db, id);
        owner_fields(db, class)
            .iter()
            .copied()
            .filter(|it| !own.contains(it) && !always_has_default(db, class, *it))
            .collect()
    }
    shared_query(db, id.key(db))
}
