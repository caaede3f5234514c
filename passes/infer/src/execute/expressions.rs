//! Symbolic execution of expressions.

use jvouch_contracts::{contract, is_immutable, is_source};
use jvouch_semantics::field;
use jvouch_semantics::model::{Code, Flags, Primitive, Span, Type};
use jvouch_semantics::tree::*;

use super::library::{copied, spelled};
use super::{Run, State, YIELDED};
use crate::term::{Kind, Term};

/// How many elements of an array initializer are followed.
pub(super) const MOST_ELEMENTS: usize = 4;

impl Run<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, state: &mut State) -> Term {
        match &expr.kind {
            ExprKind::Constant(value) => self.constant(value, expr),
            ExprKind::Null => Term::atom("null"),
            ExprKind::This(id) if *id == self.class || self.depth > 0 => self.this.clone(),
            ExprKind::Current => self.current.clone(),
            ExprKind::Local(_) | ExprKind::Field { .. } | ExprKind::Element { .. } => {
                let place = self.place(expr, state);
                state.read(&place)
            }
            ExprKind::Length(array) => self.dereferenced(array, expr.span, state).length(),
            ExprKind::Call(call) => self.call(call, expr.span, state),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand, state);
                match op {
                    UnaryOp::Plus => operand,
                    UnaryOp::Not => operand.not(),
                    UnaryOp::Negate => match expr.ty.as_primitive().filter(|it| it.is_integral()) {
                        Some(_) if let Some(value) = operand.literal::<i32>() => Term::number(-i128::from(value)),
                        Some(width) => Term::new(Kind::Negated(width), [operand]),
                        None => Term::unknown(),
                    },
                    UnaryOp::Complement => Term::new(Kind::Prefix("~"), [operand]),
                }
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, expr, state),
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.expr(condition, state);
                condition.choose(&self.under(&condition, then, state), &self.under(&condition.not(), otherwise, state))
            }
            ExprKind::Assign { target, value } => self.assign(target, value, false, state),
            ExprKind::Update { target, value, postfix } => self.assign(target, value, *postfix, state),
            ExprKind::Convert { conversion, operand, written } => {
                self.convert(*conversion, operand, *written, expr, state)
            }
            ExprKind::InstanceOf { operand, pattern } => {
                let (operand, ty) = (self.expr(operand, state), self.type_name(&pattern.ty));
                if let (PatternKind::Type { binding: Some(variable), .. }, Some(ty)) = (&pattern.kind, &ty) {
                    state.locals.insert(variable.id, Term::new(Kind::Cast(ty.clone()), [operand.clone()]));
                }
                ty.map_or(Term::unknown(), |ty| Term::new(Kind::InstanceOf(ty), [operand]))
            }
            ExprKind::Switch(switch) => {
                *state = self.switch(switch, state.clone()).unwrap_or_else(|| state.clone());
                state.locals.remove(&YIELDED).unwrap_or_else(Term::unknown)
            }
            ExprKind::NewArray { dimensions } => {
                let lengths: Vec<_> = dimensions.iter().map(|length| self.expr(length, state)).collect();
                let needs = lengths.iter().map(|length| Term::atom(0).binary(BinaryOp::LessOrEqual, length));
                self.site(Code::Bounds, expr.span, needs.collect(), state);
                self.throwing(Some("NegativeArraySizeException".into()));
                Term::new(Kind::Fresh(expr.span), &lengths[..lengths.len().min(1)])
            }
            ExprKind::ArrayLiteral(elements) => {
                let array = Term::new(Kind::Fresh(expr.span), [Term::atom(elements.len())]);
                for (index, element) in elements.iter().enumerate().take(MOST_ELEMENTS) {
                    let value = self.expr(element, state);
                    state.write(array.element(&Term::atom(index)), value);
                }
                array
            }
            ExprKind::ArrayClone(array) => {
                let (array, start) = (self.dereferenced(array, expr.span, state), Term::atom(0));
                let copy = Term::new(Kind::Fresh(expr.span), [array.length()]);
                state.facts.push(copied(&array, &start, &copy, &start, &array.length()));
                copy
            }
            ExprKind::New(new) => self.create(new, expr.span, state),
            ExprKind::Concat(operands) => {
                let mut part = |operand: &Expr| {
                    let value = self.expr(operand, state);
                    if is_immutable(&operand.ty) { spelled(&value, &operand.ty) } else { Term::unknown() }
                };
                Term::concat(operands.iter().map(&mut part))
            }
            _ => Term::unknown(),
        }
    }

    /// Evaluates an operand that runs only if the condition holds.
    fn under(&mut self, condition: &Term, operand: &Expr, state: &mut State) -> Term {
        let length = state.path.len();
        state.path.push((condition.clone(), super::Reason::Branch));
        let value = self.expr(operand, state);
        state.path.truncate(length);
        value
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, whole: &Expr, state: &mut State) -> Term {
        use BinaryOp::*;
        let is_floating =
            left.ty.is_numeric() && matches!(left.ty.as_primitive(), Some(Primitive::Float | Primitive::Double));
        let left = self.expr(left, state);
        let right = match op {
            And | Implies => self.under(&left, right, state),
            Or => self.under(&left.not(), right, state),
            _ => self.expr(right, state),
        };
        if matches!(op, Divide | Remainder) {
            self.site(Code::Division, whole.span, vec![right.binary(NotEqual, &Term::atom(0))], state);
        }
        let width = whole.ty.as_primitive().filter(|_| matches!(op, Add | Subtract | Multiply | Divide | ShiftLeft));
        // With NaN about, none of the simplifications of terms would hold.
        if is_floating { Term::unknown() } else { left.arithmetic(op, width, &right) }
    }

    fn convert(
        &mut self,
        conversion: Conversion,
        operand: &Expr,
        written: bool,
        whole: &Expr,
        state: &mut State,
    ) -> Term {
        let value = self.expr(operand, state);
        let cast = |ty: Option<String>| ty.map_or(Term::unknown(), |ty| Term::new(Kind::Cast(ty), [value.clone()]));
        match (conversion, operand.ty.as_primitive().zip(whole.ty.as_primitive())) {
            (Conversion::Unbox, _) => {
                self.not_null(operand, &value, whole.span, state);
                whole.ty.as_primitive().map_or(Term::unknown(), |it| value.call(&format!("{}Value", it.keyword()), &[]))
            }
            (Conversion::Box | Conversion::Element, _) => Term::unknown(),
            (Conversion::Numeric, Some((from, to))) if from != to && !from.widens_to(to) => {
                cast(Some(to.keyword().into()))
            }
            (Conversion::Cast, _) if written && !matches!(whole.ty, Type::Variable(_)) => {
                let ty = self.type_name(&whole.ty);
                let fits = ty.clone().map_or(Term::unknown(), |ty| Term::new(Kind::InstanceOf(ty), [value.clone()]));
                self.site(Code::Cast, whole.span, vec![fits], state);
                cast(ty)
            }
            _ => value,
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr, gives_old: bool, state: &mut State) -> Term {
        let place = self.place(target, state);
        let old = state.read(&place);
        let outer = std::mem::replace(&mut self.current, old.clone());
        let new = self.expr(value, state);
        self.current = outer;
        if let ExprKind::Local(local) = target.kind {
            self.values.push((local, new.clone()));
        }
        self.note_write(place.parts().1.first());
        state.write(place, new.clone());
        if gives_old { old } else { new }
    }

    pub(super) fn note_write(&mut self, object: Option<&Term>) {
        self.writes |= object.is_some_and(|it| !matches!(it.kind(), Kind::Fresh(_)));
    }

    fn place(&mut self, expr: &Expr, state: &mut State) -> Term {
        match &expr.kind {
            ExprKind::Local(local) => Term::leaf(Kind::Local(*local)),
            ExprKind::Field { receiver, field: id } => {
                let declared = field(self.db, *id);
                let receiver = match receiver {
                    Some(receiver) => self.dereferenced(receiver, expr.span, state),
                    None => self.qualifier(id.class),
                };
                let is_foreign =
                    !is_source(self.db, id.class) && declared.flags.intersects(Flags::GHOST | Flags::MODEL);
                let kind = Kind::Field { name: declared.name, is_final: declared.flags.contains(Flags::FINAL) };
                if is_foreign { Term::unknown() } else { Term::new(kind, [receiver]) }
            }
            ExprKind::Element { array, index } => {
                let (array, index) = (self.dereferenced(array, expr.span, state), self.expr(index, state));
                let needs = vec![
                    Term::atom(0).binary(BinaryOp::LessOrEqual, &index.unbounded()),
                    index.unbounded().binary(BinaryOp::Less, &array.length()),
                ];
                self.site(Code::Bounds, expr.span, needs, state);
                array.element(&index)
            }
            _ => Term::unknown(),
        }
    }

    pub(super) fn dereferenced(&mut self, operand: &Expr, whole: Span, state: &mut State) -> Term {
        let value = self.expr(operand, state);
        self.not_null(operand, &value, whole, state);
        value
    }

    pub(super) fn not_null(&mut self, operand: &Expr, value: &Term, span: Span, state: &State) {
        self.site(Code::Null, span, self.being_set(operand, value), state);
    }

    /// What it takes for the operand not to be null.
    pub(super) fn being_set(&self, operand: &Expr, value: &Term) -> Vec<Term> {
        let is_promised =
            matches!(&operand.kind, ExprKind::Call(call) if contract(self.db, call.method).nullness.result);
        if operand.ty.is_reference() && !is_promised { value.is_set().conjuncts() } else { Vec::new() }
    }
}
