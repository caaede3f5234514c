//! From typed spec expressions to Java.
//!
//! An expression becomes statements that run first, and a Java expression with no side effects. All types are erased,
//! and every member is reached through the class that declares it, so that the result means the same wherever it is
//! placed.

mod built_ins;
pub mod formulas;
pub mod members;
mod numbers;
mod old;
mod quantifiers;
mod shared;
mod shortcuts;
mod statements;

use std::cell::{Cell, RefCell};

use jvouch_semantics::model::{ClassId, Constant, Primitive, Span, SpecType, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Arith, Db, locate};
use rustc_hash::FxHashMap;

use crate::java::{OBJECT, Viewpoint, default_value, units_literal};
use crate::{Ghost, Untracked};
pub use numbers::Width;

/// The error names what cannot run.
pub type Outcome<T> = Result<T, String>;

pub fn refuse<T>(what: &str) -> Outcome<T> {
    Err(what.to_owned())
}

/// A Java expression that binds as tightly as a name.
#[derive(Clone, Debug)]
pub struct Value {
    pub text: String,
    pub width: Width,
}

impl Value {
    pub fn of(text: impl Into<String>, ty: &Type) -> Value {
        Value { text: text.into(), width: Width::of(ty) }
    }

    pub fn plain(text: impl Into<String>) -> Value {
        Value { text: text.into(), width: Width::Other }
    }
}

/// What the translations within one file share.
pub struct Shared<'a> {
    pub untracked: &'a Untracked,
    pub names: Cell<u32>,
    pub lost: RefCell<Vec<Ghost>>,
}

/// What the names in a spec stand for.
#[derive(Clone, Default)]
pub struct Scope {
    /// The class whose `this` is the running object.
    pub this: Option<ClassId>,
    /// The values of the spec's variables. One that is missing belongs to the code around the check.
    pub locals: FxHashMap<LocalId, Value>,
    /// The locals that have a value when the method starts.
    pub at_entry: FxHashMap<LocalId, Value>,
    pub ghosts: FxHashMap<LocalId, Span>,
    pub result: Option<Value>,
    pub loop_count: Option<Value>,
    /// The variable that says whether the spec case applies. If it does not, nothing need be saved for `\old`.
    pub case: Option<String>,
    /// In a compact constructor, the fields are not assigned yet and the parameters hold their values.
    pub fields_are_parameters: bool,
}

/// Statements that have been translated.
#[derive(Default)]
pub struct Fragment {
    declarations: String,
    statements: String,
    pub makes_calls: bool,
    pub cannot_throw: bool,
}

impl Fragment {
    pub fn code(&self) -> String {
        format!("{}{}", self.declarations, self.statements)
    }
}

/// Translates the specs of one method, lambda or generated member.
pub struct Translator<'a> {
    pub db: &'a dyn Db,
    pub view: Viewpoint<'a>,
    /// The name of the nested class that checks call.
    pub support: String,
    pub shared: &'a Shared<'a>,
    pub scope: Scope,
    pub arith: Arith,
    /// The code that must run when the method starts, or `None` if there is no place for such code.
    pub entry: Option<String>,
    /// Whether code that may write the heap has run before `entry`, as in some constructors.
    pub entry_is_late: bool,
    /// The values that `entry` saves for each spec case, each with the variable that holds any exception from computing
    /// it.
    saved: FxHashMap<(Expr, Option<String>), (Value, String)>,
    in_old: bool,
    current: Option<Value>,
    fragment: Fragment,
}

impl<'a> Translator<'a> {
    pub fn new(view: Viewpoint<'a>, support: String, shared: &'a Shared<'a>, arith: Arith) -> Translator<'a> {
        let (scope, fragment) = (Scope { this: Some(view.class), ..Scope::default() }, Fragment::default());
        let (entry, saved, current) = Default::default();
        Translator {
            db: view.db,
            view,
            support,
            shared,
            scope,
            arith,
            entry,
            entry_is_late: false,
            saved,
            in_old: false,
            current,
            fragment,
        }
    }

    pub fn fresh(&self, purpose: &str) -> String {
        format!("${purpose}{}", self.shared.names.replace(self.shared.names.get() + 1))
    }

    pub fn source(&self, span: Span) -> &'a str {
        let (file, range) = locate(self.db, span);
        file.text(self.db).get(std::ops::Range::<usize>::from(range)).unwrap_or_default()
    }

    /// Collects what `translate` emits.
    pub fn fragment<T>(&mut self, translate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(Fragment, T)> {
        let outer = std::mem::take(&mut self.fragment);
        let result = translate(self);
        let inner = std::mem::replace(&mut self.fragment, outer);
        Ok((inner, result?))
    }

    /// Takes the statements that `translate` emits, for the caller to put under a condition or in a loop.
    fn nested<T>(&mut self, translate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(String, T)> {
        let outer = std::mem::take(&mut self.fragment.statements);
        let result = translate(self);
        let inner = std::mem::replace(&mut self.fragment.statements, outer);
        Ok((inner, result?))
    }

    pub fn emit(&mut self, statements: impl AsRef<str>) {
        self.fragment.statements += statements.as_ref();
        self.fragment.statements.push(' ');
    }

    /// Declares a variable for the whole fragment.
    fn variable(&mut self, ty: &str) -> String {
        let name = self.fresh("t");
        self.fragment.declarations += &format!("{ty} {name} = {}; ", default_value(ty));
        name
    }

    /// Evaluates a value at this point, and stores it in a variable.
    fn stored(&mut self, value: Value, ty: &Type) -> Outcome<Value> {
        let name = self.variable(&self.type_holding(value.width, ty)?);
        self.emit(format!("{name} = {};", value.text));
        Ok(Value { text: name, ..value })
    }

    pub fn holder(&self, ty: &Type) -> Outcome<String> {
        self.view.holder(ty).ok_or_else(|| format!("a value of type {}", jvouch_semantics::display(self.db, ty)))
    }

    pub fn named(&self, ty: &Type) -> Outcome<String> {
        self.view.erased(ty).ok_or_else(|| format!("the type {}", jvouch_semantics::display(self.db, ty)))
    }

    /// The value of an expression, converted to the expression's own type.
    pub fn exact(&mut self, expr: &Expr) -> Outcome<String> {
        let value = self.value(expr)?;
        Ok(self.narrowed(value, &expr.ty).text)
    }

    pub fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        if self.in_old && self.is_known_at_entry(expr) {
            return self.saved_at_entry(expr);
        }
        let ty = &expr.ty;
        Ok(match &expr.kind {
            ExprKind::Constant(constant) => constant_value(constant, ty),
            ExprKind::Null => Value::plain("null"),
            ExprKind::This(class) => Value::plain(self.this(*class)?),
            ExprKind::Local(id) => self.local(*id, expr)?,
            ExprKind::Field { receiver, field } => self.field(expr, receiver.as_deref(), *field)?,
            ExprKind::Length(array) => Value::of(format!("{}.length", self.cast(array)?), ty),
            ExprKind::Element { array, index } => {
                let elements = if self.in_old { self.remembered_array(array)? } else { self.cast(array)? };
                Value::of(format!("{elements}[{}]", self.index(index)?), ty)
            }
            ExprKind::ClassLiteral(of) => Value::plain(format!("{}.class", self.named(of)?)),
            ExprKind::Call(call) => self.call(call, ty)?,
            ExprKind::New(new) => self.new_object(new, ty)?,
            ExprKind::ArrayClone(array) if !self.in_old => Value::plain(format!("{}.clone()", self.cast(array)?)),
            ExprKind::NewArray { dimensions } => self.new_array(dimensions, ty)?,
            ExprKind::ArrayLiteral(elements) => {
                let elements: Vec<String> = elements.iter().map(|it| self.cast(it)).collect::<Outcome<_>>()?;
                Value::plain(format!("(new {} {{{}}})", self.named(ty)?, elements.join(", ")))
            }
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, ty)?,
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, ty)?,
            ExprKind::Concat(parts) => {
                let parts: Vec<String> = parts.iter().map(|it| self.exact(it)).collect::<Outcome<_>>()?;
                Value::plain(format!("(\"\" + {})", parts.join(" + ")))
            }
            ExprKind::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise, ty)?,
            ExprKind::Assign { target, value } => self.assignment(target, value, false)?,
            ExprKind::Update { target, value, postfix } => self.assignment(target, value, *postfix)?,
            ExprKind::Current => self.current.clone().ok_or("an update")?,
            ExprKind::Convert { conversion, operand, written } => {
                self.conversion(*conversion, operand, ty, *written)?
            }
            ExprKind::InstanceOf { operand, pattern } => self.instance_test(operand, pattern)?,
            ExprKind::Sequence { value, .. } => self.value(value)?,
            ExprKind::Spec(spec) => self.spec(spec, ty)?,
            ExprKind::Switch(_) => return refuse("a switch in a spec"),
            ExprKind::Lambda(_) => return refuse("a lambda in a spec"),
            ExprKind::ArrayClone(_) | ExprKind::Error => return refuse("this expression"),
        })
    }

    /// The value with exactly the erasure of its type, whatever Java would infer.
    fn cast(&mut self, expr: &Expr) -> Outcome<String> {
        let text = self.exact(expr)?;
        Ok(format!("(({}) {text})", self.holder(&expr.ty)?))
    }

    fn this(&self, class: ClassId) -> Outcome<String> {
        if self.scope.this == Some(class) {
            return if self.scope.fields_are_parameters {
                refuse("`this` before its fields are set")
            } else {
                Ok("this".into())
            };
        }
        let encloses = jvouch_contracts::enclosing_classes(self.db, self.view.class).any(|it| it == class);
        let name = self.view.class_name(class).filter(|_| encloses && self.scope.this.is_some());
        name.map(|name| format!("{name}.this")).ok_or_else(|| "an object that has no name here".into())
    }

    fn local(&mut self, id: LocalId, expr: &Expr) -> Outcome<Value> {
        if self.scope.ghosts.get(&id).is_some_and(|it| self.shared.untracked.0.contains(&Ghost::Local(*it))) {
            return refuse("a ghost variable that is not kept up to date");
        }
        let bound = self.scope.locals.get(&id).cloned();
        Ok(bound.unwrap_or_else(|| Value::of(self.source(expr.span).trim_matches(['(', ')', ' ']), &expr.ty)))
    }

    fn new_array(&mut self, dimensions: &[Expr], ty: &Type) -> Outcome<Value> {
        let name = self.named(ty)?;
        let (element, brackets) = name.split_at(name.find('[').unwrap_or(name.len()));
        let sizes: String = dimensions.iter().map(|it| Ok(format!("[{}]", self.index(it)?))).collect::<Outcome<_>>()?;
        let rest = brackets.get(2 * dimensions.len()..).unwrap_or_default();
        self.stored(Value::plain(format!("new {element}{sizes}{rest}")), ty)
    }

    fn binary(&mut self, operator: BinaryOp, left: &Expr, right: &Expr, ty: &Type) -> Outcome<Value> {
        let first = self.value(left)?;
        match operator {
            BinaryOp::And => return self.short_circuit(first.text, true, |it| it.exact(right)),
            BinaryOp::Or => return self.short_circuit(first.text, false, |it| it.exact(right)),
            BinaryOp::Implies => return self.short_circuit(format!("(!{})", first.text), false, |it| it.exact(right)),
            _ => {}
        }
        let second = self.value(right)?;
        if first.width != Width::Other && second.width != Width::Other {
            return self.integer_operation(operator, first, second, &left.ty, ty);
        }
        let (first, second, support) = (first.text, second.text, &self.support);
        let (symbol, negation) = (numbers::symbol(operator), if operator == BinaryOp::NotEqual { "!" } else { "" });
        Ok(Value::plain(match (&left.ty, &right.ty) {
            (Type::Primitive(_), Type::Primitive(_)) => format!("({first} {symbol} {second})"),
            _ if !matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual) => return refuse("this operator"),
            (Type::Spec(SpecType::Seq), _) => format!("({negation}{support}.sameSequence({first}, {second}))"),
            (Type::Spec(SpecType::Element), _) => format!("({negation}{support}.same({first}, {second}))"),
            _ => format!("(({OBJECT}) {first} {symbol} ({OBJECT}) {second})"),
        }))
    }

    /// `left && right` or `left || right`, where the right side may need statements.
    fn short_circuit(
        &mut self,
        left: String,
        is_and: bool,
        right: impl FnOnce(&mut Self) -> Outcome<String>,
    ) -> Outcome<Value> {
        let (statements, right) = self.nested(right)?;
        if statements.is_empty() {
            return Ok(Value::plain(format!("({left} {} {right})", if is_and { "&&" } else { "||" })));
        }
        let result = self.variable("boolean");
        self.emit(format!("{result} = {left}; if ({result} == {is_and}) {{ {statements}{result} = {right}; }}"));
        Ok(Value::plain(result))
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, ty: &Type) -> Outcome<Value> {
        let condition = self.exact(condition)?;
        let (before_then, then) = self.nested(|it| it.value(then))?;
        let (before_otherwise, otherwise) = self.nested(|it| it.value(otherwise))?;
        let width = then.width.join(otherwise.width);
        let holder = self.type_holding(width, ty)?;
        let [then, otherwise] = [then, otherwise].map(|it| format!("({holder}) {}", self.widened(it, width)));
        if before_then.is_empty() && before_otherwise.is_empty() {
            return Ok(Value { text: format!("({condition} ? {then} : {otherwise})"), width });
        }
        let result = self.variable(&holder);
        self.emit(format!("if ({condition}) {{ {before_then}{result} = {then}; }}"));
        self.emit(format!("else {{ {before_otherwise}{result} = {otherwise}; }}"));
        Ok(Value { text: result, width })
    }

    fn instance_test(&mut self, operand: &Expr, pattern: &Pattern) -> Outcome<Value> {
        let (PatternKind::Type { binding, .. }, false) = (&pattern.kind, pattern.ty.is_primitive()) else {
            return refuse("this pattern");
        };
        let (tested, name) = (self.exact(operand)?, self.named(&pattern.ty)?);
        if let Some(variable) = binding {
            self.scope.locals.insert(variable.id, Value::plain(format!("(({name}) ({OBJECT}) {tested})")));
        }
        Ok(Value::plain(format!("(({OBJECT}) {tested} instanceof {name})")))
    }

    fn spec(&mut self, spec: &SpecExpr, ty: &Type) -> Outcome<Value> {
        match spec {
            SpecExpr::Result => self.scope.result.clone().ok_or_else(|| "\\result here".into()),
            SpecExpr::LoopCount => self.scope.loop_count.clone().ok_or_else(|| "\\index here".into()),
            SpecExpr::Old(operand) => self.old(operand),
            SpecExpr::Quantified { quantifier, variables, range, body } => {
                self.quantified(*quantifier, variables, range.as_ref(), body)
            }
            SpecExpr::Let { variable, value, body } => {
                let value = self.value(value)?;
                let value = self.stored(value, &variable.ty)?;
                self.scope.locals.insert(variable.id, value);
                self.value(body)
            }
            SpecExpr::Type(of) => Ok(Value::plain(format!("{}.class", self.named(of)?))),
            SpecExpr::BuiltIn(function, operands) => self.built_in(*function, operands, ty),
            SpecExpr::Description(description) => self.description(description),
            SpecExpr::Locations(_) => refuse("a set of locations"),
            SpecExpr::Unsupported(name) => refuse(name),
        }
    }
}

fn constant_value(constant: &Constant, ty: &Type) -> Value {
    match constant {
        Constant::Boolean(value) => Value::plain(value.to_string()),
        Constant::Integer(value) => {
            let bits = 65 - if *value < 0 { value.leading_ones() } else { value.leading_zeros() };
            match ty.as_primitive() {
                Some(Primitive::Long) | None => Value { text: format!("({value}L)"), width: Width::Long(bits) },
                Some(Primitive::Int) => Value { text: format!("({value})"), width: Width::Int(bits) },
                Some(narrow) => Value::of(format!("(({}) {value})", narrow.keyword()), ty),
            }
        }
        Constant::Float(bits) => Value::plain(format!("java.lang.Float.intBitsToFloat({bits:#x})")),
        Constant::Double(bits) => Value::plain(format!("java.lang.Double.longBitsToDouble({bits:#x}L)")),
        Constant::String(units) => Value::plain(units_literal(units.iter().copied())),
    }
}

/// The variables that the expression itself declares.
pub fn bound_by(expr: &Expr) -> &[Variable] {
    match &expr.kind {
        ExprKind::InstanceOf { pattern, .. } => match &pattern.kind {
            PatternKind::Type { binding: Some(variable), .. } => std::slice::from_ref(variable),
            _ => &[],
        },
        ExprKind::Spec(spec) => match &**spec {
            SpecExpr::Quantified { variables, .. } => variables,
            SpecExpr::Let { variable, .. } => std::slice::from_ref(variable),
            _ => &[],
        },
        _ => &[],
    }
}
