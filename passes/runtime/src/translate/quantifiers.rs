//! Quantifiers as loops between the bounds that their ranges give.

use jvouch_contracts::conjuncts;
use jvouch_semantics::model::{Primitive, Type};
use jvouch_semantics::tree::*;

use super::{Outcome, Translator, Value, Width, refuse};
use crate::java::{BIG_INTEGER, OBJECT};

/// `low <= high`, or `low < high` if it is strict.
struct Ordering<'a> {
    low: &'a Expr,
    high: &'a Expr,
    is_strict: bool,
}

fn orderings(condition: &Expr) -> Vec<Ordering<'_>> {
    let ExprKind::Binary(operator, left, right) = &condition.kind else { return Vec::new() };
    let ordering = |low, high, is_strict| Ordering { low, high, is_strict };
    match operator {
        _ if Width::of(&left.ty) == Width::Other => Vec::new(),
        BinaryOp::Less | BinaryOp::LessOrEqual => vec![ordering(left, right, *operator == BinaryOp::Less)],
        BinaryOp::Greater | BinaryOp::GreaterOrEqual => vec![ordering(right, left, *operator == BinaryOp::Greater)],
        BinaryOp::Equal => vec![ordering(left, right, false), ordering(right, left, false)],
        _ => Vec::new(),
    }
}

/// The variable `v` if the expression is `v`, or else `v + c` (if `upward`) or `v - c` (if not) for a constant
/// `c >= 0`.
fn bounded_variable(expr: &Expr, upward: bool) -> Option<LocalId> {
    let is_natural = |it: &Expr| matches!(it.kind, ExprKind::Constant(jvouch_semantics::model::Constant::Integer(0..)));
    match &expr.kind {
        ExprKind::Local(id) => Some(*id),
        ExprKind::Convert { conversion: Conversion::Numeric, operand, written: false } => {
            bounded_variable(operand, upward)
        }
        ExprKind::Binary(BinaryOp::Add, left, right) if upward && is_natural(right) => bounded_variable(left, upward),
        ExprKind::Binary(BinaryOp::Subtract, left, right) if !upward && is_natural(right) => {
            bounded_variable(left, upward)
        }
        _ => None,
    }
}

fn mentions(expr: &Expr, variables: &[Variable]) -> bool {
    Part::Expr(expr).has_expr(&mut |it| variables.iter().any(|variable| it.kind == ExprKind::Local(variable.id)))
}

/// An upper or lower bound of a variable that mentions none of `unbound`, and whether it is strict.
fn bound<'a>(
    facts: &[Ordering<'a>],
    of: LocalId,
    upper: bool,
    unbound: &[Variable],
    fuel: usize,
) -> Option<(&'a Expr, bool)> {
    let sides =
        facts.iter().map(|it| if upper { (it.low, it.high, it.is_strict) } else { (it.high, it.low, it.is_strict) });
    let mut beyond = sides
        .filter(|(near, ..)| bounded_variable(near, upper) == Some(of))
        .map(|(_, far, is_strict)| (far, is_strict));
    let direct = beyond.clone().find(|(far, _)| !mentions(far, unbound));
    direct.or_else(|| {
        beyond.find_map(|(far, _)| bound(facts, bounded_variable(far, !upper)?, upper, unbound, fuel.checked_sub(1)?))
    })
}

/// The conditions that a value of the variables must meet to affect the quantifier's result.
fn restrictions<'a>(quantifier: Quantifier, range: Option<&'a Expr>, mut body: &'a Expr) -> Vec<&'a Expr> {
    let mut found = range.map(conjuncts).unwrap_or_default();
    match quantifier {
        Quantifier::Exists | Quantifier::NumOf => found.extend(conjuncts(body)),
        Quantifier::ForAll => {
            while let ExprKind::Binary(BinaryOp::Implies, premise, conclusion) = &body.kind {
                found.extend(conjuncts(premise));
                body = conclusion;
            }
        }
        _ => {}
    }
    found
}

fn type_range(primitive: Option<Primitive>) -> (i64, i64) {
    match primitive {
        Some(Primitive::Boolean) => (0, 1),
        Some(Primitive::Byte) => (i8::MIN.into(), i8::MAX.into()),
        Some(Primitive::Short) => (i16::MIN.into(), i16::MAX.into()),
        Some(Primitive::Char) => (0, u16::MAX.into()),
        Some(Primitive::Int) => (i32::MIN.into(), i32::MAX.into()),
        _ => (i64::MIN, i64::MAX),
    }
}

impl Translator<'_> {
    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        variables: &[Variable],
        range: Option<&Expr>,
        body: &Expr,
    ) -> Outcome<Value> {
        use Quantifier::*;
        let support = self.support.clone();
        let values = format!("{support}.Values");
        let (holder, start, width) = match quantifier {
            ForAll | Exists => ("boolean", (quantifier == ForAll).to_string(), Width::Other),
            NumOf => ("long", "0".into(), Width::Long(62)),
            SeqDef => (&*values, format!("new {values}()"), Width::Other),
            _ if Width::of(&body.ty) == Width::Other => return refuse("this quantifier"),
            Sum | Product => (BIG_INTEGER, format!("{support}.big({})", u8::from(quantifier == Product)), Width::Big),
            _ => (BIG_INTEGER, "null".into(), Width::Big),
        };
        let (result, label) = (self.variable(holder), self.fresh("all"));
        let restrictions = restrictions(quantifier, range, body);
        let (loops, ()) = self.nested(|it| {
            for guard in it.guards(&restrictions, variables) {
                let holds = it.exact(guard)?;
                it.emit(format!("if (!{holds}) break {label};"));
            }
            let facts: Vec<Ordering> = restrictions.iter().flat_map(|it| orderings(it)).collect();
            (0..variables.len()).try_for_each(|index| it.open_loop(&facts, &variables[index..]))?;
            if let Some(range) = range {
                let holds = it.exact(range)?;
                it.emit(format!("if (!{holds}) continue;"));
            }
            let value = it.value(body)?;
            let (plain, big) = (value.text.clone(), it.widened(value, Width::Big));
            it.emit(match quantifier {
                ForAll | Exists => format!("if ({plain} != {start}) {{ {result} = !{start}; break {label}; }}"),
                NumOf => format!("if ({plain}) {result}++;"),
                SeqDef => format!("{result}.add({big});"),
                Sum => format!("{result} = {result}.add({big});"),
                Product => format!("{result} = {result}.multiply({big});"),
                _ => format!(
                    "{result} = {result} == null ? {big} : {result}.{}({big});",
                    if quantifier == Max { "max" } else { "min" }
                ),
            });
            it.emit("} ".repeat(variables.len()));
            Ok(())
        })?;
        self.emit(format!("{result} = {start}; {label}: {{ {loops}}}"));
        if matches!(quantifier, Max | Min) {
            self.emit(format!("if ({result} == null) throw {support}.UNKNOWN;"));
        }
        Ok(Value {
            text: if quantifier == SeqDef { format!("(({OBJECT}[]) {result}.toArray())") } else { result },
            width,
        })
    }

    /// The restrictions that can be tested before the loops. The bounds may be undefined unless they hold.
    fn guards<'e>(&self, restrictions: &[&'e Expr], variables: &[Variable]) -> Vec<&'e Expr> {
        let is_constant = |it: &&Expr| !mentions(it, variables);
        let (leading, rest) = restrictions.split_at(restrictions.iter().copied().take_while(is_constant).count());
        let among_bounds = rest.iter().copied().take_while(|it| is_constant(it) || !orderings(it).is_empty());
        leading.iter().copied().chain(among_bounds.filter(|it| is_constant(it) && self.cannot_throw(it))).collect()
    }

    /// Starts the loop over the first of the variables that have no value yet.
    fn open_loop(&mut self, facts: &[Ordering], unbound: &[Variable]) -> Outcome<()> {
        let Variable { id, ty, name, .. } = &unbound[0];
        let is_boolean = *ty == Type::Primitive(Primitive::Boolean);
        if Width::of(ty) == Width::Other && !is_boolean {
            return Err(format!("a quantifier over every {}", jvouch_semantics::display(self.db, ty)));
        }
        let (least, greatest) = type_range(ty.as_primitive());
        let mut end = |upper: bool, limit: i64| match bound(facts, *id, upper, unbound, unbound.len()) {
            Some((expr, is_strict)) => {
                let (step, nearest) = if upper { (BinaryOp::Subtract, "min") } else { (BinaryOp::Add, "max") };
                let unbounded = Type::Spec(jvouch_semantics::model::SpecType::BigInt);
                let mut value = self.value(expr)?;
                if is_strict {
                    let one = Value { text: "1".into(), width: Width::Int(2) };
                    value = self.integer_operation(step, value, one, &unbounded, &unbounded)?;
                }
                Ok(format!("java.lang.Math.{nearest}({limit}L, {})", self.clamped(value)))
            }
            None if greatest <= u16::MAX.into() => Ok(limit.to_string()),
            None => Err(format!("a quantifier with no {} bound on {name}", if upper { "upper" } else { "lower" })),
        };
        let (first, last) = (end(false, least)?, end(true, greatest)?);
        let (counter, left, support) = (self.fresh("i"), self.fresh("left"), &self.support);
        self.emit(format!("for (long {counter} = {first}, {left} = {support}.rounds({counter}, {last}); {left} > 0; {left}--, {counter}++) {{"));
        let counted = Value { text: counter.clone(), width: Width::Long(64) };
        let value = match ty {
            _ if is_boolean => Value::plain(format!("({counter} == 1)")),
            Type::Primitive(_) => self.narrowed(counted, ty),
            _ => counted,
        };
        self.scope.locals.insert(*id, value);
        Ok(())
    }
}
