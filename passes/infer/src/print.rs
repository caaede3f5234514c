//! Terms as JML.

use jvouch_semantics::model::Name;
use jvouch_semantics::tree::{BinaryOp, BinaryOp::*};

use crate::term::{Kind, Term};

const CONDITIONAL: u8 = 1;
const RELATION: u8 = 9;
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
    /// Casts arithmetic to its type, which makes it wrap around as the code's does.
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
        Add => ("+", 11),
        Subtract => ("-", 11),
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
        names.into_iter().find(|name| !self.variables.iter().any(|taken| taken == name)).unwrap_or_default()
    }

    fn text(self, term: &Term) -> (String, u8) {
        let reads_heap = matches!(
            term.kind(),
            Kind::Field { is_final: false, .. } | Kind::Element | Kind::Call { reads_heap: true, .. }
        );
        if reads_heap && self.heap_changes {
            return (
                format!("\\old({})", Printer { heap_changes: false, reassigned: &[], ..self }.print(term)),
                PRIMARY,
            );
        }
        match term.parts() {
            (Kind::Binary(_, Some(width)), _) if self.wraps => {
                (format!("({}) ({})", width.keyword(), self.operation(term).0), UNARY)
            }
            (Kind::Binary(..), _) => self.operation(term),
            (Kind::Negated(width), [operand]) => {
                let negated = format!("-{}", self.within(operand, PRIMARY));
                (if self.wraps { format!("({}) ({negated})", width.keyword()) } else { negated }, UNARY)
            }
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
            Kind::Binary(Add | Subtract | Multiply, inner @ Some(_)) if inner == width && *op != Divide => {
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

    fn primary(self, term: &Term) -> String {
        let member = |receiver: &Term, name: &Name| match receiver.kind() {
            Kind::This if !self.variables.contains(name) => name.to_string(),
            Kind::Atom(class) if class.is_empty() => name.to_string(),
            _ => format!("{}.{name}", self.within(receiver, PRIMARY)),
        };
        match term.parts() {
            (Kind::Atom(text), _) => text.clone(),
            (Kind::Parameter(name), _) if self.reassigned.contains(name) => format!("\\old({name})"),
            (Kind::Parameter(name), _) => name.to_string(),
            (Kind::This, _) => "this".into(),
            (Kind::Result, _) => "\\result".into(),
            (Kind::Bound, _) => self.counter(),
            (Kind::Field { name, .. }, [receiver]) => member(receiver, name),
            (Kind::Element, [array, index]) => format!("{}[{}]", self.within(array, PRIMARY), self.print(index)),
            (Kind::Call { name, .. }, [receiver, arguments @ ..]) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.print(argument)).collect();
                format!("{}({})", member(receiver, name), arguments.join(", "))
            }
            (Kind::Quantified(quantifier), [range, body]) => {
                let range = Printer { wraps: false, ..self }.print(range);
                format!("(\\{quantifier} int {}; {range}; {})", self.counter(), self.print(body))
            }
            // No spec can say it, and the verifier will refuse this.
            _ => "?".into(),
        }
    }
}
