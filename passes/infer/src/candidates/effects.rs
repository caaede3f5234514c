//! What a method writes, and why its recursion ends.

use itertools::Itertools;
use jvouch_contracts::HeapField;
use jvouch_effects::{Object, Root, Traits};
use jvouch_semantics::field;
use jvouch_semantics::model::{FieldId, Flags};
use jvouch_semantics::tree::{Expr, ExprKind, Part};

use super::{Candidates, LONGEST_CLAUSE};
use crate::proposal::{Clause, Role};
use crate::term::{Kind, Term};

impl Candidates<'_> {
    pub(super) fn frame(&self) -> Option<Clause> {
        let effects = self.effects();
        if self.declared.is_constructor() || effects.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST) {
            return None;
        }
        if effects.writes.is_empty() && !self.declared.result.is_void() {
            return Some(Clause::new(Role::Pure, ["pure".to_owned()]));
        }
        let written = effects
            .writes
            .iter()
            .flat_map(|(slot, objects)| objects.iter().map(move |object| self.location(*slot, object)));
        let locations: Vec<_> = written.collect::<Option<_>>()?;
        let list = if locations.is_empty() { "\\nothing".into() } else { locations.join(", ") };
        Some(Clause::new(Role::Frame, Some(format!("assignable {list};")).filter(|text| text.len() <= LONGEST_CLAUSE)))
    }

    fn location(&self, slot: HeapField, object: &Object) -> Option<String> {
        let Object::Path(root, fields) = object else { return None };
        let select = |receiver, id: &FieldId| {
            Term::new(Kind::Field { name: field(self.db, *id).name, is_final: true }, [receiver])
        };
        let start = match root {
            Root::This => Term::leaf(Kind::This),
            Root::Parameter(index) => Term::leaf(Kind::Parameter(self.code.parameters.get(*index as usize)?.name)),
            Root::Statics => Term::atom(""),
        };
        let object = fields.iter().fold(start, select);
        match slot {
            HeapField::Declared(id) if !field(self.db, id).flags.intersects(Flags::GHOST | Flags::MODEL) => {
                Some(self.printer().print(&select(object, &id)))
            }
            HeapField::Elements(_) => Some(self.printer().print(&object) + "[*]"),
            _ => None,
        }
    }

    pub(super) fn measure(&self) -> Option<Clause> {
        let is_own_call = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(call) if call.method == self.declared.id);
        let recurs = self.code.block.statements.iter().any(|it| Part::Stmt(it).has_expr(&mut |expr| is_own_call(expr)));
        let integers = || self.code.parameters.iter().filter(|it| it.ty.is_integral()).map(|it| it.name);
        let differences = integers().tuple_combinations().map(|(low, high)| format!("{high} - {low}"));
        let measures = integers().map(|name| name.to_string()).chain(differences).take(3);
        recurs.then(|| Clause::new(Role::Measure, measures.map(|measure| format!("measured_by {measure};"))))
    }
}
