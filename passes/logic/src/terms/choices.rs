//! The value of a model field that a `\such_that` describes: an unknown function of everything that the condition
//! reads.

use jvouch_contracts::*;
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, FieldId};
use jvouch_semantics::tree::{BuiltIn, Expr, ExprKind, Part, SpecExpr};
use jvouch_semantics::{Db, field};

use super::Translator;
use super::{Scope, Symbol};
use crate::memory::{HeapVariable, sort_of};

/// A part of the state that a condition reads.
enum Input<'a> {
    Value(&'a Expr),
    ElementsOf(&'a Expr),
    HeapVariable(HeapVariable),
}

/// Whether the expression is `this`, or a chain of non-model fields that starts at `this` or at a static field.
fn is_path(db: &dyn Db, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Field { receiver, field } => {
            !HeapField::Declared(*field).is_model(db) && receiver.as_deref().is_none_or(|it| is_path(db, it))
        }
        kind => matches!(kind, ExprKind::This(_)),
    }
}

/// Collects what the condition reads. The fields of `class` itself are left out, since writing one already havocs the
/// model field.
fn inputs<'a>(db: &dyn Db, model: FieldId, class: ClassId, condition: &'a Expr, into: &mut Vec<Input<'a>>) {
    let has_state = |it: &Expr| !is_immutable(&it.ty);
    Part::Expr(condition).walk(&mut |part| {
        let Part::Expr(expr) = part else { return true };
        let anything = Some(Input::HeapVariable(HeapVariable::Version));
        into.extend(match &expr.kind {
            ExprKind::Field { receiver, field: id } => {
                let heap_field = HeapField::Declared(*id);
                let is_of_same_object = heap_field.is_static(db) == HeapField::Declared(model).is_static(db)
                    && receiver.as_deref().is_none_or(|it| it.kind == ExprKind::This(class));
                let is_own = *id == model || id.class == class && !heap_field.is_model(db);
                match heap_field.is_final(db) || is_of_same_object && is_own {
                    true => None,
                    false if is_path(db, expr) => Some(Input::Value(expr)),
                    false => anything,
                }
            }
            ExprKind::Element { array, .. } if is_path(db, array) => Some(Input::ElementsOf(array)),
            ExprKind::Element { .. } | ExprKind::Call(_) | ExprKind::New(_) | ExprKind::ArrayClone(_) => anything,
            ExprKind::Concat(operands) if operands.iter().any(has_state) => anything,
            ExprKind::Spec(spec) => match &**spec {
                SpecExpr::Description(_)
                | SpecExpr::BuiltIn(
                    BuiltIn::InvariantFor | BuiltIn::NonNullElements | BuiltIn::Key | BuiltIn::Steps,
                    _,
                ) => anything,
                SpecExpr::Quantified { variables, .. } if variables.iter().any(|it| is_reference(&it.ty)) => {
                    Some(Input::HeapVariable(HeapVariable::Allocation))
                }
                _ => None,
            },
            _ => None,
        });
        true
    });
}

impl Translator<'_> {
    /// The value of a model field, as a function of its stored value and of what the applicable `\such_that` clauses
    /// read.
    pub(crate) fn chosen_value(&mut self, scope: &Scope, model: FieldId, object: &Term, receiver: ClassId) -> Term {
        let db = self.db;
        let heap_field = HeapField::Declared(model);
        let mut value = self.load(heap_field, object, &scope.now);
        if self.symbols.is_expanding(Symbol::Witness(model)) {
            return value;
        }
        for clauses in representations(db, model, receiver).chunk_by(|a, b| a.0 == b.0) {
            let (class, mut read) = (clauses[0].0, Vec::new());
            for &(_, (condition, such_that)) in clauses {
                if such_that && self.is_usable(condition) {
                    inputs(db, model, class, condition, &mut read);
                }
            }
            if read.is_empty() {
                continue;
            }
            let this = (!heap_field.is_static(db)).then_some(object);
            let inner = Scope { assumes_invariants: false, ..self.nested_scope(scope, class, this) };
            let inputs: Vec<Term> = read.iter().map(|it| self.input(&inner, it)).collect();
            let operands: Vec<&Term> = [&value, object].into_iter().chain(&inputs).collect();
            let name = format!("{}#{} as {} has it", model.class.0, model.index, class.0);
            let chosen = self.apply(&name, &operands, sort_of(&field(db, model).ty));
            value = self.is_instance_of(object, receiver, class).choose(&chosen, &value);
        }
        value
    }

    fn input(&mut self, scope: &Scope, input: &Input<'_>) -> Term {
        match input {
            Input::Value(path) => self.term(scope, path),
            Input::ElementsOf(path) => {
                let array = self.term(scope, path);
                self.load(HeapField::Elements(ElementKind::of_array(&path.ty)), &array, &scope.now)
            }
            Input::HeapVariable(component) => self.heap_value(*component, &scope.now),
        }
    }
}
