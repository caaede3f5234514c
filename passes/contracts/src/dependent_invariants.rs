//! The invariants that a write may break, and those that a read may assume.

use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, field};

use crate::dependencies::known_descendants;
use crate::{HeapField, clauses, extends, invariant_owners, representations, supertypes};

/// The invariants and constraints that a user wrote in this class itself. Every write to what they read must keep them.
pub fn binding_clauses(db: &dyn Db, class: ClassId, is_static: bool) -> impl Iterator<Item = &Expr> {
    let written =
        clauses(db, class).iter().filter(move |it| it.is_static == is_static && it.source != SpecSource::BuiltIn);
    written.filter_map(|clause| match &clause.kind {
        ClassClauseKind::Invariant(it) | ClassClauseKind::Constraint(it) => Some(it),
        _ => None,
    })
}

/// The classes whose [`binding_clauses`] may apply to an instance of `receiver`. With no receiver, all the classes that
/// have static ones.
pub fn bound_classes(db: &dyn Db, receiver: Option<ClassId>) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn bound_relatives(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let below = [key.id(db)].into_iter().chain(known_descendants(db, key.id(db)));
        let mut owners = Vec::new();
        for &owner in below.flat_map(|it| supertypes(db, it).iter().rev()) {
            owners.extend(
                (!owners.contains(&owner) && binding_clauses(db, owner, false).next().is_some()).then_some(owner),
            );
        }
        owners
    }
    #[salsa::tracked(returns(deref))]
    fn statically_bound(db: &dyn Db) -> Vec<ClassId> {
        let classes = crate::source_classes(db).iter().chain(crate::specified_dependencies(db));
        classes.copied().filter(|it| binding_clauses(db, *it, true).next().is_some()).collect()
    }
    receiver.map_or_else(|| statically_bound(db), |it| bound_relatives(db, it.key(db)))
}

/// The classes whose invariants or constraints may break when this field is written: for the written object, which is
/// known to be a `receiver`, or for the class itself if the field is static.
pub fn dependent_invariants(db: &dyn Db, slot: HeapField, receiver: Option<ClassId>) -> Vec<ClassId> {
    let declaring = match slot {
        HeapField::Declared(id) => Some(id.class),
        HeapField::State(id) => Some(id.class),
        HeapField::AllStates => receiver,
        HeapField::Elements(_) | HeapField::Hidden => None,
    };
    let Some(declaring) = declaring else { return Vec::new() };
    if slot.is_static(db) {
        return bound_classes(db, None).iter().copied().filter(|it| footprint(db, *it, true).covers(slot)).collect();
    }
    let receiver = receiver.filter(|it| extends(db, *it, declaring)).unwrap_or(declaring);
    let mut owners = bound_classes(db, Some(receiver)).to_vec();
    owners.retain(|owner| footprint(db, *owner, false).covers(slot));
    owners
}

/// The classes whose invariants code may assume when it reads this field of a `receiver`.
pub fn assumed_on_read(db: &dyn Db, slot: HeapField, receiver: Option<ClassId>) -> Vec<ClassId> {
    let declaring = match slot {
        HeapField::Declared(id) => id.class,
        HeapField::State(id) => id.class,
        _ => return Vec::new(),
    };
    if slot.is_static(db) {
        return footprint(db, declaring, true).covers(slot).then_some(declaring).into_iter().collect();
    }
    let receiver = receiver.filter(|it| extends(db, *it, declaring)).unwrap_or(declaring);
    invariant_owners(db, receiver).iter().copied().filter(|it| footprint(db, *it, false).covers(slot)).collect()
}

/// The fields of `this`, or the static fields, that the invariants and constraints of one class read.
#[derive(PartialEq)]
struct Footprint {
    slots: Vec<HeapField>,
    /// Whether they use a pure method, an undefined model field or a state of the object, which may read any field.
    is_open: bool,
    class: ClassId,
    is_static: bool,
}

impl Footprint {
    fn covers(&self, slot: HeapField) -> bool {
        let is_own = !self.is_static || matches!(slot, HeapField::Declared(id) if id.class == self.class);
        self.is_open && is_own || self.slots.iter().any(|it| slot.covers(*it))
    }
}

/// The expressions that may define a model field in an instance of `class`. None unless every instance has a
/// `represents` equation for it.
fn definitions(db: &dyn Db, model: FieldId, class: ClassId) -> Option<Vec<&Expr>> {
    let all = representations(db, model, class);
    let is_defined =
        all.iter().any(|(owner, _)| extends(db, class, *owner)) && all.iter().all(|(_, (_, such_that))| !such_that);
    is_defined.then(|| all.into_iter().map(|(_, (value, _))| value).collect())
}

fn may_be_this(expr: &Expr) -> bool {
    match &crate::unconverted(expr).kind {
        ExprKind::Conditional { then, otherwise, .. } => may_be_this(then) || may_be_this(otherwise),
        ExprKind::ArrayLiteral(elements) => elements.iter().any(may_be_this),
        kind => matches!(kind, ExprKind::This(_)),
    }
}

fn footprint(db: &dyn Db, class: ClassId, is_static: bool) -> &Footprint {
    #[salsa::tracked]
    fn both(db: &dyn Db, key: ClassKey) -> [Footprint; 2] {
        [false, true].map(|is_static| find_footprint(db, key.id(db), is_static))
    }
    &both(db, class.key(db))[usize::from(is_static)]
}

fn find_footprint(db: &dyn Db, class: ClassId, is_static: bool) -> Footprint {
    let mut footprint = Footprint { slots: Vec::new(), is_open: false, class, is_static };
    let (mut pending, mut expanded): (Vec<&Expr>, _) = (binding_clauses(db, class, is_static).collect(), Vec::new());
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
                    footprint.slots.push(HeapField::Declared(*id));
                }
                ExprKind::Field { field, .. } => footprint.slots.push(HeapField::Declared(*field)),
                ExprKind::Call(call) => {
                    let passes_this = call.receiver.iter().chain(&call.arguments).any(may_be_this);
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
