//! Random methods that javac accepts, which nest statements and operators in ways that real code seldom does.

use anyhow::Result;
use camino::Utf8Path;
use fastrand::Rng;
use itertools::Itertools;

const METHODS_PER_CLASS: usize = 50;
const FIELDS: &str = "int n; static long w; byte b; char c; double d; boolean f; Integer box; String s; Object o; int[] a;
    java.util.List<Integer> list; enum E { X, Y, Z } E e; Thread.State state; record R(int k, Object v) {}
    static final boolean ON = true; int id(int x) { return x; } <T> T same(T x) { return x; } AutoCloseable open() { return null; }";
const NUMBERS: [&str; 12] = ["i", "n", "w", "b", "c", "d", "box", "a[i]", "this.n", "l", "h", "list.get(0)"];
const CONSTANTS: [&str; 9] = ["0", "1", "-1", "200", "70000", "2L", "'c'", "0.5", "1f"];

/// Writes classes with `count` methods in all.
pub fn write(folder: &Utf8Path, count: usize, seed: u64) -> Result<()> {
    let mut program = Program { random: Rng::with_seed(seed), names: 0, labels: Vec::new(), is_in_expression: false };
    (0..count.div_ceil(METHODS_PER_CLASS)).try_for_each(|class| {
        let mut method = |index| {
            format!(
                "int m{index}(int i, long l, short h) throws Exception {{\n{}\nreturn i;\n}}",
                program.statements(3)
            )
        };
        let methods = (0..METHODS_PER_CLASS).map(&mut method).join("\n");
        xtask::write(&folder.join(format!("P{class}.java")), format!("class P{class} {{\n{FIELDS}\n{methods}\n}}\n"))
    })
}

struct Program {
    random: Rng,
    names: u32,
    /// Those of the loops that a jump may name.
    labels: Vec<String>,
    /// No `return` may leave a switch expression.
    is_in_expression: bool,
}

impl Program {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// Lines break at random, so that the tables of lines are tested too.
    fn gap(&mut self) -> &'static str {
        self.pick(&[" ", " ", " ", "\n"])
    }

    /// They can always complete normally.
    fn statements(&mut self, depth: u32) -> String {
        (0..self.random.usize(..4)).map(|_| self.statement(depth)).join("\n")
    }

    fn block(&mut self, depth: u32) -> String {
        format!("{{\n{}\n}}", self.statements(depth))
    }

    /// A block that may end in a jump.
    fn leaving_block(&mut self, depth: u32) -> String {
        let label = self.random.choice(&self.labels).cloned();
        let last = match (self.random.u8(..6), label) {
            (0, Some(label)) => format!("break {label};"),
            (1, Some(label)) => format!("continue {label};"),
            (2, _) if !self.is_in_expression => format!("return {};", self.int(1)),
            (3, _) => "throw new IllegalStateException();".into(),
            _ => String::new(),
        };
        format!("{{\n{}\n{last}\n}}", self.statements(depth))
    }

    fn statement(&mut self, depth: u32) -> String {
        let (inner, name) = (depth.saturating_sub(1), self.name());
        // javac crashes on a handler in a switch expression, if a `long` lies on the stack.
        let kinds = if self.is_in_expression { 11 } else { 17 };
        match self.random.u8(..if depth == 0 { 5 } else { kinds }) {
            0 => format!(
                "{}{}{} {};",
                self.pick(&NUMBERS[..6]),
                self.gap(),
                self.pick(&["+=", "-=", "*=", "/="]),
                self.number(2)
            ),
            1 => format!("{}{};", self.pick(&NUMBERS[..11]), self.pick(&["++", "--"])),
            2 => format!("long {name} ={}{};", self.gap(), self.int(2)),
            3 => format!(
                "s {} {} + s +{}{};",
                self.pick(&["=", "+="]),
                self.number(1),
                self.gap(),
                self.pick(&["o", "\"x\"", "f", "same(s)"])
            ),
            4 => format!("f ={}{};", self.gap(), self.condition(2)),
            5 | 6 => format!("if ({}) {}", self.condition(2), self.leaving_block(inner)),
            7 => format!("if ({}) {} else {}", self.condition(2), self.block(inner), self.leaving_block(inner)),
            8 => format!(
                "int {name};\nif ({}) {name} = 1; else {{ {}\n{name} = 2; }}\nn = {name};",
                self.condition(1),
                self.statements(inner)
            ),
            9 | 10 => self.repeat(inner, name),
            11 => format!("try {} catch (RuntimeException {name}) {}", self.block(inner), self.leaving_block(inner)),
            12 => format!("try {} finally {}", self.block(inner), self.block(inner)),
            13 => format!(
                "try (var {name} = open()) {} catch (Error {name}) {} finally {}",
                self.block(inner),
                self.block(inner),
                self.block(0)
            ),
            14 => format!("synchronized (o) {}", self.block(inner)),
            15 => format!("assert {}{}: {};", self.condition(1), self.gap(), self.number(1)),
            _ => self.switch(inner),
        }
    }

    fn repeat(&mut self, depth: u32, name: String) -> String {
        let test = format!("i < n {} {}", self.pick(&["&&", "||"]), self.condition(1));
        self.labels.push(name.clone());
        let body = self.block(depth);
        self.labels.pop();
        match self.random.u8(..6) {
            0 => format!("{name}: while ({test}) {body}"),
            1 => format!("{name}: do {body} while ({test});"),
            2 => format!("{name}: for (int {name} = 0;{}{test};{}{name}++) {body}", self.gap(), self.gap()),
            3 => format!("{name}: for (;;) {{ {body} if ({test}) break; }}"),
            _ => format!("{name}: for (long {name} :{}{}) {body}", self.gap(), self.pick(&["a", "list"])),
        }
    }

    fn selector(&mut self) -> (&'static str, [&'static str; 2]) {
        let all = [
            ("i", ["1", "2, 3"]),
            ("box", ["1", "900"]),
            ("s", ["\"Aa\"", "\"BB\""]),
            ("e", ["X", "Z"]),
            ("state", ["NEW", "BLOCKED"]),
        ];
        all[self.random.usize(..all.len())]
    }

    fn switch(&mut self, depth: u32) -> String {
        let ((selector, [first, second]), name) = (self.selector(), self.name());
        let [one, other] = [(); 2].map(|()| self.leaving_block(depth));
        match self.random.u8(..3) {
            0 => format!(
                "switch ({selector}) {{\ncase {first}: {one}\ncase {second}: {}\nbreak;\ndefault: {other}\n}}",
                self.statements(depth)
            ),
            1 => format!("switch ({selector}) {{\ncase {first} -> {one}\ncase {second} -> {other}\n}}"),
            _ => format!(
                "switch (o) {{\ncase String {name} when {name}.isEmpty() -> {one}\ncase R(int {name}, Long _) -> {other}\ndefault -> n++;\n}}"
            ),
        }
    }

    fn switch_expression(&mut self, depth: u32, result: fn(&mut Self, u32) -> String) -> String {
        let around = (std::mem::take(&mut self.labels), std::mem::replace(&mut self.is_in_expression, true));
        let ((selector, [first, _]), before) = (self.selector(), self.statements(depth));
        let [one, other] = [(); 2].map(|()| result(self, depth));
        (self.labels, self.is_in_expression) = around;
        format!("switch ({selector}) {{\ncase {first} -> {one};\ndefault -> {{\n{before}\nyield {other};\n}}\n}}")
    }

    fn int(&mut self, depth: u32) -> String {
        format!("(int) (double) ({})", self.number(depth))
    }

    fn number(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 3 } else { 11 }) {
            0 | 1 => self.pick(&NUMBERS).into(),
            2 => self.pick(&CONSTANTS).into(),
            3 | 4 => {
                format!("({}{}{} {})", self.number(inner), self.gap(), self.pick(&["+", "-", "*"]), self.number(inner))
            }
            5 => format!(
                "({}{}? {}{}: {})",
                self.condition(inner),
                self.gap(),
                self.number(inner),
                self.gap(),
                self.number(inner)
            ),
            6 => format!("this{}.id({})", self.gap(), self.int(inner)),
            7 => format!("({}{})", self.pick(&["++", "--", "-"]), self.pick(&NUMBERS[..11])),
            8 => format!(
                "({} {} {})",
                self.pick(&["i", "w", "b", "a[n]"]),
                self.pick(&["<<=", "|=", ">>>="]),
                self.int(inner)
            ),
            9 => format!("({}{})", self.pick(&NUMBERS[..11]), self.pick(&["++", "--"])),
            _ => format!("(0 + {})", self.switch_expression(inner, Self::int)),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 2 } else { 9 }) {
            0 => self.pick(&["f", "f", "ON", "!ON", "o == null", "o instanceof String"]).into(),
            1 | 2 => format!(
                "{}{}{} {}",
                self.number(inner),
                self.gap(),
                self.pick(&["<", "<=", ">", ">="]),
                self.number(inner)
            ),
            3 | 4 => format!(
                "({}{}{} {})",
                self.condition(inner),
                self.gap(),
                self.pick(&["&&", "||"]),
                self.condition(inner)
            ),
            5 => format!("!({})", self.condition(inner)),
            6 => format!(
                "({} ? {}{}: {})",
                self.condition(inner),
                self.condition(inner),
                self.gap(),
                self.condition(inner)
            ),
            7 => {
                let name = self.name();
                format!("(same(o) instanceof Integer {name}{}&& {name} > {})", self.gap(), self.number(inner))
            }
            _ => format!("({})", self.switch_expression(inner, Self::condition)),
        }
    }
}
