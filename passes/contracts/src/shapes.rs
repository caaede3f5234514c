//! Small questions about the form of specs and declarations.

use jvouch_semantics::model::{ClassId, Flags, MethodId, StateId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, method};

pub fn is_this(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::This(_))
}

pub fn as_spec(expr: &Expr) -> Option<&SpecExpr> {
    if let ExprKind::Spec(spec) = &expr.kind { Some(spec) } else { None }
}

pub fn as_description(expr: &Expr) -> Option<&Description> {
    if let SpecExpr::Description(description) = as_spec(expr)? { Some(description) } else { None }
}

/// The operands of the outermost `&&`s.
pub fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![expr],
    }
}

/// Whether it is `\result`, perhaps widened to compare with an integer.
pub fn is_result(expr: &Expr) -> bool {
    use jvouch_semantics::model::{Primitive, Type};
    match &expr.kind {
        ExprKind::Convert { conversion: Conversion::Numeric, operand, written: false } => {
            !matches!(expr.ty, Type::Primitive(Primitive::Float | Primitive::Double)) && is_result(operand)
        }
        ExprKind::Convert { conversion: Conversion::Element, operand, .. } => {
            crate::is_reference(&operand.ty) && is_result(operand)
        }
        _ => matches!(as_spec(expr), Some(SpecExpr::Result)),
    }
}

/// The `e` of a postcondition `\result == e`. Floats are excluded, since `0.0 == -0.0` leaves the result open.
pub fn defining_value(postcondition: &Expr) -> Option<&Expr> {
    use jvouch_semantics::model::{Primitive, Type};
    conjuncts(postcondition).into_iter().find_map(|conjunct| {
        let ExprKind::Binary(BinaryOp::Equal, left, right) = &conjunct.kind else { return None };
        let value = if is_result(left) { right } else { is_result(right).then_some(left)? };
        let is_float = matches!(value.ty, Type::Primitive(Primitive::Float | Primitive::Double));
        (!is_float && !Part::Expr(value).has_expr(&mut is_result)).then_some(&**value)
    })
}

/// Whether the postcondition has the conjunct `\fresh(\result)`.
pub fn promises_fresh_result(postcondition: &Expr) -> bool {
    conjuncts(postcondition).into_iter().any(|conjunct| {
        matches!(as_spec(conjunct), Some(SpecExpr::BuiltIn(BuiltIn::Fresh, operands)) if operands.iter().any(is_result))
    })
}

/// The values that an `assume` gives to abstract states of `this`, if that is all that it does.
pub fn state_settings(db: &dyn Db, assumed: &Expr, this: ClassId) -> Option<Vec<(StateId, bool)>> {
    fn collect(formula: &Formula, value: bool, this: ClassId, into: &mut Vec<(StateId, bool)>) -> Option<()> {
        match formula {
            Formula::Atom { target, state: State::Declared(state), .. } if target.kind == ExprKind::This(this) => {
                into.push((*state, value))
            }
            Formula::Not(operand) => collect(operand, !value, this, into)?,
            Formula::And(left, right) if value => {
                [left, right].iter().try_for_each(|it| collect(it, true, this, into))?
            }
            _ => return None,
        }
        Some(())
    }
    let description = as_description(assumed).filter(|it| matches!(it.pure, None | Some(Formula::Constant(true))))?;
    let mut settings = Vec::new();
    description.linear.iter().try_for_each(|it| collect(it, true, this, &mut settings))?;
    let is_abstract =
        |state| crate::state_definitions(db, state, this).iter().all(|(it, _)| !crate::extends(db, this, *it));
    let is_consistent = settings.iter().all(|(state, value)| !settings.contains(&(*state, !value)));
    (!settings.is_empty() && is_consistent && settings.iter().all(|(state, _)| is_abstract(*state))).then_some(settings)
}

pub fn has_call(expr: &Expr) -> bool {
    Part::Expr(expr).has_expr(&mut |it| matches!(it.kind, ExprKind::Call(_)))
}

/// Whether the part assigns to the local variable.
pub fn assigns_local(part: Part<'_>, local: LocalId) -> bool {
    part.has_expr(&mut |expr| match &expr.kind {
        ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => target.kind == ExprKind::Local(local),
        _ => false,
    })
}

/// Whether a call may run another method than the one that it names.
pub fn is_virtual(db: &dyn Db, call: &Call) -> bool {
    let callee = method(db, call.method);
    call.receiver.is_some()
        && !call.is_super
        && !callee.is_constructor()
        && !callee.flags.intersects(Flags::PRIVATE | Flags::FINAL)
}

pub fn class_of_owner(owner: Owner) -> ClassId {
    match owner {
        Owner::Method(id) => id.class,
        Owner::Field(id) => id.class,
        Owner::Initializer(class, _) => class,
    }
}

/// The methods whose calls may run the lambda.
pub fn implemented_methods(db: &dyn Db, lambda: &Lambda) -> Vec<MethodId> {
    let overridden =
        lambda.implements.iter().flat_map(|it| jvouch_semantics::overridden_methods(db, *it).iter().copied());
    lambda.implements.iter().copied().chain(overridden).collect()
}

/// The constructor that this one calls with `this(...)` or `super(...)`.
pub fn delegation(db: &dyn Db, constructor: MethodId) -> Option<MethodId> {
    crate::code_of(db, Owner::Method(constructor))?.block.statements.iter().find_map(|stmt| match &stmt.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) if method(db, call.method).is_constructor() => {
            Some(call.method)
        }
        _ => None,
    })
}

/// Whether only a write to the fields of `this` can change the condition.
pub fn reads_only_own_fields(db: &dyn Db, condition: &Expr) -> bool {
    !Part::Expr(condition).has_expr(&mut |expr| match &expr.kind {
        ExprKind::Field { receiver, field } => {
            let is_model = jvouch_semantics::field(db, *field).flags.contains(Flags::MODEL);
            is_model || !receiver.as_deref().is_some_and(is_this) && !crate::HeapField::Declared(*field).is_final(db)
        }
        ExprKind::Element { .. } => true,
        ExprKind::Call(call) => call.receiver.iter().chain(&call.arguments).any(|it| !crate::is_immutable(&it.ty)),
        ExprKind::Spec(spec) => match &**spec {
            SpecExpr::Description(it) => it.atoms().iter().any(|(target, state)| {
                let is_defined = |state| {
                    crate::state_definitions(db, state, state.class)
                        .iter()
                        .any(|(_, it)| it.atoms().iter().any(|it| matches!(it.1, State::Declared(_))))
                };
                matches!(state, State::Declared(state) if !is_this(target) || is_defined(*state))
            }),
            SpecExpr::BuiltIn(built_in, _) => {
                matches!(built_in, BuiltIn::InvariantFor | BuiltIn::NonNullElements | BuiltIn::Steps)
            }
            _ => false,
        },
        _ => false,
    })
}

pub fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert { operand, .. } => unconverted(operand),
        _ => expr,
    }
}

/// The parameters that a built-in case of a static method requires to be arrays of objects.
pub fn object_arrays_required(db: &dyn Db, case: &crate::ContractCase) -> Vec<usize> {
    let tested = |test: &Expr| match &test.kind {
        ExprKind::InstanceOf { operand, pattern } if pattern.ty.element().is_some_and(|it| !it.is_primitive()) => {
            if let ExprKind::Local(parameter) = operand.kind {
                Some(parameter.0 as usize)
            } else {
                None
            }
        }
        _ => None,
    };
    let is_fixed = case.is_built_in() && method(db, case.owner).is_static();
    case.requires().filter(|_| is_fixed).flat_map(conjuncts).filter_map(tested).collect()
}
