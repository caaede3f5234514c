//! Prints spec expressions as JML, if they can be written in the given class.

use itertools::Itertools;
use jvouch_contracts::{enclosing_classes, extends, is_source, outermost};
use jvouch_semantics::model::{Class, ClassId, Constant, Flags, Name, Nesting, Primitive, Type};
use jvouch_semantics::tree::{BinaryOp::*, *};
use jvouch_semantics::{Db, class, method, parse};
use jvouch_syntax::{NodeExt, SyntaxKind};

use crate::spec::{self, as_number, as_quantified};

const CONDITIONAL: u8 = 1;
const RELATION: u8 = 9;
const SUM: u8 = 11;
const UNARY: u8 = 13;
const PRIMARY: u8 = 14;

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub db: &'a dyn Db,
    /// The class that contains the clause.
    pub class: ClassId,
    /// The variables that it may name. They hide fields.
    pub variables: &'a [(LocalId, Name)],
    /// How the code writes some numbers.
    pub spellings: &'a [(i64, String)],
    /// Whether the heap may have changed since entry, so that earlier reads need `\old`.
    pub heap_changes: bool,
    /// Whether the clause is in a loop, where a parameter means its current value rather than the one passed.
    pub is_in_loop: bool,
    /// Makes arithmetic wrap around as the code's does, by a cast.
    pub wraps: bool,
}

fn operator(op: BinaryOp) -> (&'static str, u8) {
    match op {
        Implies => ("==>", 2),
        Or => ("||", 3),
        And => ("&&", 4),
        BitOr => ("|", 5),
        BitXor => ("^", 6),
        BitAnd => ("&", 7),
        Equal => ("==", 8),
        NotEqual => ("!=", 8),
        Less => ("<", RELATION),
        LessOrEqual => ("<=", RELATION),
        Greater => (">", RELATION),
        GreaterOrEqual => (">=", RELATION),
        ShiftLeft => ("<<", 10),
        ShiftRight => (">>", 10),
        ShiftRightUnsigned => (">>>", 10),
        Add => ("+", SUM),
        Subtract => ("-", SUM),
        Multiply => ("*", 12),
        Divide => ("/", 12),
        Remainder => ("%", 12),
    }
}

/// The comparison that says the same of its operands in the other order.
fn mirrored(op: BinaryOp) -> Option<BinaryOp> {
    let pairs = [(Less, Greater), (LessOrEqual, GreaterOrEqual)];
    pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|(own, _)| *own == op).map(|(_, other)| other)
}

/// Whether it can stand in a literal within a spec comment as it is.
fn is_plain(unit: u16) -> bool {
    u8::try_from(unit).is_ok_and(|it| (b' '..=b'~').contains(&it) && !b"\"'\\*@".contains(&it))
}

impl<'a> Printer<'a> {
    pub fn new(db: &'a dyn Db, class: ClassId) -> Printer<'a> {
        Printer { db, class, variables: &[], spellings: &[], heap_changes: false, is_in_loop: false, wraps: false }
    }

    /// Returns `None` if the expression contains a symbol, or names something that the class cannot access.
    pub fn print(self, expr: &Expr) -> Option<String> {
        self.within(expr, 0)
    }

    fn within(self, expr: &Expr, precedence: u8) -> Option<String> {
        let (text, own) = self.text(expr)?;
        Some(if own < precedence { format!("({text})") } else { text })
    }

    fn list(self, all: &[Expr], precedence: u8, separator: &str) -> Option<String> {
        Some(all.iter().map(|it| self.within(it, precedence)).collect::<Option<Vec<_>>>()?.join(separator))
    }

    fn text(self, expr: &Expr) -> Option<(String, u8)> {
        let width = expr.ty.as_primitive().filter(|it| self.wraps && it.is_integral()).map(Primitive::keyword);
        Some(match &expr.kind {
            ExprKind::Binary(Add | Subtract | Multiply | Divide | ShiftLeft, ..)
            | ExprKind::Unary(UnaryOp::Negate, _)
                if let Some(width) = width =>
            {
                (format!("({width}) ({})", self.operation(expr)?.0), UNARY)
            }
            // `n > 0` reads better than `0 < n`, except in a range.
            ExprKind::Binary(op, left, right)
                if let Some(mirrored) = mirrored(*op).filter(|_| as_number(left).is_some()) =>
            {
                self.operation(&Expr { kind: ExprKind::Binary(mirrored, right.clone(), left.clone()), ..expr.clone() })?
            }
            ExprKind::Binary(..) | ExprKind::Unary(..) => self.operation(expr)?,
            ExprKind::Concat(parts) => {
                // Unless a string comes first or second, `+` would add numbers.
                let start =
                    if parts.iter().take(2).any(|it| it.ty == expr.ty) && parts.len() > 1 { "" } else { "\"\" + " };
                (format!("{start}{}", self.list(parts, SUM + 1, " + ")?), SUM)
            }
            ExprKind::Convert { operand, .. } => {
                (format!("({}) {}", self.type_name(&expr.ty)?, self.within(operand, PRIMARY)?), UNARY)
            }
            ExprKind::InstanceOf { operand, pattern } => {
                (format!("{} instanceof {}", self.within(operand, UNARY)?, self.type_name(&pattern.ty)?), RELATION)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let [condition, then] = [condition, then].map(|part| self.within(part, CONDITIONAL + 2));
                (format!("{} ? {} : {}", condition?, then?, self.within(otherwise, CONDITIONAL)?), CONDITIONAL)
            }
            ExprKind::Constant(value) => {
                let text = self.constant(value, &expr.ty)?;
                let precedence = if text.starts_with(['-', '(']) { UNARY } else { PRIMARY };
                (text, precedence)
            }
            _ => (self.primary(expr)?, PRIMARY),
        })
    }

    fn operation(self, expr: &Expr) -> Option<(String, u8)> {
        let (op, left, right) = match &expr.kind {
            ExprKind::Binary(op, left, right) => (*op, left, right),
            ExprKind::Unary(op, operand) => {
                let sign = if *op == UnaryOp::Not {
                    "!"
                } else if *op == UnaryOp::Negate {
                    "-"
                } else {
                    "~"
                };
                return Some((format!("{sign}{}", self.within(operand, PRIMARY)?), UNARY));
            }
            _ => return self.text(expr),
        };
        let (symbol, precedence) = operator(op);
        let operand = |operand: &Expr, least: u8| {
            let (text, own) = match &operand.kind {
                // One cast around a whole sum or product wraps it as a cast around each step would.
                ExprKind::Binary(Add | Subtract | Multiply, ..)
                    if operand.ty == expr.ty && matches!(op, Add | Subtract | Multiply) =>
                {
                    self.operation(operand)?
                }
                ExprKind::Binary(Less | LessOrEqual, _, subject)
                    if op == And && spec::operands(right).first() == Some(&&**subject) =>
                {
                    self.operation(operand)?
                }
                ExprKind::Binary(And, ..) if op == Or => (self.print(operand)?, 0),
                _ => self.text(operand)?,
            };
            Some(if own < least { format!("({text})") } else { text })
        };
        let left = operand(left, precedence + u8::from(matches!(op, Implies | Equal | NotEqual)) * 2)?;
        let tighter = if matches!(op, Equal | NotEqual) { 2 } else { u8::from(!matches!(op, And | Or | Implies)) };
        Some((format!("{left} {symbol} {}", operand(right, precedence + tighter)?), precedence))
    }

    fn constant(self, value: &Constant, ty: &Type) -> Option<String> {
        let is_char = ty.as_primitive() == Some(Primitive::Char);
        Some(match *value {
            Constant::Boolean(value) => value.to_string(),
            Constant::Integer(unit) if is_char && is_plain(unit as u16) => format!("'{}'", unit as u8 as char),
            Constant::Integer(unit) if is_char => format!("(char) {unit}"),
            Constant::Integer(value) => match self.spellings.iter().find(|(own, _)| *own == value) {
                Some((_, spelling)) => spelling.clone(),
                None => format!("{value}{}", if *ty == Type::LONG { "L" } else { "" }),
            },
            Constant::Float(bits) => format!("{:?}f", Some(f32::from_bits(bits)).filter(|it| it.is_finite())?),
            Constant::Double(bits) => format!("{:?}", Some(f64::from_bits(bits)).filter(|it| it.is_finite())?),
            Constant::String(ref units) if units.iter().copied().all(is_plain) => {
                format!("\"{}\"", String::from_utf16_lossy(units))
            }
            Constant::String(_) => return None,
        })
    }

    fn primary(self, expr: &Expr) -> Option<String> {
        Some(match &expr.kind {
            ExprKind::Null => "null".into(),
            ExprKind::This(id) if extends(self.db, self.class, *id) => "this".into(),
            ExprKind::This(id) => format!("{}.this", self.type_name(&Type::class(*id))?),
            ExprKind::Local(id) => self.variables.iter().find(|(own, _)| own == id)?.1.to_string(),
            ExprKind::ClassLiteral(ty) => format!("{}.class", self.type_name(ty)?),
            ExprKind::Field { receiver, field } => {
                let declared = jvouch_semantics::field(self.db, *field);
                self.member(receiver.as_deref(), field.class, declared.flags, declared.name)?
            }
            ExprKind::Length(array) => format!("{}.length", self.within(array, PRIMARY)?),
            ExprKind::Element { array, index } => {
                format!("{}[{}]", self.within(array, PRIMARY)?, Printer { wraps: false, ..self }.print(index)?)
            }
            ExprKind::Call(call) => {
                let declared = method(self.db, call.method);
                let name = self.member(call.receiver.as_ref(), call.method.class, declared.flags, declared.name)?;
                format!("{name}({})", self.list(&call.arguments, 0, ", ")?)
            }
            _ if let Some(parts) = as_quantified(expr) => self.quantified(parts)?,
            _ => match jvouch_contracts::as_spec(expr)? {
                SpecExpr::Result => "\\result".into(),
                SpecExpr::LoopCount => "\\count".into(),
                SpecExpr::Old(operand) => self.old(operand)?,
                SpecExpr::BuiltIn(BuiltIn::Fresh, objects) => format!("\\fresh({})", self.list(objects, 0, ", ")?),
                _ => return None,
            },
        })
    }

    fn old(self, operand: &Expr) -> Option<String> {
        let changes = match &operand.kind {
            ExprKind::Local(_) => self.is_in_loop,
            ExprKind::Field { field, .. } => {
                self.heap_changes && !jvouch_semantics::field(self.db, *field).flags.contains(Flags::FINAL)
            }
            _ => self.heap_changes,
        };
        match changes {
            true if spec::has(operand, jvouch_contracts::is_result) => None,
            true => {
                Some(format!("\\old({})", Printer { heap_changes: false, is_in_loop: false, ..self }.print(operand)?))
            }
            false => self.within(operand, PRIMARY),
        }
    }

    fn quantified(self, (quantifier, variable, range, body): (Quantifier, Expr, &Expr, &Expr)) -> Option<String> {
        let word = match quantifier {
            Quantifier::ForAll => "forall",
            Quantifier::Exists => "exists",
            Quantifier::Sum => "sum",
            Quantifier::NumOf => "num_of",
            _ => return None,
        };
        let ExprKind::Local(id) = variable.kind else { return None };
        let mut names = ["k", "j", "m"].map(String::from).into_iter().chain((0..).map(|number| format!("k{number}")));
        let name = names.find(|name| self.variables.iter().all(|(_, taken)| taken != name))?;
        let variables = [&[(id, name.as_str().into())], self.variables].concat();
        let (ty, inner) = (self.type_name(&variable.ty)?, Printer { variables: &variables, ..self });
        Some(format!("(\\{word} {ty} {name}; {}; {})", inner.print(range)?, inner.print(body)?))
    }

    fn member(self, receiver: Option<&Expr>, owner: ClassId, flags: Flags, name: Name) -> Option<String> {
        let is_of_library_spec = flags.intersects(Flags::GHOST | Flags::MODEL) && !is_source(self.db, owner);
        let is_hidden = self.variables.iter().any(|(_, own)| *own == name);
        let is_around = || enclosing_classes(self.db, self.class).any(|it| extends(self.db, it, owner));
        Some(match receiver {
            _ if is_of_library_spec || !self.sees(owner, flags) => return None,
            Some(Expr { kind: ExprKind::This(_), .. }) | None if !is_hidden && is_around() => name.to_string(),
            Some(receiver) => format!("{}.{name}", self.within(receiver, PRIMARY)?),
            None => format!("{}.{name}", self.type_name(&Type::class(owner))?),
        })
    }

    pub fn sees(self, owner: ClassId, flags: Flags) -> bool {
        let package = |id| class(self.db, id).map(|it| it.package);
        if flags.contains(Flags::PRIVATE) {
            return outermost(self.db, owner) == outermost(self.db, self.class);
        }
        let is_inherited = flags.contains(Flags::PROTECTED) && extends(self.db, self.class, owner);
        flags.contains(Flags::PUBLIC) || is_inherited || package(owner) == package(self.class)
    }

    pub fn type_name(self, ty: &Type) -> Option<String> {
        let id = match ty {
            Type::Primitive(primitive) => return Some(primitive.keyword().into()),
            Type::Array(element) => return Some(self.type_name(element)? + "[]"),
            _ => ty.class_id()?,
        };
        let (named, here) = (class(self.db, id)?, class(self.db, self.class)?);
        let full = format!("{}.{}", named.package, named.name);
        Some(match named.outer {
            _ if matches!(named.nesting, Nesting::Local | Nesting::Anonymous) || !self.sees(id, named.flags) => {
                return None;
            }
            Some(outer) if enclosing_classes(self.db, self.class).contains(&outer) => named.name.to_string(),
            Some(outer) => format!("{}.{}", self.type_name(&Type::class(outer))?, named.name),
            None if [&*here.package, "java.lang"].contains(&&*named.package) || self.imports(here, &full) => {
                named.name.to_string()
            }
            None => full,
        })
    }

    fn imports(self, here: &Class, name: &str) -> bool {
        let Some(anchor) = here.anchor else { return false };
        let root = parse(self.db, anchor.file()).root();
        root.children_of(SyntaxKind::ImportDecl).any(|it| it.to_string().split([' ', ';']).contains(&name))
    }
}
