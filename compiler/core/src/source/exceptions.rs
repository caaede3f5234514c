//! `try`, with resources too (JLS 14.20).

use jvouch_semantics::tree::{BinaryOp, Resource, Try};

use super::*;

impl Builder<'_> {
    pub(super) fn try_statement(&mut self, source: &Try, span: Span) {
        let (mut body, ()) = self.nested(|this| this.with_resources(&source.resources, &source.body));
        if !source.catches.is_empty() {
            let handlers = source.catches.iter().map(|catch| Handler {
                types: Some(catch.types.iter().map(|(ty, _)| ty.clone()).collect()),
                variable: catch.variable.clone(),
                body: self.block(&catch.body.statements),
            });
            body = vec![Stmt { kind: StmtKind::Catch { body, handlers: handlers.collect() }, span }];
        }
        match &source.finally {
            Some(block) => {
                let cleanup = self.block(&block.statements);
                self.emit(StmtKind::Finally(Box::new(Finally { body, cleanup, on_throw: None })), block.end);
            }
            None => self.labelled(span, |this, _| this.out.extend(body)),
        }
    }

    fn with_resources(&mut self, resources: &[Resource], block: &tree::Block) {
        let Some((resource, rest)) = resources.split_first() else { return self.statements(&block.statements) };
        let (value, span) = (self.expr(&resource.value), resource.value.span);
        let held = resource.variable.clone().unwrap_or_else(|| self.hidden("resource#", &resource.value.ty, span));
        self.emit(StmtKind::Let(held.clone(), Value::Operand(value)), span);
        let (body, ()) = self.nested(|this| this.with_resources(rest, block));
        let held = Expr { span, ty: resource.value.ty.clone(), ..local(&held) };
        let (cleanup, ()) = self.nested(|this| this.close(resource, &held));

        // What `close` throws after the body has thrown goes to `addSuppressed`, which refuses the exception itself.
        let [first, second] = [(); 2].map(|()| self.temporary(&Type::class(ClassId::named(THROWABLE)), span));
        let (suppress, ()) = self.nested(|this| {
            let refusal = StmtKind::Raise(ClassId::named("java/lang/IllegalArgumentException"));
            this.when(test(BinaryOp::Equal, &local(&first), &local(&second)), |this| this.emit(refusal, span));
            let methods =
                jvouch_semantics::class(this.db, ClassId::named(THROWABLE)).into_iter().flat_map(|it| &it.methods);
            for suppress in methods.filter(|it| it.name == "addSuppressed" && throws_older_exception(&body)) {
                let call = Call { arguments: vec![local(&second)], ..*this.implicit_call(suppress.id, &local(&first)) };
                this.emit(StmtKind::Call(Box::new(call)), span);
            }
        });
        let handlers = vec![Handler { types: None, variable: second, body: suppress }];
        let on_throw = vec![Stmt { kind: StmtKind::Catch { body: cleanup.clone(), handlers }, span }];
        self.emit(StmtKind::Finally(Box::new(Finally { body, cleanup, on_throw: Some((first, on_throw)) })), block.end);
    }

    fn close(&mut self, resource: &Resource, held: &Expr) {
        self.when(is_not_null(held), |this| {
            let kind = resource.close.map_or(StmtKind::Unsupported(UNTYPED), |close| {
                StmtKind::Call(Box::new(Call { throws: resource.throws.clone(), ..*this.implicit_call(close, held) }))
            });
            this.emit(kind, held.span);
        });
    }
}

/// Whether the block throws an object that it does not make on the spot. Adding to a new exception writes nothing old.
fn throws_older_exception(block: &[Stmt]) -> bool {
    let (mut made, mut found) = (Vec::new(), false);
    crate::walk(block, &mut |stmt| match &stmt.kind {
        StmtKind::Let(variable, Value::New(_)) => made.push(ExprKind::Local(variable.id)),
        StmtKind::Throw(thrown) => found |= !made.contains(&thrown.kind),
        _ => {}
    });
    found
}
