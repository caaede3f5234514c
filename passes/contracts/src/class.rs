//! What the clauses of classes say: invariants, states, representations and data groups.

use jvouch_semantics::model::{ClassId, FieldId, Flags, StateId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class_specs, field};

use crate::hierarchy::{descendants, extends, lineage};
use crate::slot::Slot;

pub fn clauses(db: &dyn Db, class: ClassId) -> &[ClassClause] {
    &class_specs(db, class).clauses
}

/// The invariants that a user wrote in this very class.
pub fn invariants(db: &dyn Db, class: ClassId, is_static: bool) -> impl Iterator<Item = &Expr> {
    let written =
        clauses(db, class).iter().filter(move |it| it.is_static == is_static && it.source != SpecSource::BuiltIn);
    written.filter_map(ClassClauseExt::invariant)
}

/// The invariants of a JDK class, which always hold.
pub fn built_in_invariants(db: &dyn Db, class: ClassId, is_static: bool) -> impl Iterator<Item = &Expr> {
    let built_in =
        clauses(db, class).iter().filter(move |it| it.is_static == is_static && it.source == SpecSource::BuiltIn);
    built_in.filter_map(ClassClauseExt::invariant)
}

trait ClassClauseExt {
    fn invariant(&self) -> Option<&Expr>;
}

impl ClassClauseExt for ClassClause {
    fn invariant(&self) -> Option<&Expr> {
        if let ClassClauseKind::Invariant(it) = &self.kind { Some(it) } else { None }
    }
}

/// The classes in the lineage that declare instance invariants, the topmost first.
pub fn invariant_owners(db: &dyn Db, class: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn invariant_owners_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        lineage(db, key.id(db)).iter().rev().copied().filter(|it| invariants(db, *it, false).next().is_some()).collect()
    }
    invariant_owners_query(db, class.key(db))
}

/// Whether the class has a written or inherited `invariant`, `constraint` or `initially`.
pub fn has_class_contract(db: &dyn Db, class: ClassId) -> bool {
    use ClassClauseKind::*;
    lineage(db, class).iter().flat_map(|it| clauses(db, *it)).any(|clause| {
        clause.source != SpecSource::BuiltIn && matches!(clause.kind, Invariant(_) | Constraint(_) | Initially(_))
    })
}

/// The classes whose invariants a write to this slot of an object can break for that object, or for the class itself
/// if the slot is static. The object is known to be a `receiver`.
pub fn guardians(db: &dyn Db, slot: Slot, receiver: Option<ClassId>) -> Vec<ClassId> {
    let declaring = match slot {
        Slot::Field(id) => Some(id.class),
        Slot::State(id) => Some(id.class),
        Slot::AllStates => receiver,
        Slot::Elements(_) | Slot::Hidden => None,
    };
    let Some(declaring) = declaring else { return Vec::new() };
    if slot.is_static(db) {
        return static_guardians(db).iter().copied().filter(|it| footprint(db, *it, true).covers(slot)).collect();
    }
    let receiver = receiver.filter(|it| extends(db, *it, declaring)).unwrap_or(declaring);
    let mut owners = relatives_with_invariants(db, receiver).to_vec();
    owners.retain(|owner| footprint(db, *owner, false).covers(slot));
    owners
}

/// The classes whose invariants code takes for granted when it reads this slot of a `receiver`.
pub fn assumed_on_read(db: &dyn Db, slot: Slot, receiver: Option<ClassId>) -> Vec<ClassId> {
    let declaring = match slot {
        Slot::Field(id) => id.class,
        Slot::State(id) => id.class,
        _ => return Vec::new(),
    };
    if slot.is_static(db) {
        return footprint(db, declaring, true).covers(slot).then_some(declaring).into_iter().collect();
    }
    let receiver = receiver.filter(|it| extends(db, *it, declaring)).unwrap_or(declaring);
    invariant_owners(db, receiver).iter().copied().filter(|it| footprint(db, *it, false).covers(slot)).collect()
}

#[salsa::tracked(returns(deref))]
fn static_guardians(db: &dyn Db) -> Vec<ClassId> {
    crate::source_classes(db).iter().copied().filter(|it| invariants(db, *it, true).next().is_some()).collect()
}

/// The classes whose instance invariants an instance of this one may have.
pub fn relatives_with_invariants(db: &dyn Db, class: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn relatives_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let mut owners = Vec::new();
        for owner in
            [&key.id(db)].into_iter().chain(descendants(db, key.id(db))).flat_map(|it| invariant_owners(db, *it))
        {
            if !owners.contains(owner) {
                owners.push(*owner);
            }
        }
        owners
    }
    relatives_query(db, class.key(db))
}

/// The slots of `this`, or the static fields, that the invariants of one class read.
struct Footprint {
    slots: Vec<Slot>,
    /// A query, undefined model field or state of the object stands in them, which may read any of its slots.
    is_open: bool,
    class: ClassId,
    is_static: bool,
}

impl Footprint {
    fn covers(&self, slot: Slot) -> bool {
        let is_own = !self.is_static || matches!(slot, Slot::Field(id) if id.class == self.class);
        self.is_open && is_own || self.slots.iter().any(|it| slot.covers(*it))
    }
}

/// What a model field may equal in an instance of `class`, if a `represents` says so for every instance.
fn definitions(db: &dyn Db, model: FieldId, class: ClassId) -> Option<Vec<&Expr>> {
    let all = representations(db, model, class);
    let is_defined =
        all.iter().any(|(owner, _)| extends(db, class, *owner)) && all.iter().all(|(_, (_, such_that))| !such_that);
    is_defined.then(|| all.into_iter().map(|(_, (value, _))| value).collect())
}

fn footprint(db: &dyn Db, class: ClassId, is_static: bool) -> Footprint {
    let mut footprint = Footprint { slots: Vec::new(), is_open: false, class, is_static };
    let (mut pending, mut expanded): (Vec<&Expr>, _) = (invariants(db, class, is_static).collect(), Vec::new());
    while let Some(invariant) = pending.pop() {
        Part::Expr(invariant).walk(&mut |part| {
            let Part::Expr(expr) = part else { return true };
            match &expr.kind {
                ExprKind::Field { field: id, receiver } if field(db, *id).flags.contains(Flags::MODEL) => {
                    match definitions(db, *id, class).filter(|_| receiver.as_deref().is_some_and(crate::is_this)) {
                        Some(_) if expanded.contains(id) => {}
                        Some(values) => pending.extend(values),
                        None => footprint.is_open = true,
                    }
                    expanded.extend(receiver.as_deref().filter(|it| crate::is_this(it)).map(|_| *id));
                    footprint.slots.push(Slot::Field(*id));
                }
                ExprKind::Field { field, .. } => footprint.slots.push(Slot::Field(*field)),
                ExprKind::Call(call) => {
                    let passes_this = call.receiver.iter().chain(&call.arguments).any(crate::is_this);
                    footprint.is_open |= passes_this || is_static && call.receiver.is_none();
                }
                ExprKind::Spec(spec) => {
                    let SpecExpr::Description(description) = &**spec else { return true };
                    let mut atoms = description.atoms().into_iter();
                    footprint.is_open |=
                        atoms.any(|(it, state)| crate::is_this(it) && matches!(state, State::Declared(_)));
                }
                _ => {}
            }
            true
        });
    }
    footprint
}

/// The classes whose clauses may say something of an instance of this one, each subclass before its superclasses.
#[salsa::tracked(returns(deref))]
fn relatives(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
    let class = key.id(db);
    let all = descendants(db, class).iter().flat_map(|it| lineage(db, *it)).chain(lineage(db, class));
    let mut speaking: Vec<ClassId> = all.copied().filter(|it| !clauses(db, *it).is_empty()).collect();
    speaking.sort_by_cached_key(|it| (std::cmp::Reverse(lineage(db, *it).len()), *it));
    speaking.dedup();
    speaking
}

/// The definitions of a state that may apply to an instance of `receiver`, the most specific first.
pub fn state_definitions(db: &dyn Db, state: StateId, receiver: ClassId) -> Vec<(ClassId, &Description)> {
    applicable(db, receiver, |kind| match kind {
        ClassClauseKind::Define { state: it, definition } if *it == state => definition.as_ref(),
        _ => None,
    })
}

/// The `represents` clauses of a model field that may apply to an instance of `receiver`, the most specific first.
pub fn representations(db: &dyn Db, model: FieldId, receiver: ClassId) -> Vec<(ClassId, (&Expr, bool))> {
    applicable(db, receiver, |kind| match kind {
        ClassClauseKind::Represents { field, value, such_that } if *field == model => Some((value, *such_that)),
        _ => None,
    })
}

/// The locations that `in` and `maps` put directly into a data group, each with the class that says so.
pub fn group_members(db: &dyn Db, model: FieldId, receiver: ClassId) -> Vec<(ClassId, &Location)> {
    applicable(db, receiver, |kind| match kind {
        ClassClauseKind::InGroup { member, group } if *group == model => Some(member),
        _ => None,
    })
}

fn applicable<'db, T>(
    db: &'db dyn Db,
    receiver: ClassId,
    pick: impl Fn(&'db ClassClauseKind) -> Option<T>,
) -> Vec<(ClassId, T)> {
    let relatives = relatives(db, receiver.key(db)).iter().copied();
    relatives
        .flat_map(|class| clauses(db, class).iter().map(move |it| (class, it)))
        .filter_map(|(class, it)| Some((class, pick(&it.kind)?)))
        .collect()
}

/// The model fields with no functional representation whose value may change when this field does.
pub fn dependent_models(db: &dyn Db, written: FieldId) -> Vec<FieldId> {
    let mut models = Vec::new();
    if class_specs(db, written.class).clauses.is_empty() {
        return models;
    }
    for clause in lineage(db, written.class).iter().flat_map(|it| clauses(db, *it)) {
        match &clause.kind {
            ClassClauseKind::Represents { field, such_that: true, .. } => models.push(*field),
            ClassClauseKind::InGroup { member, group } => {
                let is_member = matches!(member.kind, LocationKind::Field { field, .. } if field == written);
                let is_defined =
                    representations(db, *group, written.class).iter().any(|(it, _)| extends(db, written.class, *it));
                models.extend(
                    (is_member && !is_defined && field(db, *group).flags.contains(Flags::MODEL)).then_some(*group),
                );
            }
            _ => {}
        }
    }
    models.retain(|it| {
        *it != written
            && field(db, *it).flags.contains(Flags::STATIC) == field(db, written).flags.contains(Flags::STATIC)
    });
    models
}

/// The `initially` clauses that bind a constructor of the class, or else the constraints that bind a method.
pub fn history_clauses(db: &dyn Db, class: ClassId, is_constructor: bool, has_instance: bool) -> Vec<(ClassId, &Expr)> {
    let all = lineage(db, class).iter().flat_map(|owner| clauses(db, *owner).iter().map(|it| (*owner, it)));
    let binding = all.filter(|(owner, it)| if it.is_static { *owner == class } else { has_instance });
    binding
        .filter_map(|(owner, clause)| match &clause.kind {
            ClassClauseKind::Initially(it) if is_constructor => Some((owner, it)),
            ClassClauseKind::Constraint(it) if !is_constructor => Some((owner, it)),
            _ => None,
        })
        .collect()
}

/// Whether only the code of its own class can change a representation, and only for the object that it writes.
pub fn is_encapsulated(db: &dyn Db, representation: &Expr) -> bool {
    let is_held = |expr: &Expr| match &expr.kind {
        ExprKind::Field { receiver: Some(receiver), field } => {
            crate::is_this(receiver)
                && crate::exposure(db, *field).is_none()
                && expr.ty.class_id().is_none_or(|it| !crate::is_source(db, it))
        }
        _ => false,
    };
    !Part::Expr(representation).has_expr(&mut |expr| match &expr.kind {
        ExprKind::Field { receiver, field: id } => {
            let is_own = receiver.as_deref().is_some_and(|it| crate::is_this(it) || is_held(it))
                && !field(db, *id).flags.contains(Flags::MODEL);
            !is_own && !Slot::Field(*id).is_final(db)
        }
        ExprKind::Element { array, .. } => !is_held(array),
        ExprKind::Call(call) => {
            !call.receiver.as_ref().is_some_and(is_held) || call.arguments.iter().any(|it| !crate::is_immutable(&it.ty))
        }
        ExprKind::Spec(spec) => matches!(
            **spec,
            SpecExpr::Description(_)
                | SpecExpr::BuiltIn(BuiltIn::InvariantFor | BuiltIn::Steps | BuiltIn::NonNullElements, _)
        ),
        _ => false,
    })
}

pub fn has_calls_in_invariants(db: &dyn Db, class: ClassId) -> bool {
    let mut all = invariants(db, class, false).chain(invariants(db, class, true));
    all.any(|invariant| Part::Expr(invariant).has_expr(&mut |it| matches!(it.kind, ExprKind::Call(_))))
}
