//! A walk over erased code, in the order of the source.

use crate::code::*;

pub trait Visitor: Sized {
    fn expr(&mut self, expr: &mut Expr) {
        walk_expr(self, expr);
    }

    fn declared(&mut self, _variable: Var) {}

    fn block(&mut self, block: &mut Block) {
        self.statements(&mut block.statements);
        block.on_failed_match.iter_mut().for_each(|handler| walk_catch(self, handler));
    }

    fn statements(&mut self, statements: &mut [Stmt]) {
        statements.iter_mut().for_each(|statement| walk_statement(self, statement));
    }
}

pub fn walk_expr(visitor: &mut impl Visitor, expr: &mut Expr) {
    use Kind::*;
    match &mut expr.kind {
        Constant(..) | Null | Class(_) | This | Local(_) | Current | Field(None, _) => {}
        Field(Some(it), _) | Length(it) | Negate(it) | Complement(it) | Not(it) | Convert(it) | Cast(it) => {
            visitor.expr(it)
        }
        InstanceOf(it, _) | NullChecked(it, _) | Increment { place: it, .. } | Annotated(it, ..) => visitor.expr(it),
        Element(first, second)
        | Binary(_, first, second)
        | Assign(first, second)
        | Update(first, second)
        | Sequence(first, second) => {
            visitor.expr(first);
            visitor.expr(second);
        }
        Call(call) => call.arguments.iter_mut().for_each(|it| visitor.expr(it)),
        Dynamic(_, all) | New(_, all) | NewArray(all) | ArrayOf(all) => all.iter_mut().for_each(|it| visitor.expr(it)),
        Conditional(conditional) => conditional.parts.iter_mut().for_each(|it| visitor.expr(it)),
        Let(inner) => {
            visitor.statements(&mut inner.statements);
            visitor.expr(&mut inner.value);
        }
        Switch(switch) => walk_switch(visitor, switch),
        Lambda(lambda) => {
            lambda.parameters.iter().for_each(|parameter| visitor.declared(*parameter));
            visitor.block(&mut lambda.body);
        }
    }
}

fn walk_switch(visitor: &mut impl Visitor, switch: &mut Switch) {
    visitor.expr(&mut switch.selector);
    switch.cases.iter_mut().for_each(|case| visitor.statements(&mut case.body));
}

fn walk_catch(visitor: &mut impl Visitor, catch: &mut Catch) {
    visitor.declared(catch.variable);
    visitor.block(&mut catch.body);
}

fn walk_statement(visitor: &mut impl Visitor, statement: &mut Stmt) {
    use StmtKind::*;
    match &mut statement.kind {
        Empty | Break(_) | Continue(_) | Restart(_) | Return(None) | Initializers => {}
        Declare(variable, value) => {
            visitor.declared(*variable);
            value.iter_mut().for_each(|it| visitor.expr(it));
        }
        Expr(value) | Yield(_, value) | Return(Some(value)) | Throw(value) => visitor.expr(value),
        Block(block) => visitor.block(block),
        If(condition, then, otherwise) => {
            visitor.expr(condition);
            [then].into_iter().chain(otherwise).for_each(|it| walk_statement(visitor, it));
        }
        Loop(repeated) if repeated.tests_first => {
            visitor.statements(&mut repeated.start);
            repeated.condition.iter_mut().for_each(|it| visitor.expr(&mut it.0));
            visitor.statements(&mut repeated.step);
            walk_statement(visitor, &mut repeated.body);
        }
        Loop(repeated) => {
            walk_statement(visitor, &mut repeated.body);
            repeated.condition.iter_mut().for_each(|it| visitor.expr(&mut it.0));
        }
        Labelled(_, body) => walk_statement(visitor, body),
        Switch(switch) => walk_switch(visitor, switch),
        Try(attempt) => {
            visitor.block(&mut attempt.body);
            attempt.catches.iter_mut().for_each(|it| walk_catch(visitor, it));
            attempt.finally.iter_mut().for_each(|it| visitor.block(it));
        }
        Synchronized(lock, body) => {
            visitor.expr(lock);
            visitor.block(body);
        }
    }
}
