//! Runs core. Where the JVM would throw and core has no `Check`, it panics.

use std::collections::HashMap;

use jvouch_core::hierarchy::{STRING, extends, is_in_jdk, nullary_method};
use jvouch_core::*;
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type};
use jvouch_semantics::tree::{BinaryOp, Conversion, Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, erasure, field, implementation, method};

use super::values::{Datum, binary, unary};

/// Why a statement does not go on to the next.
#[derive(Debug)]
pub enum Jump {
    Exit(Label),
    Return(Datum),
    Throw(Datum),
    /// The code is not read, or not on this path.
    Unknown,
}

type Run<T> = Result<T, Jump>;
type Locals = HashMap<LocalId, Datum>;
const THIS: LocalId = LocalId(u32::MAX);

pub struct Machine<'db> {
    db: &'db dyn Db,
    /// What each `Value::Either` gives.
    either: bool,
    /// The type of each object, and the elements of an array.
    objects: Vec<(Type, Vec<Datum>)>,
    fields: HashMap<(Option<usize>, FieldId), Datum>,
}

fn address(object: Datum) -> usize {
    if let Datum::Object(it) = object { it } else { panic!("{object:?} is no object") }
}

impl<'db> Machine<'db> {
    pub fn new(db: &'db dyn Db, either: bool) -> Machine<'db> {
        Machine { db, either, objects: Vec::new(), fields: HashMap::new() }
    }

    pub fn type_of(&self, object: &Datum) -> Type {
        match object {
            Datum::Null => Type::Null,
            Datum::Text(_) => Type::class(ClassId::named(STRING)),
            Datum::Boxed(_) => Type::class(ClassId::named("java/lang/Integer")),
            _ => self.objects[address(object.clone())].0.clone(),
        }
    }

    fn fits(&self, value: &Datum, ty: &Type) -> bool {
        is_upcast(self.db, &self.type_of(value), ty)
    }

    fn allocate(&mut self, ty: Type, elements: Vec<Datum>) -> Datum {
        self.objects.push((ty, elements));
        Datum::Object(self.objects.len() - 1)
    }

    fn raise(&mut self, class: ClassId) -> Jump {
        Jump::Throw(self.allocate(Type::class(class), Vec::new()))
    }

    pub fn invoke(&mut self, id: MethodId, this: Option<Datum>, arguments: Vec<Datum>) -> Run<Datum> {
        if is_in_jdk(self.db, id.class) {
            return self.library_call(method(self.db, id).name.as_str(), this.into_iter().chain(arguments).collect());
        }
        let code = body(self.db, Owner::Method(id)).or_else(|| compiled_body(self.db, id)).ok_or(Jump::Unknown)?;
        let parameters = code.parameters.iter().map(|it| it.id).zip(arguments);
        match self.block(&code.block, &mut parameters.chain(this.map(|it| (THIS, it))).collect()) {
            Ok(()) => Ok(Datum::Null),
            Err(Jump::Return(value)) => Ok(value),
            Err(other) => Err(other),
        }
    }

    fn library_call(&mut self, name: &str, operands: Vec<Datum>) -> Run<Datum> {
        Ok(match (name, &operands[..]) {
            ("<init>" | "addSuppressed", _) => Datum::Null,
            ("equals", [one, other]) => Datum::Boolean(one == other),
            ("hashCode", [Datum::Text(text)]) => Datum::Integer(
                text.encode_utf16().fold(0i32, |sum, it| sum.wrapping_mul(31).wrapping_add(it.into())).into(),
            ),
            ("valueOf", [object @ Datum::Object(_)]) => {
                let class = self.type_of(object).class_id().unwrap();
                self.invoke(nullary_method(self.db, class, "toString").unwrap(), Some(object.clone()), Vec::new())?
            }
            ("valueOf" | "toString", [other]) => Datum::Text(other.printed(&Type::object())),
            ("requireNonNull", [Datum::Null]) => Err(self.raise(ClassId::named("java/lang/NullPointerException")))?,
            ("requireNonNull", [object]) => object.clone(),
            other => panic!("no model of {other:?}"),
        })
    }

    fn call(&mut self, call: &Call, this: Option<Datum>, locals: &Locals) -> Run<Datum> {
        let this = this.or_else(|| call.receiver.as_ref().map(|it| self.operand(it, locals)));
        let class = this.as_ref().map(|it| self.type_of(it).class_id().expect("a receiver is not null"));
        let id = call.dispatch.and(class).map_or(call.method, |it| implementation(self.db, it, call.method).unwrap());
        self.invoke(id, this, self.operands(&call.arguments, locals))
    }

    fn operands(&self, all: &[Expr], locals: &Locals) -> Vec<Datum> {
        all.iter().map(|it| self.operand(it, locals)).collect()
    }

    fn operand(&self, operand: &Expr, locals: &Locals) -> Datum {
        let of = |inner: &Expr| self.operand(inner, locals);
        match &operand.kind {
            ExprKind::Constant(it) => Datum::of(it),
            ExprKind::Null => Datum::Null,
            ExprKind::This(_) => locals[&THIS].clone(),
            ExprKind::Local(id) => locals[id].clone(),
            ExprKind::Field { receiver, field: id } => {
                let written = self.fields.get(&(receiver.as_deref().map(of).map(address), *id));
                written.cloned().unwrap_or_else(|| Datum::default_of(&field(self.db, *id).ty))
            }
            ExprKind::Length(array) => Datum::Integer(self.objects[address(of(array))].1.len() as i64),
            ExprKind::Element { array, index } => {
                self.objects[address(of(array))].1[of(index).integer() as usize].clone()
            }
            ExprKind::Unary(op, inner) => unary(*op, of(inner), &operand.ty),
            ExprKind::Binary(BinaryOp::And, left, right) => Datum::Boolean(of(left).truth() && of(right).truth()),
            ExprKind::Binary(BinaryOp::Or, left, right) => Datum::Boolean(of(left).truth() || of(right).truth()),
            ExprKind::Binary(op, left, right) => binary(*op, of(left), of(right), &operand.ty),
            ExprKind::Conditional { condition, then, otherwise } => {
                of(if of(condition).truth() { then } else { otherwise })
            }
            ExprKind::Convert { conversion, operand: inner, .. } => match (conversion, of(inner)) {
                (Conversion::Numeric, number) => number.converted(&operand.ty),
                (Conversion::Unbox, Datum::Boxed(it)) => Datum::Integer(it),
                (Conversion::Cast, object) if self.fits(&object, &operand.ty) => object,
                other => panic!("no check guards {other:?}"),
            },
            ExprKind::InstanceOf { operand: inner, pattern } => {
                Datum::Boolean(of(inner) != Datum::Null && self.fits(&of(inner), &pattern.ty))
            }
            other => panic!("{other:?} is no operand"),
        }
    }

    fn value(&mut self, value: &Value, ty: &Type, locals: &Locals) -> Run<Datum> {
        Ok(match value {
            Value::Operand(it) => self.operand(it, locals),
            Value::Call(call) => self.call(call, None, locals)?,
            Value::New(new) => {
                let object = self.allocate(Type::class(new.class), Vec::new());
                self.call(&new.constructor, Some(object.clone()), locals).map(|_| object)?
            }
            Value::NewArray(lengths) => {
                let length = self.operand(&lengths[0], locals).integer().try_into().unwrap();
                self.allocate(erasure(self.db, ty), vec![Datum::default_of(ty.element().unwrap()); length])
            }
            Value::ArrayLiteral(elements) => self.allocate(erasure(self.db, ty), self.operands(elements, locals)),
            Value::ArrayClone(array) => {
                let (ty, elements) = self.objects[address(self.operand(array, locals))].clone();
                self.allocate(ty, elements)
            }
            Value::Box(it) => Datum::Boxed(self.operand(it, locals).integer()),
            Value::Concat(all) => Datum::Text(all.iter().map(|it| self.operand(it, locals).printed(&it.ty)).collect()),
            Value::Either => Datum::Boolean(self.either),
            Value::Lambda(_) => Err(Jump::Unknown)?,
        })
    }

    fn passes(&self, check: &Check, locals: &Locals) -> bool {
        let of = |operand: &Expr| self.operand(operand, locals);
        match check {
            Check::NonNull(it) => of(it) != Datum::Null,
            Check::InBounds { array, index } => {
                (0..self.objects[address(of(array))].1.len() as i64).contains(&of(index).integer())
            }
            Check::NonNegative(it) => of(it).integer() >= 0,
            Check::NonZero(it) => of(it).integer() != 0,
            Check::Instance(value, ty) | Check::Erased { value, ty, .. } => self.fits(&of(value), ty),
            Check::Storable { array, value } => self.fits(&of(value), self.type_of(&of(array)).element().unwrap()),
            Check::Matched => false,
        }
    }

    fn write(&mut self, place: &Expr, value: Datum, locals: &Locals) {
        match &place.kind {
            ExprKind::Field { receiver, field } => {
                let object = receiver.as_ref().map(|it| address(self.operand(it, locals)));
                self.fields.insert((object, *field), value);
            }
            ExprKind::Element { array, index } => {
                let (array, index) = (address(self.operand(array, locals)), self.operand(index, locals).integer());
                self.objects[array].1[index as usize] = value;
            }
            other => panic!("{other:?} is no place"),
        }
    }

    fn block(&mut self, block: &Block, locals: &mut Locals) -> Run<()> {
        block.iter().try_for_each(|stmt| self.statement(&stmt.kind, locals))
    }

    fn statement(&mut self, stmt: &StmtKind, locals: &mut Locals) -> Run<()> {
        match stmt {
            StmtKind::Declare(variable) => _ = locals.remove(&variable.id),
            StmtKind::Let(variable, value) => _ = locals.insert(variable.id, self.value(value, &variable.ty, locals)?),
            StmtKind::Assign(id, value) => _ = locals.insert(*id, self.operand(value, locals)),
            StmtKind::Write { place, value } => self.write(place, self.operand(value, locals), locals),
            StmtKind::Call(call) => _ = self.call(call, None, locals)?,
            StmtKind::Delegate(call) => _ = self.call(call, Some(locals[&THIS].clone()), locals)?,
            // The programs have no initializers.
            StmtKind::InstanceInitializers | StmtKind::Initialize(_) | StmtKind::Unchecked(_) | StmtKind::Case => {}
            StmtKind::Check(check) if self.passes(check, locals) => {}
            StmtKind::Check(check) => Err(self.raise(check.exception()))?,
            StmtKind::If { condition, then, otherwise, .. } => {
                self.block(if self.operand(condition, locals).truth() { then } else { otherwise }, locals)?
            }
            StmtKind::Switch { selector, arms } => {
                let key = self.operand(selector, locals);
                let key = if let Datum::Boxed(it) = key { Datum::Integer(it) } else { key };
                let arm = arms.iter().find(|(values, _)| self.operands(values, locals).contains(&key));
                arm.map_or(Ok(()), |(_, label)| Err(Jump::Exit(*label)))?
            }
            StmtKind::Block(label, body) => match self.block(body, locals) {
                Err(Jump::Exit(left)) if left == *label => {}
                other => other?,
            },
            StmtKind::Exit(label) => Err(Jump::Exit(*label))?,
            StmtKind::Loop(it) => (0..).try_for_each(|round| {
                locals.extend(it.count.iter().map(|count| (count.id, Datum::Integer(round))));
                self.block(&it.body, locals)
            })?,
            StmtKind::Return(value) => {
                Err(Jump::Return(value.as_ref().map_or(Datum::Null, |it| self.operand(it, locals))))?
            }
            StmtKind::Throw(exception) => Err(Jump::Throw(self.operand(exception, locals)))?,
            StmtKind::Raise(class) => Err(self.raise(*class))?,
            StmtKind::Catch { body, handlers } => self.catch(body, handlers, locals)?,
            StmtKind::Finally(it) => self.finally(it, locals)?,
            StmtKind::Monitor { body, .. } => self.block(body, locals)?,
            StmtKind::Assert(_) | StmtKind::Spec(_) | StmtKind::Unsupported(_) => Err(Jump::Unknown)?,
        }
        Ok(())
    }

    fn catch(&mut self, body: &Block, handlers: &[Handler], locals: &mut Locals) -> Run<()> {
        let outcome = self.block(body, locals);
        let Err(Jump::Throw(exception)) = &outcome else { return outcome };
        let class = self.type_of(exception).class_id().unwrap();
        let takes = |types: &Vec<Type>| types.iter().any(|it| extends(self.db, class, it.class_id().unwrap()));
        let Some(handler) = handlers.iter().find(|it| it.types.as_ref().is_none_or(takes)) else { return outcome };
        locals.insert(handler.variable.id, exception.clone());
        self.block(&handler.body, locals)
    }

    fn finally(&mut self, finally: &Finally, locals: &mut Locals) -> Run<()> {
        let outcome = self.block(&finally.body, locals);
        match (&outcome, &finally.on_throw) {
            (Err(Jump::Unknown), _) => {}
            (Err(Jump::Throw(exception)), Some((variable, cleanup))) => {
                locals.insert(variable.id, exception.clone());
                self.block(cleanup, locals)?
            }
            _ => self.block(&finally.cleanup, locals)?,
        }
        outcome
    }
}
