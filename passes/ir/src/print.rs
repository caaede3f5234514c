//! Procedures and terms as text, for people.

use std::fmt::{self, Display, Formatter};

use crate::{Bound, Node, Op, Procedure, Quantifier, Sort, Statement, Term, Variable};

impl Display for Sort {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Sort::Bool => f.write_str("bool"),
            Sort::Int => f.write_str("int"),
            Sort::Float32 => f.write_str("float32"),
            Sort::Float64 => f.write_str("float64"),
            Sort::Map(entry) => write!(f, "map({entry})"),
            Sort::Opaque(name) => f.write_str(name),
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Names(&[]).term(self))
    }
}

impl Display for Procedure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let names = Names(&self.variables);
        writeln!(f, "procedure {}", self.name)?;
        for definition in &self.definitions {
            let (state, parameters) = (binders(&definition.state), binders(&definition.parameters));
            writeln!(
                f,
                "  define {}({state}; {parameters}): {}",
                definition.function.name,
                names.term(&definition.fact)
            )?;
            if let Some(frame) = &definition.frame {
                writeln!(f, "    the same in ({}) if {}", binders(&frame.other_state), names.term(&frame.agree))?;
            }
        }
        self.axioms.iter().try_for_each(|axiom| writeln!(f, "  axiom {}", names.term(axiom)))?;
        names.statements(f, &self.body, 1)
    }
}

fn binders(bound: &[Bound]) -> String {
    bound.iter().map(|it| format!("${}: {}", it.index, it.sort)).collect::<Vec<_>>().join(", ")
}

struct Names<'a>(&'a [(String, Variable)]);

impl Names<'_> {
    fn variable(&self, variable: &Variable) -> String {
        format!("{}#{}", self.0.get(variable.index as usize).map_or("", |it| &it.0), variable.index)
    }

    fn list(&self, terms: &[Term], separator: &str) -> String {
        terms.iter().map(|it| self.term(it)).collect::<Vec<_>>().join(separator)
    }

    fn term(&self, term: &Term) -> String {
        match term.node() {
            Node::Bool(value) => value.to_string(),
            Node::Int(value) => value.to_string(),
            Node::Float(bits) if *term.sort() == Sort::Float32 => format!("{:?}f", f32::from_bits(*bits as u32)),
            Node::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            Node::Variable(variable) => self.variable(variable),
            Node::Bound(bound) => format!("${}", bound.index),
            Node::Op(op, operands) => self.operation(op, operands),
            Node::Quantified { quantifier, bound, triggers, body } => {
                let word = if *quantifier == Quantifier::ForAll { "forall" } else { "exists" };
                let triggers: String = triggers.iter().map(|it| format!(" {{{}}}", self.list(it, ", "))).collect();
                format!("({word} {}{triggers} :: {})", binders(bound), self.term(body))
            }
            Node::Fold { fold, index, from, to, body } => {
                format!("({fold:?} ${} in {}..{} :: {})", index.index, self.term(from), self.term(to), self.term(body))
            }
        }
    }

    fn operation(&self, op: &Op, operands: &[Term]) -> String {
        let infix = |symbol: &str| format!("({})", self.list(operands, &format!(" {symbol} ")));
        let call = |name: &str| format!("{name}({})", self.list(operands, ", "));
        match (op, operands) {
            (Op::Not, [operand]) => format!("!{}", self.term(operand)),
            (Op::IfThenElse, [condition, branches @ ..]) => {
                format!("({} ? {})", self.term(condition), self.list(branches, " : "))
            }
            (Op::Select | Op::Store, [map, rest @ ..]) => format!("{}[{}]", self.term(map), self.list(rest, " := ")),
            (Op::And, _) => infix("&&"),
            (Op::Or, _) => infix("||"),
            (Op::Implies, _) => infix("==>"),
            (Op::Equal, _) => infix("=="),
            (Op::Add, _) => infix("+"),
            (Op::Subtract, _) => infix("-"),
            (Op::Multiply, _) => infix("*"),
            (Op::Divide, _) => infix("/"),
            (Op::Remainder, _) => infix("%"),
            (Op::Less, _) => infix("<"),
            (Op::LessOrEqual, _) => infix("<="),
            (Op::Wrap(width), _) => call(&format!("{}{}", if width.signed { "i" } else { "u" }, width.bits)),
            (Op::Bits(op, width), _) => call(&format!("{op:?}{}", width.bits)),
            (Op::Float(op), _) => call(&format!("Float{op:?}")),
            (Op::Apply(function), _) => call(&function.name),
            _ => call(&format!("{op:?}")),
        }
    }

    fn statements(&self, f: &mut Formatter, statements: &[Statement], depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        for statement in statements {
            writeln!(f, "{indent}{}", self.first_line(statement))?;
            match statement {
                Statement::If(_, then, otherwise) => {
                    self.statements(f, then, depth + 1)?;
                    if !otherwise.is_empty() {
                        writeln!(f, "{indent}else")?;
                    }
                    self.statements(f, otherwise, depth + 1)?;
                }
                Statement::Block(_, body) => self.statements(f, body, depth + 1)?,
                Statement::Loop(repeated) => {
                    repeated.facts.iter().try_for_each(|it| writeln!(f, "{indent}  fact {}", self.term(it)))?;
                    for it in &repeated.invariants {
                        writeln!(
                            f,
                            "{indent}  invariant {}, {}: {}",
                            it.on_entry.0,
                            it.maintained.0,
                            self.term(&it.formula)
                        )?;
                    }
                    repeated.guesses.iter().try_for_each(|it| writeln!(f, "{indent}  guess {}", self.term(it)))?;
                    self.statements(f, &repeated.body, depth + 1)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn first_line(&self, statement: &Statement) -> String {
        match statement {
            Statement::Assign(variable, value) => format!("{} := {}", self.variable(variable), self.term(value)),
            Statement::Havoc(variable) => format!("havoc {}", self.variable(variable)),
            Statement::Assume(formula) => format!("assume {}", self.term(formula)),
            Statement::Background(formula) => format!("background {}", self.term(formula)),
            Statement::Assert(id, formula) => format!("assert {}: {}", id.0, self.term(formula)),
            Statement::Check(id, formula) => format!("check {}: {}", id.0, self.term(formula)),
            Statement::Reachable(id) => format!("reachable {}", id.0),
            Statement::Watch(watch) => format!("watch {}: {}", watch.id.0, self.list(&watch.terms, ", ")),
            Statement::If(condition, ..) => format!("if {}", self.term(condition)),
            Statement::Block(label, _) => format!("block L{}", label.0),
            Statement::Exit(label) => format!("exit L{}", label.0),
            Statement::Loop(_) => "loop".into(),
        }
    }
}
