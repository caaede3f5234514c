//! What a record's implicit `equals` says of its components.

use jvouch_contracts::{class_of, is_immutable, is_reference, lawless_classes};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassKind, FieldId, Flags, MethodId, Type};
use jvouch_semantics::{class, field, method};

use super::Scope;
use super::Translator;
use crate::emitter::{is_null, non_null};

impl Translator<'_> {
    /// If the method is a record's implicit `equals`, assumes how its result relates to the components.
    pub(crate) fn learn_record_equality(
        &mut self,
        scope: &Scope,
        id: MethodId,
        this: Option<&Term>,
        arguments: &[Term],
        result: &Term,
    ) {
        let (declared, record) =
            (method(self.db, id), class(self.db, id.class).filter(|it| it.kind == ClassKind::Record));
        let is_equals = declared.name == "equals" && declared.flags.contains(Flags::IMPLICIT);
        let (Some(record), Some(this), [other], true) = (record, this, arguments, is_equals) else { return };
        let is_such = non_null(other).and(&self.is_instance(other, &Type::class(id.class)));
        let (mut necessary, mut sufficient) = (vec![is_such.clone()], vec![is_such]);
        for component in record.components.iter().map(|index| FieldId { class: id.class, index: *index }) {
            let [mine, theirs] = [this, other].map(|it| self.read_field(scope, component, it, id.class));
            let ty = &field(self.db, component).ty;
            let same = if is_reference(ty) && is_immutable(ty) {
                let [mine, theirs] = [&mine, &theirs].map(|it| {
                    let (key, facts) = self.key(it, ty, scope, None);
                    self.learn(scope, &key, facts);
                    key
                });
                mine.equals(&theirs)
            } else {
                mine.equals(&theirs)
            };
            // A mutable component's own `equals` may accept another object or even null. Only a null component requires
            // null.
            necessary.push(if is_immutable(ty) { same.clone() } else { is_null(&mine).implies(&is_null(&theirs)) });
            // An `equals` in the build may not be reflexive, so identical components need not be equal.
            let is_lawful = class_of(self.db, ty).is_none_or(|it| lawless_classes(self.db, it).is_empty());
            sufficient.push(if is_lawful { same } else { is_null(&mine).and(&same) });
        }
        let fact = Term::all(sufficient).implies(result).and(&result.implies(&Term::all(necessary)));
        self.learn(scope, result, non_null(this).implies(&fact));
    }
}
