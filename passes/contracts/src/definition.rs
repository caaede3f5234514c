//! What the body of a pure method computes, as one expression.

use jvouch_semantics::model::Nesting;
use jvouch_semantics::model::{ClassId, Constant, Flags, MethodId, Primitive, Span, SpecType, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Arith, Db, MethodKey, implementation, is_pure, method, overridden_methods};

use crate::*;

/// Limits the size of the expression, since the code after an `if` is copied into both of its branches.
const MOST_BRANCHES: usize = 64;

/// Adds a postcondition that equates the result with the body. This applies to a model method, and to a pure method `m`
/// that promises `\result == m(...)`.
pub(crate) fn define_by_body(db: &dyn Db, id: MethodId, cases: &mut Vec<ContractCase>) {
    let mut is_wanted = method(db, id).flags.contains(Flags::MODEL);
    for case in cases.iter_mut() {
        for clause in &mut case.spec.clauses {
            if let ClauseKind::Ensures(promise) = &mut clause.kind
                && conjuncts(promise).len() == 1
                && defining_value(promise).is_some_and(|it| is_own_call(db, id, case.owner, it))
            {
                (promise.kind, is_wanted) = (ExprKind::Constant(Constant::Boolean(true)), true);
            }
        }
    }
    let is_defined = cases
        .iter()
        .flat_map(ContractCase::ensures)
        .any(|it| Part::Expr(it).has_expr(&mut |it| defining_value(it).is_some()));
    let Some(promise) = (is_wanted && !is_defined).then(|| promise_of_body(db, id)).flatten() else { return };
    let span = promise.span;
    let spec = SpecCase {
        behavior: Behavior::Any,
        clauses: vec![Clause { kind: ClauseKind::Ensures(promise), span }],
        source: SpecSource::Source,
        span,
    };
    cases.push(ContractCase { owner: id, spec, admits: false, applications: Vec::new() });
}

fn is_own_call(db: &dyn Db, id: MethodId, owner: MethodId, expr: &Expr) -> bool {
    let ExprKind::Call(call) = &unconverted(expr).kind else { return false };
    (call.method == id || overridden_methods(db, id).contains(&call.method))
        && !call.is_super
        && call.receiver.as_ref().is_none_or(|it| it.kind == ExprKind::This(owner.class))
        && call.arguments.iter().zip(0..).all(|(it, index)| it.kind == ExprKind::Local(LocalId(index)))
}

pub fn overriders_in_build(db: &dyn Db, id: MethodId) -> Vec<MethodId> {
    #[salsa::tracked(returns(clone))]
    fn overriders_query(db: &dyn Db, key: MethodKey) -> Vec<MethodId> {
        let id = key.id(db);
        let below = descendants(db, id.class).iter().filter(|_| !method(db, id).is_static());
        let mut overriders: Vec<MethodId> =
            below.filter_map(|it| implementation(db, *it, id)).filter(|it| *it != id).collect();
        overriders.sort();
        overriders.dedup();
        overriders
    }
    overriders_query(db, id.key(db))
}

fn promise_of_body(db: &dyn Db, id: MethodId) -> Option<Expr> {
    let ty = &method(db, id).result;
    // `==` does not determine a float: `0.0 == -0.0`, and NaN equals nothing.
    let is_float = matches!(ty, Type::Primitive(Primitive::Float | Primitive::Double));
    let value = value_of_body(db, id, &|it| is_pure(db, it)).filter(|_| !is_float)?;
    let span = value.span;
    let binary =
        |op, left, right| Expr::new(ExprKind::Binary(op, Box::new(left), Box::new(right)), Type::BOOLEAN, span);
    let equation = binary(BinaryOp::Equal, spec(SpecExpr::Result, ty, span), value);
    let unless_overridden = |promise, overrider: &MethodId| {
        let operand = Box::new(Expr::new(ExprKind::This(id.class), Type::class(id.class), span));
        let pattern = Box::new(Pattern {
            kind: PatternKind::Type { binding: None, total: false },
            ty: Type::class(overrider.class),
            span,
        });
        binary(BinaryOp::Or, Expr::new(ExprKind::InstanceOf { operand, pattern }, Type::BOOLEAN, span), promise)
    };
    Some(overriders_in_build(db, id).iter().fold(equation, unless_overridden))
}

/// The result of a method as one expression, if callers know the method by its body and that only declares variables,
/// branches and returns.
pub fn returned_expression(db: &dyn Db, id: MethodId) -> Option<&Expr> {
    #[salsa::tracked]
    fn returned_expression_query(db: &dyn Db, key: MethodKey) -> Option<Expr> {
        let (id, called) = (key.id(db), crate::contract(db, key.id(db)));
        let code = code_of(db, Owner::Method(id)).filter(|_| !called.means_contract() && !called.has_precondition())?;
        let mut throws = false;
        code.block.walk(&mut |part| {
            throws |= matches!(
                part,
                Part::Stmt(Stmt { kind: StmtKind::Throw(_) | StmtKind::Assert { .. } | StmtKind::Spec(_), .. })
            );
            true
        });
        let is_callable =
            |it: MethodId| is_pure(db, it) || crate::is_source(db, it.class) && !method(db, it).is_constructor();
        value_of_body(db, id, &is_callable).filter(|_| !throws)
    }
    returned_expression_query(db, id.key(db)).as_ref()
}

fn value_of_body(db: &dyn Db, id: MethodId, is_callable: &dyn Fn(MethodId) -> bool) -> Option<Expr> {
    let (ty, code) = (&method(db, id).result, code_of(db, Owner::Method(id))?);
    if ty.is_void() {
        return None;
    }
    // A local class continues the variable numbering of the code around it, while a spec numbers parameters from 0.
    let is_local = |it| {
        jvouch_semantics::class(db, it).is_some_and(|it| matches!(it.nesting, Nesting::Local | Nesting::Anonymous))
    };
    let names_variable = || {
        code.block.statements.iter().any(|it| Part::Stmt(it).has_expr(&mut |it| matches!(it.kind, ExprKind::Local(_))))
    };
    if crate::enclosing_classes(db, id.class).any(is_local) && names_variable() {
        return None;
    }
    let statements: Vec<&Stmt> = code.block.statements.iter().collect();
    let (span, mut branches) = (statements.last()?.span, 0);
    let Outcome::Value(value) = outcome(&statements, &mut branches)? else { return None };
    // In a spec, boxing equal values gives the same object. So the body is usable only if it cannot tell boxes apart.
    let is_box = |it: &Expr| matches!(it.kind, ExprKind::Convert { conversion: Conversion::Box, .. });
    let compares_objects = |it: &Expr| {
        matches!(&it.kind, ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, a, b) if [a, b].iter().all(|it| it.ty.is_reference() && it.ty != Type::Null))
            || matches!(&it.kind, ExprKind::Call(call) if !crate::is_in_jdk(db, call.method.class) && call.arguments.iter().any(|it| it.ty.is_reference()))
    };
    let has = |test: &dyn Fn(&Expr) -> bool| Part::Expr(&value).has_expr(&mut |it| test(it));
    if has(&|it| !fits_in_a_spec(it, is_callable)) || has(&is_box) && (!ty.is_primitive() || has(&compares_objects)) {
        return None;
    }
    let wraps = arithmetic(db, id.class, Some(id)).code != Arith::Math
        && !matches!(ty, Type::Spec(it) if *it != SpecType::BigInt);
    Some(if wraps { spec(SpecExpr::BuiltIn(BuiltIn::JavaMath, vec![value]), ty, span) } else { Expr { span, ..value } })
}

fn spec(form: SpecExpr, ty: &Type, span: Span) -> Expr {
    Expr::new(ExprKind::Spec(Box::new(form)), ty.clone(), span)
}

fn fits_in_a_spec(expr: &Expr, is_callable: &dyn Fn(MethodId) -> bool) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Call(call) => is_callable(call.method) && !expr.ty.is_class(ClassId::named(STRING)),
        Convert { .. } => true,
        InstanceOf { pattern, .. } => matches!(pattern.kind, PatternKind::Type { .. }),
        Switch(switch) => {
            switch.cases.iter().all(|it| matches!(&it.body[..], [Stmt { kind: StmtKind::Yield(..), .. }]))
        }
        kind => matches!(
            kind,
            Constant(_)
                | Null
                | This(_)
                | Local(_)
                | Field { .. }
                | Length(_)
                | Element { .. }
                | Unary(..)
                | Binary(..)
                | Conditional { .. }
                | Spec(_)
        ),
    }
}

enum Outcome {
    Value(Expr),
    Throws,
}

/// None unless the statements only declare, branch, return and throw.
fn outcome(statements: &[&Stmt], branches: &mut usize) -> Option<Outcome> {
    let (first, rest) = statements.split_first()?;
    let mut after = |start: Vec<&Stmt>| outcome(&[&start[..], rest].concat(), branches);
    Some(match &first.kind {
        StmtKind::Return(value) => Outcome::Value(value.clone()?),
        StmtKind::Throw(_) => Outcome::Throws,
        StmtKind::Empty | StmtKind::Assert { .. } => after(Vec::new())?,
        StmtKind::Spec(it) if !matches!(**it, SpecStatement::Set(_) | SpecStatement::Havoc(_)) => after(Vec::new())?,
        StmtKind::Block(block) => after(block.statements.iter().collect())?,
        StmtKind::Local(variable, Some(value)) => match after(Vec::new())? {
            Outcome::Value(body) => {
                let ty = body.ty.clone();
                Outcome::Value(spec(
                    SpecExpr::Let { variable: (**variable).clone(), value: value.clone(), body },
                    &ty,
                    first.span,
                ))
            }
            throws => throws,
        },
        StmtKind::If { condition, then, otherwise } => {
            *branches += 1;
            let starts = [Some(&**then), otherwise.as_deref()]
                .map(|it| it.into_iter().chain(rest.iter().copied()).collect::<Vec<_>>());
            if *branches > MOST_BRANCHES {
                return None;
            }
            match (outcome(&starts[0], branches)?, outcome(&starts[1], branches)?) {
                (Outcome::Value(then), Outcome::Value(otherwise)) => {
                    let ty = if then.ty == Type::Null { otherwise.ty.clone() } else { then.ty.clone() };
                    let [condition, then, otherwise] = [condition.clone(), then, otherwise].map(Box::new);
                    Outcome::Value(Expr::new(ExprKind::Conditional { condition, then, otherwise }, ty, first.span))
                }
                (Outcome::Throws, other) | (other, Outcome::Throws) => other,
            }
        }
        _ => return None,
    })
}
