//! Terms as JML.

use itertools::Itertools;
use jvouch_semantics::model::{Name, Primitive};
use jvouch_semantics::tree::{BinaryOp, BinaryOp::*};

use crate::term::{Kind, Term};

const CONDITIONAL: u8 = 1;
const RELATION: u8 = 9;
const SUM: u8 = 11;
const UNARY: u8 = 13;
const PRIMARY: u8 = 14;

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    /// The method's variables, which hide fields and which a quantifier must not reuse.
    pub variables: &'a [Name],
    /// The parameters that no longer hold what was passed.
    pub reassigned: &'a [Name],
    /// Reads of the heap need `\old`.
    pub heap_changes: bool,
    /// Makes arithmetic wrap around as the code's does, by a cast or `\java_math`.
    pub wraps: bool,
    /// How many quantifiers lie around.
    pub nesting: usize,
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

impl Printer<'_> {
    pub fn print(self, term: &Term) -> String {
        self.within(term, 0)
    }

    fn within(self, term: &Term, precedence: u8) -> String {
        let (text, own) = self.text(term);
        if own < precedence { format!("({text})") } else { text }
    }

    fn counter(self) -> String {
        let names = ["k", "j", "m"].map(String::from).into_iter().chain((0..).map(|number| format!("k{number}")));
        let mut free = names.filter(|name| !self.variables.iter().any(|taken| taken == name));
        free.nth(self.nesting).unwrap_or_default()
    }

    fn text(self, term: &Term) -> (String, u8) {
        if term.reads_heap() && self.heap_changes {
            return (
                format!("\\old({})", Printer { heap_changes: false, reassigned: &[], ..self }.print(term)),
                PRIMARY,
            );
        }
        match term.parts() {
            (Kind::Binary(_, Some(Primitive::Int)), operands)
                if self.wraps && operands.iter().any(|it| it.width().is_some()) && !term.is_quantified() =>
            {
                (format!("\\java_math({})", Printer { wraps: false, ..self }.print(term)), PRIMARY)
            }
            (Kind::Binary(_, Some(width)), _) if self.wraps => {
                (format!("({}) ({})", width.keyword(), self.operation(term).0), UNARY)
            }
            (Kind::Binary(..), _) => self.operation(term),
            (Kind::Negated(width), [operand]) => {
                let negated = format!("-{}", self.within(operand, PRIMARY));
                (if self.wraps { format!("({}) ({negated})", width.keyword()) } else { negated }, UNARY)
            }
            (Kind::Concat, []) => ("\"\"".into(), PRIMARY),
            (Kind::Concat, [only]) => self.text(only),
            (Kind::Concat, parts) => (self.concatenation(parts), SUM),
            (Kind::Spelled { .. }, _) => (self.concatenation(std::slice::from_ref(term)), SUM),
            (Kind::Now, [read]) => (self.primary(read), PRIMARY),
            (Kind::Prefix(op), [operand]) => (format!("{op}{}", self.within(operand, PRIMARY)), UNARY),
            (Kind::Cast(ty), [operand]) => (format!("({ty}) {}", self.within(operand, PRIMARY)), UNARY),
            (Kind::InstanceOf(ty), [operand]) => (format!("{} instanceof {ty}", self.within(operand, UNARY)), RELATION),
            (Kind::Conditional, [condition, then, otherwise]) => {
                let [condition, then] = [condition, then].map(|part| self.within(part, CONDITIONAL + 2));
                (format!("{condition} ? {then} : {}", self.within(otherwise, CONDITIONAL)), CONDITIONAL)
            }
            (Kind::Atom(text), _) if text.starts_with('-') => (text.clone(), UNARY),
            _ => (self.primary(term), PRIMARY),
        }
    }

    fn operation(self, term: &Term) -> (String, u8) {
        let (Kind::Binary(op, width), [left, right]) = term.parts() else { return self.text(term) };
        let (symbol, precedence) = operator(*op);
        let operand = |operand: &Term, least: u8| match operand.kind() {
            // One cast around a whole sum or product wraps it as a cast around each step would.
            Kind::Binary(Add | Subtract | Multiply, inner @ Some(_))
                if inner == width && matches!(op, Add | Subtract | Multiply) =>
            {
                let (text, own) = self.operation(operand);
                if own < least { format!("({text})") } else { text }
            }
            Kind::Binary(And, _) if *op == Or => format!("({})", self.print(operand)),
            _ => self.within(operand, least),
        };
        let left = operand(left, precedence + u8::from(matches!(op, Implies | Equal | NotEqual)) * 2);
        let tighter = if matches!(op, Equal | NotEqual) { 2 } else { u8::from(!matches!(op, And | Or | Implies)) };
        (format!("{left} {symbol} {}", operand(right, precedence + tighter)), precedence)
    }

    fn concatenation(self, parts: &[Term]) -> String {
        let value = |part: &Term| if let (Kind::Spelled { .. }, [it]) = part.parts() { Some(it.clone()) } else { None };
        // Unless a string comes first or second, `+` would add numbers.
        let start = parts.iter().take(2).all(|part| value(part).is_some()).then(|| "\"\"".to_owned());
        let parts = parts.iter().map(|part| self.within(value(part).as_ref().unwrap_or(part), SUM + 1));
        start.into_iter().chain(parts).join(" + ")
    }

    fn primary(self, term: &Term) -> String {
        let member = |receiver: &Term, name: &Name| match receiver.kind() {
            Kind::This if !self.variables.contains(name) => name.to_string(),
            Kind::Atom(class) if class.is_empty() => name.to_string(),
            _ => format!("{}.{name}", self.within(receiver, PRIMARY)),
        };
        match term.parts() {
            (Kind::Atom(text) | Kind::Named(text), _) => text.clone(),
            (Kind::Parameter(name), _) if self.reassigned.contains(name) => format!("\\old({name})"),
            (Kind::Parameter(name), _) => name.to_string(),
            (Kind::This, _) => "this".into(),
            (Kind::Result, _) => "\\result".into(),
            (Kind::Field { name, .. }, [receiver]) => member(receiver, name),
            (Kind::Element, [array, index]) => {
                format!("{}[{}]", self.within(array, PRIMARY), Printer { wraps: false, ..self }.print(index))
            }
            (Kind::Call { name, .. }, [receiver, arguments @ ..]) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.print(argument)).collect();
                format!("{}({})", member(receiver, name), arguments.join(", "))
            }
            (Kind::Quantified(quantifier, level), [range, body]) => {
                let (name, inner) = (self.counter(), Printer { nesting: self.nesting + 1, ..self });
                let [range, body] =
                    [range, body].map(|it| it.replace(&Term::leaf(Kind::Bound(*level)), &Term::named(&name)));
                format!("(\\{quantifier} int {name}; {}; {})", inner.print(&range), inner.print(&body))
            }
            (Kind::Let(variable), [value, body]) => {
                format!("(\\let {variable} = {}; {})", self.print(value), self.print(body))
            }
            // No spec can say it, and the verifier will refuse this.
            _ => "?".into(),
        }
    }
}
