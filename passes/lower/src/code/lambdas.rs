//! Lambdas and method references. Each is proved where it is made, with the values that it captures and any heap.

use jvouch_contracts::*;
use jvouch_effects::standing;
use jvouch_ir::Term;
use jvouch_semantics::tree::{Expr, Lambda};

use super::{Activation, Kind};
use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::memory::{Cell, View};

impl<'db> Lowerer<'db> {
    pub fn lambda(&mut self, lambda: &'db Lambda, expr: &'db Expr) -> Term {
        self.scoped(|this| {
            if let Some((variable, operand)) = &lambda.bound_receiver {
                let receiver = this.expr(operand);
                this.dereference(&receiver, operand);
                let variable = this.declare(variable);
                this.set(&variable, receiver);
            }
            if lambda
                .body
                .statements
                .iter()
                .any(|it| jvouch_semantics::tree::Part::Stmt(it).has_expr(&mut |it| is_this(it)))
            {
                this.let_this_escape();
            }
            this.allocate_some();
            let object = this.any_value("lambda", &expr.ty);
            this.assume(non_null(&object));
            if expr.ty.parts().iter().filter_map(|it| it.class_id()).any(|it| has_class_contract(this.db, it)) {
                this.unsupported(expr.span, "a lambda for an interface that has invariants", jvouch_ir::Sort::Int);
                this.out.proofs += 1;
            }
            let interfaces = expr
                .ty
                .parts()
                .iter()
                .filter_map(|it| it.class_id())
                .flat_map(|it| lineage(this.db, it))
                .copied()
                .collect::<Vec<_>>();
            let mut methods =
                interfaces.into_iter().filter_map(|it| jvouch_semantics::class(this.db, it)).flat_map(|it| &it.methods);
            let is_of_object =
                |id| jvouch_semantics::overridden_methods(this.db, id).iter().any(|it| it.class.0 == OBJECT);
            if methods.any(|it| {
                is_of_object(it.id)
                    && contract(this.db, it.id)
                        .cases
                        .iter()
                        .any(|it| !it.is_built_in() && it.ensures().next().is_some())
            }) {
                this.unsupported(
                    expr.span,
                    "a lambda for an interface that specifies a method of `Object`",
                    jvouch_ir::Sort::Int,
                );
                this.out.proofs += 1;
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
            if matches!(cell, Cell::Slot(Slot::Field(id)) if !outer.is_starting() && self.is_settled(*id)) {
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
