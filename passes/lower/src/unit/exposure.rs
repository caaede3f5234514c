//! Warnings where an invariant reads what other code may write without restoring it.

use jvouch_contracts::*;
use jvouch_effects::{Node, Object, Objects, Root, Summary, Traits, summary};
use jvouch_semantics::model::{Code, Diagnostic, FieldId, Flags, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, field};

use crate::lowerer::Lowerer;

impl Lowerer<'_> {
    pub(super) fn warn_of_exposure(&mut self) {
        let (db, class) = (self.db, self.class);
        let read = summary(db, Node::Invariants(class));
        let all: Vec<&Expr> = invariants(db, class, false).chain(invariants(db, class, true)).collect();
        for invariant in &all {
            self.warn_of_what_it_names(invariant, read);
        }
        let deep = all.iter().find(|it| !reads_only_own_fields(db, it) || has_call(it));
        let Some(invariant) = deep.filter(|_| self.diagnostics.iter().all(|it| it.code != Code::Exposed)) else {
            return;
        };
        for slot in read.reads.keys() {
            let Slot::Field(id) = *slot else { continue };
            if is_source(db, id.class) && is_read_through(db, read, id) {
                self.warn_of_holder(invariant, id, read);
            }
            if let Some(invariant) = invariants(db, class, false).find(|it| has_call(it)) {
                self.warn_of_static(invariant, id);
            }
        }
    }

    fn warn_of_what_it_names(&mut self, invariant: &Expr, read: &Summary) {
        let (db, is_deep) = (self.db, !reads_only_own_fields(self.db, invariant));
        let has_instance = Part::Expr(invariant).has_expr(&mut |it| is_this(it));
        Part::Expr(invariant).walk(&mut |part| {
            let Part::Expr(expr) = part else { return true };
            if reads_inherited_library_state(db, expr) {
self.expose(invariant, invariant.span, "what the class inherits from the JDK", "whose methods do not restore it");
}
if let ExprKind::Field { field: id, receiver } = &expr.kind { let is_outer = receiver.as_deref().is_some_and(|it| matches!(it.kind, ExprKind::This(class) if class != self.class));
                if is_outer && (!Slot::Field(*id).is_final(db) || is_read_through(db, read, *id)) {
                    let what = format!("the field `{}` of the enclosing instance", field(db, *id).name);
                    self.expose(invariant, invariant.span, &what, "whose own code does not restore it");
                }
                has_instance.then(|| self.warn_of_static(invariant, *id));
                (is_deep && is_read_through(db, read, *id)).then(|| self.warn_of_holder(invariant, *id, read));
            }
            if is_deep && matches!(as_spec(expr), Some(SpecExpr::Quantified { variables, .. }) if variables.iter().any(|it| !is_immutable(&it.ty))) {
                self.expose(invariant, invariant.span, "the objects that it ranges over", "which any code may hold");
            }
            true
        });
    }

    fn warn_of_static(&mut self, invariant: &Expr, id: FieldId) {
        if Slot::Field(id).is_static(self.db) && !Slot::Field(id).is_final(self.db) {
            let what = format!("the static field `{}`", field(self.db, id).name);
            self.expose(invariant, invariant.span, &what, "which all instances share");
        }
    }

    fn warn_of_holder(&mut self, invariant: &Expr, id: FieldId, read: &Summary) {
        let (db, declared) = (self.db, field(self.db, id));
        let held = contents(db, id).class.as_ref().unwrap_or(&declared.ty).class_id();
        let reads_within = declared.ty.element().is_some_and(|it| !is_immutable(it))
            && changing_reads(db, read).any(|it| *it == Object::Any);
        let holds_objects = declared
            .ty
            .as_class()
            .is_some_and(|it| is_kind_of_container(db, it.class) && !it.arguments().iter().all(is_immutable));
        let is_inside = |(slot, objects): (&Slot, &Objects)| {
            objects.is_any() && !slot.is_final(db) && !matches!(slot, Slot::Field(id) if !is_source(db, id.class))
        };
        if holds_objects && read.reads.iter().any(is_inside) {
            self.expose(
                invariant,
                invariant.span,
                &format!("the elements of `{}`", declared.name),
                "which other code may hold",
            );
        }
        let own = exposure(db, id).or_else(|| self_exposure(db, held?)).map(|it| ("the object", it));
        let Some((what, exposure)) =
            own.or_else(|| Some(("an object", element_exposure(db, id).filter(|_| reads_within)?)))
        else {
            return;
        };
        let (place, why) = match exposure {
            Exposure::NotPrivate(span) => (span.unwrap_or(invariant.span), "which is not private"),
            Exposure::TakenIn(span) => (span, "which is taken in here"),
            Exposure::Cloned(span) => (span, "which a clone may share"),
            Exposure::LetOut(span) => (span, "which is let out here"),
        };
        self.expose(invariant, place, &format!("{what} in `{}`", declared.name), why);
    }

    fn expose(&mut self, invariant: &Expr, place: Span, what: &str, why: &str) {
        let mut warning = Diagnostic::new(Code::Exposed, place, format!("an invariant reads {what}, {why}"));
        if self.diagnostics.iter().all(|it| it.message != warning.message) {
            let label = || (invariant.span, "whoever else writes it can break this".to_owned());
            warning.labels.extend((place != invariant.span).then(label));
            self.diagnostics.push(warning);
            self.trust(place, format!("no other code writes {what}"));
        }
    }
}

fn changing_reads<'a>(db: &'a dyn Db, read: &'a Summary) -> impl Iterator<Item = &'a Object> {
    read.reads.iter().filter(|(slot, _)| !slot.is_final(db)).flat_map(|(_, objects)| objects.iter())
}

/// Whether the invariants may read something that can change in the object that a field holds.
fn is_read_through(db: &dyn Db, read: &Summary, holder: FieldId) -> bool {
    let passes_there = |it: &Object| match it {
        Object::Path(root, path) => matches!(root, Root::This | Root::Statics) && path.contains(&holder),
        _ => true,
    };
    let declared = field(db, holder);
    !is_immutable(&declared.ty)
        && !declared.flags.intersects(Flags::GHOST | Flags::MODEL)
        && (read.traits.contains(Traits::READS_ANYTHING) || changing_reads(db, read).any(passes_there))
}

fn reads_inherited_library_state(db: &dyn Db, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(call) => {
            let called = contract(db, call.method);
            call.receiver.as_ref().is_some_and(is_this)
                && called.built_in
                && !called.is_stateless
                && is_kind_of_container(db, call.method.class)
        }
        ExprKind::Field { receiver: Some(receiver), field } => {
            is_this(receiver) && is_in_jdk(db, field.class) && !Slot::Field(*field).is_final(db)
        }
        _ => false,
    }
}
