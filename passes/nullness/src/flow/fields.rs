//! Checks that non-null fields are initialized, and applies `@RequiresNonNull` and `@EnsuresNonNull`.

use jvouch_core::Call;
use jvouch_core::members::initializers;
use jvouch_semantics::model::{ClassId, FieldId, Flags, Span, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner};
use jvouch_semantics::{ClassKey, Db, class, field, method, name_span};

use super::Checker;
use super::early_use::{is_own, is_static, may_use, use_of};
use crate::declared::{field_type, injection, promises};
use crate::reliance::is_proved_file;
use crate::types::{Level, Nullness, Types};
use crate::{Claim, View};

/// Whether this analysis must check that the field is initialized. In the strict view, the rules for contracts check
/// most fields instead.
pub(crate) fn must_be_set(db: &dyn Db, id: FieldId, view: View) -> bool {
    let declared = field(db, id);
    let is_exempt = declared.flags.intersects(Flags::GHOST | Flags::MODEL | Flags::ENUM_CONSTANT)
        || view == View::Strict && declared.flags.contains(Flags::TRANSIENT);
    let ty = field_type(db, id, view);
    let is_covered = || {
        view == View::Strict
            && is_proved_file(db, id.class)
            && Types::new(db, view).nullness_of(ty) == Nullness::NON_NULL
    };
    declared.ty.is_reference()
        && !is_exempt
        && ty.nullness.is_sure()
        && ty.nullness.level != Level::Nullable
        && !is_covered()
}

#[salsa::tracked(returns(deref))]
fn due_fields(db: &dyn Db, key: ClassKey, view: View) -> Vec<FieldId> {
    let (id, count) = (key.id(db), class(db, key.id(db)).map_or(0, |it| it.fields.len() as u32));
    (0..count)
        .map(|index| FieldId { class: id, index })
        .filter(|it| must_be_set(db, *it, view) && injection(db, *it).is_none())
        .collect()
}

fn writes(db: &dyn Db, owner: Owner, id: FieldId) -> bool {
    owner == Owner::Field(id) || !matches!(owner, Owner::Field(_)) && use_of(db, owner, id).writes
}

fn initializers_of(db: &dyn Db, id: FieldId) -> impl Iterator<Item = Owner> {
    initializers(db, id.class, field(db, id).flags.contains(Flags::STATIC)).into_iter().map(|it| it.owner)
}

/// Whether some initializer or explicit constructor writes the field.
pub(crate) fn is_ever_set(db: &dyn Db, id: FieldId) -> bool {
    let constructors = class(db, id.class).into_iter().flat_map(|it| &it.methods).filter(|it| it.is_constructor());
    let mut constructors =
        constructors.filter(|_| !field(db, id).flags.contains(Flags::STATIC)).map(|it| Owner::Method(it.id));
    initializers_of(db, id).any(|it| writes(db, it, id)) || constructors.any(|it| writes(db, it, id))
}

impl Checker<'_> {
    fn field_operand(&self, class: ClassId, receiver: Option<&Expr>, id: FieldId, span: Span) -> Expr {
        let this = || Expr::new(ExprKind::This(class), Type::class(class), span);
        let receiver = (!field(self.db, id).flags.contains(Flags::STATIC))
            .then(|| Box::new(receiver.cloned().unwrap_or_else(this)));
        Expr::new(ExprKind::Field { receiver, field: id }, field(self.db, id).ty.clone(), span)
    }

    pub(super) fn is_unset(&self, receiver: Option<&Expr>, id: FieldId) -> bool {
        self.state.as_ref().is_some_and(|it| it.unset.contains(&id)) && is_own(self.db, self.owner, receiver)
    }

    pub(super) fn note_set(&mut self, receiver: Option<&Expr>, id: FieldId) {
        if self.is_unset(receiver, id) {
            self.state.iter_mut().for_each(|it| it.unset.retain(|it| *it != id));
        }
    }

    pub(super) fn start_member(&mut self) {
        let (db, owner) = (self.db, self.owner);
        let is_static = jvouch_semantics::owners(db, owner.class()).iter().any(|it| it.owner == owner && it.is_static);
        if let Some(id) = self.method().filter(|it| !method(db, *it).is_constructor()) {
            let required = promises(db, id).requires.iter().filter(|_| !self.types.is_strict());
            let fields: Vec<Expr> = required.map(|it| self.field_operand(id.class, None, *it, Span::NOWHERE)).collect();
            return fields.iter().for_each(|it| self.learn_non_null(it));
        }
        let due = due_fields(db, owner.class().key(db), self.types.view).iter().copied();
        let is_due = |id: &FieldId| match owner {
            _ if field(db, *id).flags.contains(Flags::STATIC) != is_static => false,
            Owner::Method(_) => true,
            _ => {
                jvouch_semantics::constant_value(db, *id).is_none()
                    && !initializers_of(db, *id).take_while(|it| *it != owner).any(|it| writes(db, it, *id))
            }
        };
        let unset: Vec<FieldId> = due.filter(is_due).collect();
        self.state.iter_mut().for_each(|it| it.unset.clone_from(&unset));
    }

    pub(super) fn delegated(&mut self, call: &Call) {
        self.state.iter_mut().filter(|_| call.method.class == self.owner.class()).for_each(|it| it.unset.clear());
    }

    pub(super) fn initializers_have_run(&mut self) {
        self.forget_changeable();
        let db = self.db;
        self.state
            .iter_mut()
            .for_each(|it| it.unset.retain(|id| !initializers_of(db, *id).any(|it| writes(db, it, *id))));
    }

    /// Checks the fields that must be set when the member returns.
    pub(super) fn leave_member(&mut self, blame: Span) {
        let (db, class) = (self.db, self.owner.class());
        for id in self.unset_fields() {
            let is_last_chance = match self.owner {
                // A field that nothing sets is reported where it is declared.
                Owner::Method(_) => is_ever_set(db, id),
                owner => initializers_of(db, id).filter(|it| writes(db, *it, id)).last() == Some(owner),
            };
            if is_last_chance {
                let message = format!("the field `{}` may be left null, and is not `@Nullable`", field(db, id).name);
                self.record.need(
                    (&self.field_operand(class, None, id, blame), Claim::NonNull),
                    blame,
                    message,
                    name_span(db, Owner::Field(id)),
                );
            }
        }
        for id in self.method().iter().flat_map(|it| &promises(db, *it).ensures) {
            self.need_field(
                &self.field_operand(class, None, *id, blame),
                "on return, as `@EnsuresNonNull` says that it is not",
            );
        }
    }

    fn need_field(&mut self, operand: &Expr, when: &str) {
        let ExprKind::Field { field: id, .. } = operand.kind else { return };
        let given = self.value(operand);
        if self.state.is_some() && !self.types.is_strict() && self.types.nullness_of(&given.ty).level != Level::NonNull
        {
            let message = format!("the field `{}` may be null {when}", field(self.db, id).name);
            self.record.need((operand, Claim::NonNull), operand.span, message, None);
        }
    }

    /// Checks the fields that a call needs to be set. Returns the fields of the object under construction that the call
    /// sets.
    pub(super) fn fields_before_call(&mut self, call: &Call) -> Vec<FieldId> {
        let (db, class, mut set) = (self.db, self.owner.class(), Vec::new());
        for id in &promises(db, call.method).requires {
            let operand = self.field_operand(class, call.receiver.as_ref(), *id, call.span);
            self.need_field(&operand, &format!("here, which `{}` does not accept", method(db, call.method).name));
        }
        let caller = self.owner;
        for id in self.unset_fields().into_iter().filter(|it| may_use(db, caller, call, *it)) {
            let used = use_of(db, Owner::Method(call.method), id);
            set.extend((used.sets && call.dispatch.is_none()).then_some(id));
            used.reads.then(|| self.need_set(id, "this call", call.span));
        }
        set
    }

    /// Checks the static fields that the initializer of another class reads, if this statement starts it.
    pub(super) fn fields_before_initializer(&mut self, used: ClassId, span: Span) {
        let (db, is_other) = (self.db, used != self.owner.class());
        for id in self.unset_fields().into_iter().filter(|it| is_other && is_static(db, *it)) {
            let reads = initializers(db, used, true).into_iter().any(|it| use_of(db, it.owner, id).reads);
            reads.then(|| self.need_set(id, "the class initializer that this starts", span));
        }
    }

    fn unset_fields(&self) -> Vec<FieldId> {
        self.state.as_ref().map(|it| it.unset.clone()).unwrap_or_default()
    }

    fn need_set(&mut self, id: FieldId, reader: &str, span: Span) {
        let message = format!("{reader} may read the field `{}` before it is set", field(self.db, id).name);
        let operand = self.field_operand(self.owner.class(), None, id, span);
        self.record.need((&operand, Claim::NonNull), span, message, name_span(self.db, Owner::Field(id)));
    }

    pub(super) fn fields_after_call(&mut self, call: &Call, set: &[FieldId]) {
        set.iter().for_each(|it| self.note_set(None, *it));
        for id in promises(self.db, call.method).ensures.iter().filter(|_| !self.types.is_strict()).collect::<Vec<_>>()
        {
            self.learn_non_null(&self.field_operand(self.owner.class(), call.receiver.as_ref(), *id, call.span));
        }
    }
}
