//! From the bytecode of a short method to core.
//!
//! One pass in the order of the code keeps an operand for each place of the JVM's stack and locals. All types are
//! erased, and no variable is assigned but those that join paths. Each step gives None for what it does not model.

mod arithmetic;
mod calls;
mod frame;
mod heap;
mod jumps;
mod linking;
mod operands;

use std::collections::BTreeMap;

use jvouch_classfile::code::{Instruction, Kind};
use jvouch_semantics::model::{ClassId, Constant, Flags, Method, MethodId, Name, Span, Type};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, Part, SpecModifiers, Variable};
use jvouch_semantics::{Db, erasure};

use self::frame::{Entry, Frame};
pub use self::linking::may_have_initializer;
use self::operands::*;
use crate::hierarchy::*;
use crate::implied::*;
use crate::*;

/// A method with more bytes of code than this is not read.
pub const MAX_CODE_BYTES: usize = 200;

pub(crate) fn translate(db: &dyn Db, id: MethodId) -> Option<Body> {
    let (method, code) = linking::code_of(db, id)?;
    let result = erasure(db, &method.result);
    let (out, frame, targets, names) = Default::default();
    let mut reader = Reader { db, method, result, out, frame, is_reachable: true, targets, names };
    let parameters = reader.enter()?;
    for (index, (offset, instruction)) in code.instructions.iter().enumerate() {
        reader.arrive(*offset, &code.instructions[index..])?;
        if reader.is_reachable {
            reader.instruction(*offset, instruction)?;
        }
    }
    // Damaged code may run off its end, or jump to where no instruction starts.
    let is_whole = !reader.is_reachable && reader.targets.is_empty();
    is_whole.then_some(Body { parameters, result: reader.result, block: reader.out, end: Span::NOWHERE })
}

struct Reader<'db> {
    db: &'db dyn Db,
    method: &'db Method,
    result: Type,
    out: Block,
    frame: Frame,
    /// Whether the code before goes on to the instruction under way.
    is_reachable: bool,
    /// The offsets ahead that a jump has named.
    targets: BTreeMap<u32, jumps::Target>,
    names: u32,
}

fn stmt(kind: StmtKind) -> Stmt {
    Stmt { kind, span: Span::NOWHERE }
}

fn variable(id: u32, name: Name, ty: Type, flags: Flags) -> Variable {
    Variable { id: LocalId(id), name, ty, flags, modifiers: SpecModifiers::empty(), span: Span::NOWHERE }
}

impl Reader<'_> {
    /// Puts `this` and the parameters into the locals.
    fn enter(&mut self) -> Option<Vec<Variable>> {
        let class = self.method.id.class;
        let declared = self.method.parameters.iter().zip(0..);
        let parameters: Vec<_> =
            declared.map(|(it, id)| variable(id, it.name, erasure(self.db, &it.ty), Flags::empty())).collect();
        let this = (!self.method.is_static()).then(|| expr(ExprKind::This(class), Type::class(class)));
        let mut index = 0u16;
        for entry in this.into_iter().chain(parameters.iter().map(local)).map(|it| Entry::Value(it.into())) {
            let next = index.checked_add(entry.words().into())?;
            self.frame.store(std::mem::replace(&mut index, next), entry);
        }
        Some(parameters)
    }

    fn instruction(&mut self, offset: u32, instruction: &Instruction) -> Option<()> {
        use Instruction as I;
        match instruction {
            I::Nop => {}
            I::Null => self.push(null()),
            I::Constant(value) => self.push(constant(value)),
            I::ClassLiteral(ty) => {
                let literal = ExprKind::ClassLiteral(linking::loaded_type(self.db, ty)?);
                self.push(expr(literal, Type::class(ClassId::named("java/lang/Class"))));
            }
            I::Load(kind, index) => {
                let entry = self.frame.locals.get(index).filter(|it| it.has_kind(*kind))?;
                self.frame.stack.push(entry.clone());
            }
            I::Store(kind, index) => {
                let entry = self.frame.stack.pop().filter(|it| it.has_kind(*kind))?;
                let entry = self.saved_entry(entry);
                self.frame.store(*index, entry);
            }
            I::Increment(index, amount) => self.increment(*index, *amount)?,
            I::Pop(words) => _ = self.frame.pop_words(*words)?,
            I::Duplicate { words, under } => {
                let (top, under) = (self.frame.pop_words(*words)?, self.frame.pop_words(*under)?);
                let top: Vec<_> = top.into_iter().map(|it| self.saved_entry(it)).collect();
                self.frame.stack.extend([top.clone(), under, top].concat());
            }
            I::Swap => {
                let swapped = [self.frame.pop_words(1)?, self.frame.pop_words(1)?];
                self.frame.stack.extend(swapped.concat());
            }
            I::Arithmetic(kind, operator) => self.arithmetic(*kind, *operator)?,
            I::Negate(kind) => self.negate(*kind)?,
            I::Convert { from, to } => self.convert(*from, *to)?,
            I::Compare { kind, unordered } => self.compare(*kind, *unordered)?,
            I::If(kind, relation, target) | I::IfCompare(kind, relation, target) => {
                if matches!(instruction, I::If(..)) {
                    self.push(if kind.is_some() { int(0) } else { null() });
                }
                let condition = self.condition(*kind, *relation)?;
                self.jump(Some(condition), offset, *target);
            }
            I::Goto(target) => self.jump(None, offset, *target),
            I::Switch { cases, default } => self.switch(cases, *default, offset)?,
            I::Return(kind) => self.return_value(*kind)?,
            I::ReturnVoid => self.result.is_void().then(|| self.end_path(StmtKind::Return(None)))?,
            I::Throw => {
                let exception = self.pop_object(&Type::class(ClassId::named(THROWABLE)))?;
                self.end_path(StmtKind::Throw(exception));
            }
            I::Get(access) => self.get(access)?,
            I::Put(access) => self.put(access)?,
            I::LoadElement(kind) => self.load_element(*kind)?,
            I::StoreElement(kind) => self.store_element(*kind)?,
            I::ArrayLength => self.array_length()?,
            I::NewArray(ty, levels) => self.new_array(ty, *levels)?,
            I::Cast(ty) => self.cast(ty)?,
            I::InstanceOf(ty) => self.instance_of(ty)?,
            I::New(class) => self.allocate(ClassId::named(class), offset)?,
            I::Invoke(invocation, member) => self.invoke(*invocation, member)?,
            I::InvokeDynamic(site) => self.invoke_dynamic(site)?,
        }
        Some(())
    }

    fn return_value(&mut self, kind: Kind) -> Option<()> {
        let value = self.pop().filter(|it| kind_of(&it.expr.ty) == kind)?.to(self.db, &self.result)?;
        self.end_path(StmtKind::Return(Some(value)));
        Some(())
    }

    fn push(&mut self, operand: impl Into<Operand>) {
        self.frame.stack.push(Entry::Value(operand.into()));
    }

    fn pop(&mut self) -> Option<Operand> {
        self.frame.stack.pop()?.into_value()
    }

    fn pop_as(&mut self, ty: &Type) -> Option<Expr> {
        self.pop()?.to(self.db, ty)
    }

    /// Pops an operand of the type, and checks it for null.
    fn pop_object(&mut self, ty: &Type) -> Option<Expr> {
        let operand = self.pop()?;
        let object = self.dereference(operand).to(self.db, ty)?;
        Some(if object.ty == Type::Null { cast(object, ty) } else { object })
    }

    fn dereference(&mut self, operand: Operand) -> Operand {
        let operand = self.saved(operand);
        if operand.may_be_null() {
            self.check(Check::NonNull(operand.expr.clone()));
        }
        operand
    }

    fn emit(&mut self, kind: StmtKind) {
        self.out.push(stmt(kind));
    }

    fn check(&mut self, check: Check) {
        self.emit(StmtKind::Check(check));
    }

    fn end_path(&mut self, last: StmtKind) {
        self.emit(last);
        self.is_reachable = false;
    }

    fn temporary(&mut self, ty: &Type) -> Variable {
        self.names += 1;
        variable(FIRST_TEMPORARY + self.names, Name::from("t"), ty.clone(), Flags::IMPLICIT)
    }

    /// Computes the value now, and returns the temporary that holds it.
    fn bind(&mut self, value: Value, ty: &Type) -> Expr {
        let temporary = self.temporary(ty);
        let operand = local(&temporary);
        self.emit(StmtKind::Let(temporary, value));
        operand
    }

    /// An operand that no write changes, and that is small enough to stand in several places.
    fn saved(&mut self, operand: Operand) -> Operand {
        use ExprKind::*;
        if matches!(operand.expr.kind, Constant(_) | Null | This(_) | Local(_) | ClassLiteral(_)) {
            return operand;
        }
        let ty = operand.expr.ty.clone();
        Operand { expr: self.bind(Value::Operand(operand.expr), &ty), known: operand.known.lasting() }
    }

    fn saved_entry(&mut self, entry: Entry) -> Entry {
        if let Entry::Value(operand) = entry { Entry::Value(self.saved(operand)) } else { entry }
    }

    /// Saves each operand on the stack that a write may change. Those in the locals are saved already.
    fn before_write(&mut self) {
        let is_place = |it: &Expr| matches!(it.kind, ExprKind::Field { .. } | ExprKind::Element { .. });
        for entry in std::mem::take(&mut self.frame.stack) {
            let reads_heap = entry.value().is_some_and(|it| Part::Expr(&it.expr).has_expr(&mut |it| is_place(it)));
            let entry = if reads_heap { self.saved_entry(entry) } else { entry };
            self.frame.stack.push(entry);
        }
    }

    fn initialize(&mut self, used: ClassId) {
        if may_start(self.db, self.method.id.class, used) {
            self.before_write();
            self.emit(StmtKind::Initialize(used));
        }
    }
}
