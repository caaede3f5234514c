//! The invariants of a class.

use itertools::Itertools;
use jvouch_contracts::is_non_null_field;
use jvouch_semantics::Db;
use jvouch_semantics::model::{Class, FieldId, Flags, Primitive, Type};

use crate::proposal::{Clause, Role};

const MOST_INVARIANTS: usize = 16;

/// Signs, nullness and array bounds of the fields that only the class itself can write.
pub(crate) fn class_invariants(db: &dyn Db, class: &Class) -> Vec<Clause> {
    let fields = (0..)
        .zip(&class.fields)
        .filter(|(_, it)| it.flags.contains(Flags::PRIVATE) && !it.flags.intersects(Flags::STATIC | Flags::IMPLICIT));
    let nullable = fields.clone().filter(|(index, it)| {
        it.ty.is_reference() && !is_non_null_field(db, FieldId { class: class.id, index: *index })
    });
    let integers = fields
        .clone()
        .map(|(_, it)| it)
        .filter(|it| matches!(it.ty, Type::Primitive(Primitive::Int | Primitive::Long)));
    let arrays = fields.map(|(_, it)| it).filter(|it| matches!(it.ty, Type::Array(_)));
    let mut forms: Vec<Vec<String>> = nullable.map(|(_, it)| vec![format!("{} != null", it.name)]).collect();
    forms.extend(integers.clone().map(|it| vec![format!("{} > 0", it.name), format!("{} >= 0", it.name)]));
    forms.extend(
        integers
            .cartesian_product(arrays)
            .map(|(index, array)| vec![format!("{} <= {}.length", index.name, array.name)]),
    );
    let clause = |forms: Vec<String>| {
        Clause::new(Role::ClassInvariant, forms.iter().map(|form| format!("private invariant {form};")))
    };
    forms.into_iter().take(MOST_INVARIANTS).map(clause).collect()
}
