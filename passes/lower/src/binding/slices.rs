//! The backward slice of a call: the few statements before it that affect its operands.
//!
//! A slice starts from any state, so a precondition that holds after it holds in the whole method. For the call in
//! `int n = read(); if (n <= 0) return; log(); take(n);` it is `int n; if (n <= 0) throw ...;`.

use std::collections::BTreeMap;

use jvouch_contracts::{THROWABLE, is_reference};
use jvouch_core::{Block, Body, Branch, Call, Check, FIRST_TEMPORARY, Operands, Stmt, StmtKind, Value, walk};
use jvouch_semantics::model::{ClassId, FieldId, Flags, Name, Span, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Part, SpecModifiers, Variable};
use rustc_hash::FxHashSet;

/// A longer slice seldom proves more.
const MOST_KEPT: usize = 32;

/// What the slices of a proof may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// An operand that reads the heap gets an arbitrary value. This is cheaper, because reading a field means analysing
    /// all its users to learn which threads share it.
    Locals,
    Heap,
}

impl Reading {
    pub const CHEAPEST_FIRST: [Reading; 2] = [Reading::Locals, Reading::Heap];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    /// The statements before the call. They declare each variable that they or the call read.
    pub before: Body,
    pub call: Call,
}

impl Slice {
    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        for operand in self.before.block.iter().flat_map(Stmt::operands).chain(self.call.operands()) {
            Part::Expr(operand).walk(&mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::Field { field, .. }, .. }) = part {
                    fields.push(*field);
                }
                true
            });
        }
        fields
    }
}

/// What every run does on its way to a statement.
#[derive(Clone, Copy)]
enum Step<'a> {
    /// The statement has run to its end.
    Passed(&'a Stmt),
    /// The run is inside this statement, any part of which may have run any number of times.
    Within(&'a Stmt),
    /// The condition has had this value.
    Tested(&'a Expr, bool),
    /// The code that follows is the body of a lambda, which runs at some later time.
    Deferred,
}

/// The slices of the wanted calls, those in lambdas too.
pub(crate) fn slices_of(body: &Body, reading: Reading, is_wanted: &dyn Fn(&Call) -> bool) -> Vec<Slice> {
    let mut slices = Vec::new();
    visit(&body.block, &mut Vec::new(), &mut |call, path| {
        slices.extend(is_wanted(call).then(|| slice(call.clone(), path, reading)))
    });
    slices
}

fn visit<'a>(block: &'a [Stmt], path: &mut Vec<Step<'a>>, found: &mut dyn FnMut(&Call, &[Step<'a>])) {
    let start = path.len();
    for stmt in block {
        stmt.call().into_iter().for_each(|call| found(call, path));
        let inside: Vec<(Option<Step>, &Block)> = match &stmt.kind {
            StmtKind::If { condition, then, otherwise, .. } => {
                vec![(Some(Step::Tested(condition, true)), then), (Some(Step::Tested(condition, false)), otherwise)]
            }
            StmtKind::Block(_, inner) => vec![(None, inner)],
            StmtKind::Let(_, Value::Lambda(lambda)) => vec![(Some(Step::Deferred), &lambda.body.block)],
            _ => stmt.blocks().into_iter().map(|it| (Some(Step::Within(stmt)), it)).collect(),
        };
        for (step, inner) in inside {
            let outside = path.len();
            path.extend(step);
            visit(inner, path, found);
            path.truncate(outside);
        }
        path.push(Step::Passed(stmt));
    }
    path.truncate(start);
}

fn slice(mut call: Call, path: &[Step], reading: Reading) -> Slice {
    let mut slicer = Slicer { has_dropped_write: reading == Reading::Locals, ..Slicer::default() };
    for (operand, index) in call.receiver.iter_mut().chain(&mut call.arguments).zip(0..) {
        if !slicer.is_lasting(operand) {
            operand.kind = ExprKind::Local(LocalId(u32::MAX - index));
        }
    }
    call.receiver.iter().for_each(|it| slicer.keep(StmtKind::Check(Check::NonNull(it.clone())), it.span));
    call.operands().into_iter().for_each(|it| slicer.want(it));
    for step in path.iter().rev() {
        match *step {
            _ if slicer.kept.len() >= MOST_KEPT => break,
            Step::Passed(stmt) => slicer.pass(stmt),
            Step::Within(stmt) => slicer.drop(std::slice::from_ref(stmt)),
            Step::Tested(condition, outcome) => slicer.test(condition, outcome),
            Step::Deferred => slicer.has_dropped_write = true,
        }
    }
    let declarations = slicer.wanted.into_iter().map(|(id, ty)| declaration(id, ty, call.span));
    let block = declarations.chain(slicer.kept.into_iter().rev()).collect();
    Slice { before: Body { parameters: Vec::new(), result: Type::Void, block, end: call.span }, call }
}

fn declaration(id: LocalId, ty: Type, span: Span) -> Stmt {
    // Mark a temporary as implicit so that its type is not assumed: the JVM does not check the values on its operand
    // stack.
    let flags = if id.0 >= FIRST_TEMPORARY && is_reference(&ty) { Flags::IMPLICIT } else { Flags::empty() };
    let variable = Variable { id, name: Name::from("sliced"), ty, flags, modifiers: SpecModifiers::empty(), span };
    Stmt { kind: StmtKind::Declare(variable), span }
}

/// Walks backward from the call. A statement is kept only if no dropped one after it changes what it reads or assigns.
#[derive(Default)]
struct Slicer {
    /// The kept statements, in reverse order.
    kept: Vec<Stmt>,
    wanted: BTreeMap<LocalId, Type>,
    wants_this: bool,
    /// The variables that a dropped statement assigns.
    overwritten: FxHashSet<LocalId>,
    /// Whether a dropped statement may change the heap.
    has_dropped_write: bool,
}

impl Slicer {
    fn want(&mut self, operand: &Expr) {
        Part::Expr(operand).walk(&mut |part| {
            match part {
                Part::Expr(Expr { kind: ExprKind::Local(id), ty, .. }) => {
                    self.wanted.entry(*id).or_insert_with(|| ty.clone());
                }
                Part::Expr(Expr { kind: ExprKind::This(_), .. }) => self.wants_this = true,
                _ => {}
            }
            true
        });
    }

    fn is_relevant(&self, operand: &Expr) -> bool {
        Part::Expr(operand).has_expr(&mut |it| match it.kind {
            ExprKind::Local(id) => self.wanted.contains_key(&id),
            ExprKind::This(_) => self.wants_this,
            _ => false,
        })
    }

    /// Whether the operand has the same value here as after all the dropped statements.
    fn is_lasting(&self, operand: &Expr) -> bool {
        use ExprKind::*;
        !Part::Expr(operand).has_expr(&mut |it| match it.kind {
            Local(id) => self.overwritten.contains(&id),
            Constant(_) | Null | This(_) | Length(_) | Unary(..) | Binary(..) => false,
            Conditional { .. } | Convert { .. } | InstanceOf { .. } => false,
            _ => self.has_dropped_write,
        })
    }

    fn is_live(&self, id: LocalId) -> bool {
        self.wanted.contains_key(&id) && !self.overwritten.contains(&id)
    }

    fn keep(&mut self, kind: StmtKind, span: Span) {
        let stmt = Stmt { kind, span };
        stmt.operands().into_iter().for_each(|it| self.want(it));
        self.kept.push(stmt);
    }

    fn test(&mut self, condition: &Expr, outcome: bool) {
        if self.is_relevant(condition) && self.is_lasting(condition) {
            let leave = vec![Stmt { kind: StmtKind::Raise(ClassId::named(THROWABLE)), span: condition.span }];
            let (then, otherwise) = if outcome { (Vec::new(), leave) } else { (leave, Vec::new()) };
            let origin = Branch::Implicit;
            self.keep(StmtKind::If { condition: condition.clone(), then, otherwise, origin }, condition.span);
        }
    }

    fn pass(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(Variable { id, .. }, Value::Operand(value)) | StmtKind::Assign(id, value)
                if self.is_live(*id) && self.is_lasting(value) =>
            {
                self.keep(StmtKind::Assign(*id, value.clone()), stmt.span)
            }
            StmtKind::Let(variable, value) if self.is_live(variable.id) && makes_object(value) => {
                let made = Expr::new(ExprKind::Local(variable.id), variable.ty.clone(), stmt.span);
                self.keep(StmtKind::Check(Check::NonNull(made)), stmt.span);
                self.drop(std::slice::from_ref(stmt));
            }
            StmtKind::Check(check @ (Check::NonNull(_) | Check::InBounds { .. } | Check::NonNegative(_))) => {
                let operands = check.operands();
                if operands.iter().any(|it| self.is_relevant(it)) && operands.iter().all(|it| self.is_lasting(it)) {
                    self.keep(stmt.kind.clone(), stmt.span);
                }
            }
            StmtKind::If { condition, then, otherwise, .. } if leaves(then) != leaves(otherwise) => {
                self.drop(if leaves(then) { otherwise } else { then });
                self.test(condition, leaves(otherwise));
            }
            _ => self.drop(std::slice::from_ref(stmt)),
        }
    }

    fn drop(&mut self, block: &[Stmt]) {
        use StmtKind::*;
        walk(block, &mut |stmt| {
            self.overwritten.extend(match &stmt.kind {
                Declare(variable) | Let(variable, _) => Some(variable.id),
                Assign(id, _) => Some(*id),
                Loop(it) => it.count.as_ref().map(|it| it.id),
                _ => None,
            });
            self.has_dropped_write |= match &stmt.kind {
                Let(..) => stmt.call().is_some(),
                Declare(_) | Assign(..) | Check(_) | Unchecked(_) | If { .. } | Switch { .. } | Case => false,
                Block(..) | Exit(_) | Loop(_) | Return(_) => false,
                _ => true,
            };
        });
    }
}

fn makes_object(value: &Value) -> bool {
    !matches!(value, Value::Operand(_) | Value::Call(_) | Value::Either)
}

/// Whether no run goes on after the block.
fn leaves(block: &[Stmt]) -> bool {
    use StmtKind::*;
    block.last().is_some_and(|it| matches!(it.kind, Return(_) | Throw(_) | Raise(_) | Exit(_)))
}
