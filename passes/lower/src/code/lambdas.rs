//! Lambdas and method references. Each is proved where it is made, with the values that it captures and any heap.

use jvouch_contracts::*;
use jvouch_effects::{is_unforeseen_lambda, standing, started_by_lambda};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::{Expr, Lambda, Part};
use jvouch_semantics::{Db, class, overridden_methods};

use super::{Activation, Kind};
use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::memory::{Cell, View};

/// A lambda has no constructor to establish an invariant, and its other methods are those of `Object`.
fn unmodelled_lambda(db: &dyn Db, ty: &Type) -> Option<&'static str> {
    let interfaces: Vec<ClassId> = ty.parts().iter().filter_map(|it| it.class_id()).collect();
    if interfaces.iter().any(|it| has_class_contract(db, *it)) {
        return Some("a lambda for an interface that has invariants");
    }
    let above = interfaces.iter().flat_map(|it| supertypes(db, *it)).filter_map(|it| class(db, *it));
    let is_of_object = |id| overridden_methods(db, id).iter().any(|it| it.class.0 == OBJECT);
    let promises = |id| contract(db, id).cases.iter().any(|it| !it.is_built_in() && it.ensures().next().is_some());
    let is_specified = above.flat_map(|it| &it.methods).any(|it| is_of_object(it.id) && promises(it.id));
    is_specified.then_some("a lambda for an interface that specifies a method of `Object`")
}

impl<'db> Lowerer<'db> {
    pub fn lambda(&mut self, lambda: &'db Lambda, expr: &'db Expr) -> Term {
        self.scoped(|this| {
            if let Some((variable, operand)) = &lambda.bound_receiver {
                let receiver = this.expr(operand);
                this.dereference(&receiver, operand);
                let variable = this.declare(variable);
                this.set(&variable, receiver);
            }
            if lambda.body.statements.iter().any(|it| Part::Stmt(it).has_expr(&mut |it| is_this(it))) {
                this.let_this_escape();
            }
            started_by_lambda(this.db, &expr.ty).into_iter().for_each(|it| this.start_class_of(it, expr.span));
            this.allocate_some();
            let object = this.any_value("lambda", &expr.ty);
            this.assume(non_null(&object));
            if let Some(what) = unmodelled_lambda(this.db, &expr.ty) {
                this.unsupported(expr.span, what, Sort::Int);
                this.out.proofs += 1;
            }
            if is_unforeseen_lambda(this.db, this.class, expr.span) {
                this.trust(expr.span, "no proof in a dependency relies on what this lambda leaves alone");
            }
            let obligations = this.out.obligations.len();
            let (proof, ()) = this.capture(|this| this.lambda_body(lambda, &object, expr));
            if this.out.obligations.len() > obligations {
                this.maybe(|this| this.emit_all(proof));
            }
            object
        })
    }

    fn lambda_body(&mut self, lambda: &'db Lambda, object: &Term, expr: &Expr) {
        let inner = Activation {
            kind: Kind::Lambda,
            method: self.activation.method,
            span: Some(expr.span),
            contracts: lambda
                .implements
                .iter()
                .map(|it| contract(self.db, *it))
                .filter(|it| it.by_user || !it.built_in)
                .collect(),
            is_specified: is_specified_lambda(self.db, self.class, lambda),
            is_relied_on: lambda
                .implements
                .iter()
                .any(|it| is_source(self.db, it.class) && standing(self.db, *it).is_relied_on),
            arithmetic: self.activation.arithmetic,
            result: lambda.result.clone(),
            this: self.activation.this.clone(),
            confined: confined_locals(self.db, &lambda.body),
            ..Activation::outside(self.db, self.class)
        };
        let (outer, outer_heap) = (std::mem::replace(&mut self.activation, inner), self.heap.clone());
        self.vocabulary.views |= jvouch_effects::views_made(self.db, &lambda.body);
        let rounds = std::mem::take(&mut self.locals.rounds);
        let made_before = self.allocation(&View::Current);
        self.start_heap();
        for (cell, variable) in &outer_heap {
            if matches!(cell, Cell::HeapField(HeapField::Declared(id)) if !outer.is_starting() && self.is_settled(*id))
            {
                self.heap.insert(*cell, variable.clone());
            }
        }
        let next = self.allocation(&View::Current);
        self.assume(made_before.at_most(&next));

        self.start_sites();
        let arguments = self.receive(&lambda.parameters, &lambda.body);
        self.mark_entry();
        self.take_on_contract(None, Some(object), &arguments);
        self.block(&lambda.body);
        if lambda.result.is_void() {
            self.leave(None, lambda.body.end)
        } else {
            self.stop()
        }

        (self.activation, self.locals.rounds) = (outer, rounds);
        self.heap = outer_heap;
        self.vocabulary.cells.clone().into_iter().for_each(|cell| _ = self.cell_variable(cell));
    }
}
