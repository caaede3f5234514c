//! Core as text, for `--dump=core`.

use std::fmt::Write;

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Constant, Flags, Primitive, Type};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, UnaryOp, Variable};
use jvouch_semantics::{Db, display, field, method};
use rustc_hash::FxHashMap;

use crate::*;

pub fn print(db: &dyn Db, body: &Body) -> String {
    let mut printer = Printer { db, names: FxHashMap::default(), temporaries: 0, depth: 0, text: String::new() };
    printer.body("", body);
    printer.text
}

struct Printer<'db> {
    db: &'db dyn Db,
    names: FxHashMap<LocalId, String>,
    temporaries: usize,
    depth: usize,
    text: String,
}

fn symbol(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Remainder => "%",
        ShiftLeft => "<<",
        ShiftRight => ">>",
        ShiftRightUnsigned => ">>>",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        And => "&&",
        Or => "||",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessOrEqual => "<=",
        Greater => ">",
        GreaterOrEqual => ">=",
        Implies => "==>",
    }
}

fn constant(value: &Constant, ty: &Type) -> String {
    match value {
        Constant::Boolean(it) => it.to_string(),
        Constant::Integer(it) if ty.as_primitive() == Some(Primitive::Long) => format!("{it}L"),
        Constant::Integer(it) => it.to_string(),
        Constant::Float(bits) => format!("{:?}f", f32::from_bits(*bits)),
        Constant::Double(bits) => format!("{:?}", f64::from_bits(*bits)),
        Constant::String(units) => format!("{:?}", String::from_utf16_lossy(units)),
    }
}

impl Printer<'_> {
    fn line(&mut self, text: &str) {
        _ = writeln!(self.text, "{}{text}", "  ".repeat(self.depth));
    }

    fn block(&mut self, head: &str, block: &Block) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
        block.iter().for_each(|stmt| self.statement(stmt));
        self.depth -= 1;
        self.line("}");
    }

    fn body(&mut self, head: &str, body: &Body) {
        let parameters = body.parameters.iter().map(|it| self.declare(it)).join(", ");
        self.block(&format!("{head}({parameters}): {}", display(self.db, &body.result)), &body.block);
    }

    fn declare(&mut self, variable: &Variable) -> String {
        let is_temporary = variable.flags.contains(Flags::IMPLICIT);
        self.temporaries += usize::from(is_temporary);
        let name = if is_temporary { format!("%{}", self.temporaries) } else { variable.name.to_string() };
        self.names.insert(variable.id, name.clone());
        format!("{name}: {}", display(self.db, &variable.ty))
    }

    fn class(&self, id: ClassId) -> String {
        display(self.db, &Type::class(id))
    }

    fn local(&self, id: LocalId) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| format!("captured {}", id.0))
    }

    fn list(&self, operands: &[Expr]) -> String {
        operands.iter().map(|it| self.operand(it)).join(", ")
    }

    fn inner(&self, operand: &Expr) -> String {
        use ExprKind::*;
        let is_compound = matches!(operand.kind, Binary(..) | Conditional { .. } | InstanceOf { .. } | Convert { .. });
        if is_compound { format!("({})", self.operand(operand)) } else { self.operand(operand) }
    }

    fn operand(&self, operand: &Expr) -> String {
        use ExprKind::*;
        match &operand.kind {
            Constant(value) => constant(value, &operand.ty),
            Null => "null".to_owned(),
            This(class) => format!("{}.this", self.class(*class)),
            Local(id) => self.local(*id),
            Field { receiver, field: id } => {
                let owner = receiver.as_ref().map_or_else(|| self.class(id.class), |it| self.inner(it));
                format!("{owner}.{}", field(self.db, *id).name)
            }
            Length(array) => format!("{}.length", self.inner(array)),
            Element { array, index } => format!("{}[{}]", self.inner(array), self.operand(index)),
            ClassLiteral(ty) => format!("{}.class", display(self.db, ty)),
            Unary(UnaryOp::Plus, inner) => format!("+{}", self.inner(inner)),
            Unary(UnaryOp::Negate, inner) => format!("-{}", self.inner(inner)),
            Unary(UnaryOp::Complement, inner) => format!("~{}", self.inner(inner)),
            Unary(UnaryOp::Not, inner) => format!("!{}", self.inner(inner)),
            Binary(op, left, right) => format!("{} {} {}", self.inner(left), symbol(*op), self.inner(right)),
            Conditional { condition, then, otherwise } => {
                format!("{} ? {} : {}", self.inner(condition), self.inner(then), self.inner(otherwise))
            }
            Convert { operand: inner, .. } => format!("{} as {}", self.inner(inner), display(self.db, &operand.ty)),
            InstanceOf { operand: inner, pattern } => {
                format!("{} is {}", self.inner(inner), display(self.db, &pattern.ty))
            }
            _ => "<spec>".to_owned(),
        }
    }

    fn call(&self, call: &Call) -> String {
        let kind = if call.dispatch.is_some() { "virtual" } else { "call" };
        let operands = call.operands().into_iter().map(|it| self.operand(it)).join(", ");
        format!("{kind} {}.{}({operands})", self.class(call.method.class), method(self.db, call.method).name)
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Operand(operand) => self.operand(operand),
            Value::Call(call) => self.call(call),
            Value::New(new) => format!("new {} by {}", self.class(new.class), self.call(&new.constructor)),
            Value::NewArray(lengths) => format!("new array of lengths {}", self.list(lengths)),
            Value::ArrayLiteral(elements) => format!("new array {{{}}}", self.list(elements)),
            Value::ArrayClone(array) => format!("clone {}", self.operand(array)),
            Value::Box(operand) => format!("box {}", self.operand(operand)),
            Value::Concat(operands) => format!("concat {}", self.list(operands)),
            Value::Lambda(_) => "lambda".to_owned(),
            Value::Either => "true or false".to_owned(),
        }
    }

    fn check(&self, check: &Check) -> String {
        match check {
            Check::NonNull(it) => format!("{} != null", self.inner(it)),
            Check::InBounds { array, index } => format!("0 <= {} < {}.length", self.inner(index), self.inner(array)),
            Check::NonNegative(it) => format!("{} >= 0", self.inner(it)),
            Check::NonZero(it) => format!("{} != 0", self.inner(it)),
            Check::Instance(value, ty) => format!("{} fits {}", self.inner(value), display(self.db, ty)),
            Check::Erased { value, ty, .. } => {
                format!("{} fits {} after erasure", self.inner(value), display(self.db, ty))
            }
            Check::Storable { array, value } => format!("{} accepts {}", self.inner(array), self.inner(value)),
            Check::Matched => "false".to_owned(),
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        let text = match &stmt.kind {
            StmtKind::Declare(variable) => format!("let {}", self.declare(variable)),
            StmtKind::Let(variable, Value::Lambda(lambda)) => {
                let head = format!("let {} = lambda ", self.declare(variable));
                return self.body(&head, &lambda.body);
            }
            StmtKind::Let(variable, value) => format!("let {} = {}", self.declare(variable), self.value(value)),
            StmtKind::Assign(id, value) => format!("{} = {}", self.local(*id), self.operand(value)),
            StmtKind::Write { place, value } => format!("{} = {}", self.operand(place), self.operand(value)),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Delegate(call) => format!("delegate {}", self.call(call)),
            StmtKind::InstanceInitializers => "run the instance initializers".to_owned(),
            StmtKind::Initialize(class) => format!("initialize {}", self.class(*class)),
            StmtKind::Check(check) => format!("check {}", self.check(check)),
            StmtKind::Unchecked(_) => "unchecked conversion".to_owned(),
            StmtKind::Switch { selector, arms } => {
                let arms = arms.iter().map(|(values, label)| format!("{} -> exit L{}", self.list(values), label.0));
                format!("switch {}: {}", self.operand(selector), arms.format("; "))
            }
            StmtKind::Case => return,
            StmtKind::Exit(label) => format!("exit L{}", label.0),
            StmtKind::Return(None) => "return".to_owned(),
            StmtKind::Return(Some(value)) => format!("return {}", self.operand(value)),
            StmtKind::Throw(exception) => format!("throw {}", self.operand(exception)),
            StmtKind::Raise(class) => format!("raise {}", self.class(*class)),
            StmtKind::Spec(_) => "<spec>".to_owned(),
            StmtKind::Unsupported(what) => format!("unsupported: {what}"),
            _ => return self.compound(stmt),
        };
        self.line(&text);
    }

    fn compound(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::If { condition, then, otherwise, .. } if then.is_empty() => {
                self.block(&format!("unless {}", self.operand(condition)), otherwise)
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                self.block(&format!("if {}", self.operand(condition)), then);
                (!otherwise.is_empty()).then(|| self.block("else", otherwise));
            }
            StmtKind::Block(label, body) => self.block(&format!("L{}:", label.0), body),
            StmtKind::Loop(it) => {
                let count = it.count.iter().map(|it| format!(" with {}", self.declare(it))).join("");
                self.block(&format!("loop{count}"), &it.body);
            }
            StmtKind::Catch { body, handlers } => {
                self.block("try", body);
                for handler in handlers {
                    let head = format!("catch {}", self.declare(&handler.variable));
                    self.block(&head, &handler.body);
                }
            }
            StmtKind::Finally(it) => {
                self.block("try", &it.body);
                self.block("finally", &it.cleanup);
                if let Some((variable, block)) = &it.on_throw {
                    let head = format!("or after a throw of {}", self.declare(variable));
                    self.block(&head, block);
                }
            }
            StmtKind::Monitor { lock, body } => self.block(&format!("synchronized {}", self.operand(lock)), body),
            StmtKind::Assert(it) => {
                self.block("assert", &it.evaluation);
                self.block(&format!("unless {}", self.operand(&it.condition)), &it.failure);
            }
            _ => {}
        }
    }
}
