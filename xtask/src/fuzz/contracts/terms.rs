//! Random expressions, each spelled for a spec and for the oracle.

use super::generate::Generator;
use super::program::Feature::*;

/// As code, `text` wraps around. As a spec it does not, and `exact` is plain Java with that meaning.
#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub exact: String,
}

impl Term {
    pub fn same(text: impl Into<String>) -> Term {
        let text = text.into();
        Term { exact: text.clone(), text }
    }

    pub fn infix(&self, symbol: &str, right: &Term) -> Term {
        let exact = match symbol {
            "+" => format!("Math.addExact((long) {}, {})", self.exact, right.exact),
            "-" => format!("Math.subtractExact((long) {}, {})", self.exact, right.exact),
            "*" => format!("Math.multiplyExact((long) {}, (long) {})", self.exact, right.exact),
            "/" | "%" => format!("((long) {} {symbol} {})", self.exact, right.exact),
            "==>" => format!("(!{} || {})", self.exact, right.exact),
            _ => format!("({} {symbol} {})", self.exact, right.exact),
        };
        Term { text: format!("({} {symbol} {})", self.text, right.text), exact }
    }

    pub fn prefixed(&self, prefix: &str) -> Term {
        Term { text: format!("({prefix}{})", self.text), exact: format!("({prefix}{})", self.exact) }
    }
}

impl Generator {
    pub fn constant(&mut self) -> Term {
        let unusual = ["(-1)", "(-7)", "100", "127", "255", "2147483647", "(-2147483648)", "65536"];
        Term::same(if self.chance(25) { self.pick(&unusual) } else { self.pick(&["0", "0", "1", "1", "2", "3", "5"]) })
    }

    /// A field or an element that can be read and written with no fault.
    pub fn location(&mut self) -> String {
        let mut all = vec!["s".to_owned()];
        for cell in self.scope.cells.clone() {
            all.extend([format!("{cell}.v"), format!("{cell}.v"), format!("{cell}.w")]);
        }
        for array in self.scope.arrays.clone() {
            all.extend([format!("{array}[0]"), format!("{array}[{}]", self.random.u8(0..3))]);
            all.extend(
                self.scope.indices.iter().filter(|(_, of)| *of == array).map(|(index, _)| format!("{array}[{index}]")),
            );
        }
        self.pick(&all)
    }

    /// A location, or a call that reads one.
    pub fn observation(&mut self) -> String {
        if !self.has(Queries) || self.chance(50) {
            return self.location();
        }
        let mut all = vec!["exact()".to_owned(), "vague()".to_owned(), "walk(2)".to_owned()];
        all.extend(self.scope.cells.iter().map(|cell| format!("{cell}.peek()")));
        all.extend(self.scope.arrays.iter().map(|array| format!("first({array})")));
        self.pick(&all)
    }

    pub fn variable(&mut self) -> Term {
        let readable = self.scope.readable.clone();
        Term::same(if self.chance(60) { self.pick(&readable) } else { self.observation() })
    }

    pub fn atom(&mut self) -> Term {
        if self.chance(25) { self.constant() } else { self.variable() }
    }

    pub fn number(&mut self, depth: u32) -> Term {
        if depth == 0 || self.chance(30) {
            return self.atom();
        }
        match self.random.u8(0..12) {
            0 | 1 if self.has(Bits) => {
                let (left, symbol) = (self.variable(), self.pick(&["&", "|", "^", "<<", ">>", ">>>"]));
                let right = if self.chance(15) {
                    self.variable()
                } else {
                    Term::same(self.pick(&["1", "3", "7", "31", "33", "(-2)"]))
                };
                left.infix(symbol, &right)
            }
            2 if self.has(Bits) => self.variable().prefixed("~"),
            2 | 3 if self.has(Conversions) => {
                let cast = self.pick(&["(byte) ", "(short) ", "(char) ", "(int) "]);
                self.number(depth - 1).prefixed(cast)
            }
            4 => {
                let (symbol, divisor) = (self.pick(&["/", "%"]), self.pick(&["2", "3", "(-1)", "(-4)", "10"]));
                self.number(depth - 1).infix(symbol, &Term::same(divisor))
            }
            5 => self.number(depth - 1).infix("*", &self.constant()),
            6 => Term::same("0").infix("-", &self.variable()),
            7 => {
                let [condition, then, otherwise] = [self.comparison(), self.number(depth - 1), self.atom()];
                let text = format!("({} ? {} : {})", condition.text, then.text, otherwise.text);
                Term { text, exact: format!("({} ? {} : {})", condition.exact, then.exact, otherwise.exact) }
            }
            _ => {
                let symbol = self.pick(&["+", "-"]);
                self.number(depth - 1).infix(symbol, &self.atom())
            }
        }
    }

    pub fn relation(&mut self) -> &'static str {
        self.pick(&["<", "<=", "<=", "==", "!=", ">", ">=", ">="])
    }

    pub fn comparison(&mut self) -> Term {
        let (left, symbol) = (self.variable(), self.relation());
        left.infix(symbol, &self.atom())
    }

    pub fn condition(&mut self) -> Term {
        let (cells, arrays) = (self.scope.cells.clone(), self.scope.arrays.clone());
        match self.random.u8(0..10) {
            0 => {
                let symbol = self.pick(&["&&", "||", "^"]);
                self.comparison().infix(symbol, &self.comparison())
            }
            1 => self.number(1).infix(self.relation(), &self.variable()),
            2 if cells.len() > 1 => {
                Term::same(format!("({} {} {})", cells[0], self.pick(&["==", "!="]), self.pick(&cells[1..])))
            }
            3 if arrays.len() > 1 => {
                Term::same(format!("({} {} {})", arrays[0], self.pick(&["==", "!="]), self.pick(&arrays[1..])))
            }
            4 if !cells.is_empty() && self.has(Overriding) => {
                Term::same(format!("({} instanceof Sub)", self.pick(&cells)))
            }
            _ => self.comparison(),
        }
    }

    /// Something that may well be true here: often what was true earlier.
    pub fn guess(&mut self) -> Term {
        let facts = self.facts_in_scope();
        let arrays = self.scope.arrays.clone();
        match self.random.u8(0..12) {
            0..=4 if !facts.is_empty() => self.pick(&facts),
            5 | 6 if !facts.is_empty() => self.condition().infix("==>", &self.pick(&facts)),
            7 if !arrays.is_empty() => self.quantified(&arrays),
            8 => self.condition().infix("==>", &self.comparison()),
            _ => self.condition(),
        }
    }

    fn quantified(&mut self, arrays: &[String]) -> Term {
        let array = self.pick(arrays);
        let visited = self.scope.indices.iter().find(|(_, of)| *of == array).map(|(index, _)| index.clone());
        let end = visited.unwrap_or_else(|| format!("{array}.length"));
        let (relation, value, is_universal) = (self.relation(), self.atom().text, self.chance(75));
        let word = if is_universal { "forall" } else { "exists" };
        Term {
            text: format!("(\\{word} int k; 0 <= k && k < {end}; {array}[k] {relation} {value})"),
            exact: format!("Oracle.quantified({is_universal}, {array}, {end}, \"{relation}\", {value})"),
        }
    }
}
