//! Symbolic execution of expressions.

use jvouch_contracts::{code_of, contract, enclosing_classes, is_immutable, is_source};
use jvouch_effects::standing;
use jvouch_semantics::model::{ClassId, Code, Constant, Flags, MethodId, Primitive, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, erasure, field, locate, method};

use super::{Run, State, YIELDED};
use crate::term::{Kind, Term};

/// How many calls deep a callee's result is worked out from its code.
const INLINING_DEPTH: u32 = 2;
/// How many elements of an array initializer are followed.
const MOST_ELEMENTS: usize = 4;

/// That `count` elements from `start` on now hold `value`, which may mention the counter.
fn filled(array: &Term, start: &Term, count: &Term, value: &Term) -> Term {
    let counter = Term::leaf(Kind::Bound);
    let range = Term::atom(0)
        .binary(BinaryOp::LessOrEqual, &counter)
        .binary(BinaryOp::And, &counter.binary(BinaryOp::Less, count));
    let element = Term::new(Kind::Element, [array.clone(), start.binary(BinaryOp::Add, &counter)]);
    range.quantify("forall", &Term::new(Kind::Now, [element]).binary(BinaryOp::Equal, value))
}

fn copied(source: &Term, from: &Term, target: &Term, to: &Term, count: &Term) -> Term {
    let index = from.binary(BinaryOp::Add, &Term::leaf(Kind::Bound));
    filled(target, to, count, &Term::new(Kind::Element, [source.clone(), index]))
}

impl Run<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, state: &mut State) -> Term {
        match &expr.kind {
            ExprKind::Constant(value) => self.constant(value, expr),
            ExprKind::Null => Term::atom("null"),
            ExprKind::This(id) if *id == self.class || self.depth > 0 => self.this.clone(),
            ExprKind::Current => self.current.clone(),
            ExprKind::Local(local) => state.locals.get(local).cloned().unwrap_or_else(Term::unknown),
            ExprKind::Field { .. } | ExprKind::Element { .. } => {
                let location = self.location(expr, state);
                state.read(&location)
            }
            ExprKind::Length(array) => self.dereferenced(array, expr.span, state).length(),
            ExprKind::Call(call) => self.call(call, expr.span, state),
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand, state);
                match op {
                    UnaryOp::Plus => operand,
                    UnaryOp::Not => operand.not(),
                    UnaryOp::Negate => match expr.ty.as_primitive().filter(|it| it.is_integral()) {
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
                Term::new(Kind::Fresh(expr.span), &lengths[..lengths.len().min(1)])
            }
            ExprKind::ArrayLiteral(elements) => {
                let array = Term::new(Kind::Fresh(expr.span), [Term::atom(elements.len())]);
                for (index, element) in elements.iter().enumerate().take(MOST_ELEMENTS) {
                    let value = self.expr(element, state);
                    state.write(Term::new(Kind::Element, [array.clone(), Term::atom(index)]), value);
                }
                array
            }
            ExprKind::ArrayClone(array) => {
                let (array, start) = (self.dereferenced(array, expr.span, state), Term::atom(0));
                let copy = Term::new(Kind::Fresh(expr.span), [array.length()]);
                state.facts.push(copied(&array, &start, &copy, &start, &array.length()));
                copy
            }
            ExprKind::New(new) => {
                let arguments: Vec<_> = new.arguments.iter().map(|argument| self.expr(argument, state)).collect();
                self.callee_needs(new.constructor, &Term::unknown(), &arguments, expr.span, state);
                let object = Term::leaf(Kind::Fresh(expr.span));
                self.inline(new.constructor, object.clone(), arguments, state);
                object
            }
            ExprKind::Concat(operands) => {
                let parts: Vec<_> = operands.iter().map(|operand| self.expr(operand, state)).collect();
                let whole =
                    parts.into_iter().reduce(|all, part| Term::new(Kind::Binary(BinaryOp::Add, None), [all, part]));
                whole.filter(|_| operands.iter().all(|it| is_immutable(&it.ty))).unwrap_or_else(Term::unknown)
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
                whole.ty.as_primitive().map_or(Term::unknown(), |primitive| {
                    Term::new(
                        Kind::Call { name: format!("{}Value", primitive.keyword()).into(), reads_heap: false },
                        [value],
                    )
                })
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
        let location = self.location(target, state);
        let old =
            if matches!(target.kind, ExprKind::Local(_)) { self.expr(target, state) } else { state.read(&location) };
        let outer = std::mem::replace(&mut self.current, old.clone());
        let new = self.expr(value, state);
        self.current = outer;
        match target.kind {
            ExprKind::Local(local) => _ = state.locals.insert(local, new.clone()),
            _ => state.write(location, new.clone()),
        }
        if gives_old { old } else { new }
    }

    fn location(&mut self, expr: &Expr, state: &mut State) -> Term {
        match &expr.kind {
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
                    Term::atom(0).binary(BinaryOp::LessOrEqual, &index),
                    index.binary(BinaryOp::Less, &array.length()),
                ];
                self.site(Code::Bounds, expr.span, needs, state);
                Term::new(Kind::Element, [array, index])
            }
            _ => Term::unknown(),
        }
    }

    fn dereferenced(&mut self, operand: &Expr, whole: Span, state: &mut State) -> Term {
        let value = self.expr(operand, state);
        self.not_null(operand, &value, whole, state);
        value
    }

    pub(super) fn not_null(&mut self, operand: &Expr, value: &Term, span: Span, state: &State) {
        if operand.ty.is_reference() && !matches!(value.kind(), Kind::This | Kind::Fresh(_)) {
            self.site(Code::Null, span, vec![value.binary(BinaryOp::NotEqual, &Term::atom("null"))], state);
        }
    }

    fn call(&mut self, call: &Call, span: Span, state: &mut State) -> Term {
        let (db, id) = (self.db, call.method);
        let receiver = match &call.receiver {
            Some(receiver) => self.dereferenced(receiver, span, state),
            None => self.qualifier(id.class),
        };
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.expr(argument, state)).collect();
        self.callee_needs(id, &receiver, &arguments, span, state);
        let (declared, called) = (method(db, id), contract(db, id));
        if called.built_in && called.is_pure && !declared.is_constructor() && !declared.flags.contains(Flags::MODEL) {
            let mut operands = call.receiver.iter().chain(&call.arguments);
            let kind = Kind::Call { name: declared.name, reads_heap: operands.any(|it| !is_immutable(&it.ty)) };
            return Term::new(kind, [vec![receiver], arguments].concat());
        }
        match (id.class.0.as_str(), declared.name.as_str(), &arguments[..]) {
            ("java/lang/System", "arraycopy", [source, from, target, to, count]) => {
                state.facts.push(copied(source, from, target, to, count));
            }
            ("java/util/Arrays", "fill", [array, value]) => {
                state.facts.push(filled(array, &Term::atom(0), &array.length(), value));
            }
            ("java/util/Arrays", "fill", [array, from, to, value]) => {
                state.facts.push(filled(array, from, &to.binary(BinaryOp::Subtract, from), value));
            }
            _ => {}
        }
        self.inline(id, receiver, arguments, state).unwrap_or_else(Term::unknown)
    }

    /// The callee's own proposal will say the same, and a spec that calls it would have to prove that it ends.
    fn inline(&self, id: MethodId, receiver: Term, arguments: Vec<Term>, state: &mut State) -> Option<Term> {
        let db = self.db;
        let code = code_of(db, Owner::Method(id))
            .filter(|_| self.depth < INLINING_DEPTH && standing(db, id).cycle.is_empty())?;
        let mut inlined = Run::new(db, self.class, receiver, self.depth + 1);
        inlined.in_loop = self.in_loop;
        inlined.method(code, arguments);
        let last = inlined.returns().next_back().map(|(_, end)| end.writes.clone()).unwrap_or_default();
        for (location, _) in last {
            state.write(location.clone(), inlined.merged(|_, end| end.read(&location)));
        }
        for (_, end) in inlined.returns() {
            state.facts.extend(end.facts.iter().map(|fact| end.branches(0).binary(BinaryOp::Implies, fact)));
        }
        Some(inlined.merged(|value, _| value.clone()))
    }

    /// The callee's precondition and non-null parameters, in the caller's terms.
    fn callee_needs(&mut self, id: MethodId, receiver: &Term, arguments: &[Term], span: Span, state: &State) {
        if self.depth > 0 {
            return;
        }
        let called = contract(self.db, id);
        let non_null = arguments.iter().zip(&called.nullness.parameters).filter(|(_, is_non_null)| **is_non_null);
        let needs = non_null.map(|(argument, _)| argument.binary(BinaryOp::NotEqual, &Term::atom("null")));
        self.site(Code::Null, span, needs.collect(), state);

        let mut callee = Run::new(self.db, self.class, receiver.clone(), INLINING_DEPTH);
        let locals = (0..).map(LocalId).zip(arguments.iter().cloned()).collect();
        let mut entry = State { locals, writes: state.writes.clone(), ..State::default() };
        let cases = called.cases.iter().filter(|case| case.admits && !case.is_exceptional());
        let admitted: Vec<_> =
            cases.map(|case| Term::all(case.requires().map(|it| callee.expr(it, &mut entry)))).collect();
        self.site(Code::Precondition, span, Term::any(admitted).conjuncts(), state);
    }

    /// A constant keeps its spelling if that means the same wherever the spec stands.
    fn constant(&self, value: &Constant, expr: &Expr) -> Term {
        let (file, range) = locate(self.db, expr.span);
        let written = file.text(self.db).get(std::ops::Range::from(range)).unwrap_or_default();
        let is_name = self.depth == 0
            && written.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter))
            && written.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase));
        let is_text = written.starts_with(['\'', '"']) && !written.contains(['\n', '\r', '*', '+']);
        match value {
            Constant::Boolean(value) => Term::atom(value),
            Constant::Integer(_) | Constant::String(_)
                if is_name || is_text || written.starts_with("0x") && !written.contains(' ') =>
            {
                Term::atom(written)
            }
            Constant::Integer(value) => {
                i32::try_from(*value).map_or_else(|_| Term::atom(format!("{value}L")), Term::atom)
            }
            _ => Term::unknown(),
        }
    }

    /// What stands before a static member of the class: nothing, inside it.
    fn qualifier(&self, owner: ClassId) -> Term {
        let is_around = enclosing_classes(self.db, self.class).any(|it| it == owner);
        if is_around { Term::atom("") } else { self.type_name(&Type::class(owner)).map_or(Term::unknown(), Term::atom) }
    }

    pub(super) fn type_name(&self, ty: &Type) -> Option<String> {
        match erasure(self.db, ty) {
            Type::Primitive(primitive) => Some(primitive.keyword().into()),
            Type::Array(element) => Some(self.type_name(&element)? + "[]"),
            Type::Class(ty) => {
                let (named, here) = (class(self.db, ty.class)?, class(self.db, self.class)?);
                Some(match named.outer {
                    Some(outer) if enclosing_classes(self.db, self.class).any(|it| it == outer) => {
                        named.name.to_string()
                    }
                    Some(outer) => format!("{}.{}", self.type_name(&Type::class(outer))?, named.name),
                    None if named.package == here.package || named.package == "java.lang" => named.name.to_string(),
                    None => format!("{}.{}", named.package, named.name),
                })
            }
            _ => None,
        }
    }
}
