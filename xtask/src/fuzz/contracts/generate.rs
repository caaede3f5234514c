//! Random programs: their classes, methods and contracts.

use fastrand::Rng;

use super::program::Feature::*;
use super::program::{Claim, Feature, Line, Program, Role};
use super::terms::Term;

/// What code may name here. No cell or array is null, and each array has three elements at least.
#[derive(Clone, Default)]
pub struct Scope {
    pub readable: Vec<String>,
    pub writable: Vec<String>,
    pub cells: Vec<String>,
    pub arrays: Vec<String>,
    /// Each with the array that it is an index of.
    pub indices: Vec<(String, String)>,
    pub jumps: Vec<String>,
    pub is_lambda: bool,
}

#[derive(Clone)]
pub struct Callee {
    pub name: String,
    pub parameters: Vec<&'static str>,
    pub is_static: bool,
}

/// The oracle's code around a method's body.
#[derive(Clone, Default)]
struct Tests {
    on_entry: String,
    on_return: String,
    on_throw: String,
}

pub struct Generator {
    pub random: Rng,
    pub program: Program,
    pub scope: Scope,
    /// What held at some point of the present method.
    pub facts: Vec<Term>,
    /// What the present method returns.
    pub results: Vec<Term>,
    pub callees: Vec<Callee>,
    /// What tests the contract of `Op.apply`, before and after each of its bodies.
    pub operator_tests: (String, String),
    invariant_tests: String,
    names: u32,
}

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let features = Feature::ALL.into_iter().filter(|_| random.u8(0..100) < 25).collect();
    let program = Program { name: format!("P{seed}"), features, ..Program::default() };
    let (scope, facts, results, callees, operator_tests, invariant_tests) = Default::default();
    let mut generator =
        Generator { random, program, scope, facts, results, callees, operator_tests, invariant_tests, names: 0 };
    generator.top_level();
    generator.program
}

fn declared(parameter: &&str) -> String {
    match *parameter {
        "a" | "b" => format!("int[] {parameter}"),
        "c" | "d" => format!("Cell {parameter}"),
        _ => format!("int {parameter}"),
    }
}

impl Generator {
    pub fn has(&self, feature: Feature) -> bool {
        self.program.features.contains(&feature)
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(0..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// A name with a number, as only locals and methods have.
    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }

    pub fn both(&mut self, line: impl Into<String>) {
        self.program.lines.push(Line::Both(line.into()));
    }

    pub fn oracle(&mut self, line: impl Into<String>) {
        self.program.lines.push(Line::Oracle(line.into()));
    }

    fn specified(&mut self, line: impl Into<String>) {
        self.program.lines.push(Line::Specified(line.into()));
    }

    /// Emits a claim, and gives the oracle's statement that tests it.
    pub fn claim(&mut self, text: &str, test: &str, role: Role) -> String {
        let id = self.program.claims.len();
        self.program.claims.push(Claim { text: text.to_owned(), role });
        self.program.lines.push(Line::Claim(id));
        format!("try {{ Oracle.see({id}, {test}); }} catch (ArithmeticException tooLarge) {{ Oracle.spoil({id}); }} ")
    }

    pub fn facts_in_scope(&self) -> Vec<Term> {
        let Scope { readable, cells, arrays, .. } = &self.scope;
        let is_visible = |word: &str| {
            !word.contains('_') || [readable, cells, arrays].iter().any(|names| names.iter().any(|it| it == word))
        };
        let has_index = |fact: &Term| {
            fact.text.split('[').skip(1).all(|rest| {
                !rest.starts_with("i_") || self.scope.indices.iter().any(|it| rest.starts_with(&format!("{}]", it.0)))
            })
        };
        let is_meaningful = |fact: &&Term| {
            fact.text.split(|it: char| !it.is_alphanumeric() && it != '_').all(is_visible) && has_index(fact)
        };
        self.facts.iter().rev().filter(is_meaningful).take(8).cloned().collect()
    }

    pub fn state_formula(&mut self) -> Option<Term> {
        let cells = self.scope.cells.clone();
        let cell = (!cells.is_empty()).then(|| self.pick(&cells))?;
        let (negation, is_abstract) = (self.pick(&["", "!"]), self.chance(70));
        Some(match is_abstract {
            true => Term { text: format!("{negation}{cell}:open"), exact: format!("{negation}{cell}.isOpen") },
            false => Term { text: format!("{negation}{cell}:full"), exact: format!("{negation}({cell}.w > 0)") },
        })
    }

    fn has_cells(&self) -> bool {
        [Aliasing, Invariants, States, Overriding].into_iter().any(|it| self.has(it))
    }

    fn top_level(&mut self) {
        self.specified("//@ nullable_by_default");
        self.both(format!("class {} {{", self.program.name));
        self.both("static int s;");
        if self.has(Queries) {
            self.queries();
        }
        if self.has(Implicit) {
            self.both("static class Late { static int value = s++; }");
            self.both("static class Noisy implements AutoCloseable {");
            self.both("public void close() { s--; }");
            self.both("public String toString() { s++; return \"\"; }");
            self.both("public int hashCode() { return s++; }");
            self.both("}");
        }
        if self.has(Callbacks) {
            self.operator();
        }
        if self.has_cells() {
            self.cell();
        }
        for depth in [1, 2].into_iter().skip(usize::from(!self.has(Calls))) {
            let callee = self.signature(true);
            self.method(&callee, depth);
            self.callees.push(callee);
        }
        self.harness();
        self.both("}");
    }

    fn queries(&mut self) {
        self.specified("//@ ensures \\result == s;");
        self.both("static /*@ pure @*/ int exact() { return s; }");
        self.both("static /*@ pure @*/ int vague() { return s / 2; }");
        self.specified("//@ requires n >= 0; ensures \\result == (n == 0 ? s : walk(n - 1) / 2); measured_by n;");
        self.both("static /*@ pure @*/ int walk(int n) { return n == 0 ? s : walk(n - 1) / 2; }");
        self.specified("//@ requires a != null && a.length > 0;");
        self.both("static /*@ pure @*/ int first(int[] a) { return a[0]; }");
    }

    fn operator(&mut self) {
        self.both("interface Op {");
        for _ in 0..2 {
            let (relation, bound) = (self.relation(), self.pick(&["0", "argument"]));
            let test = self.claim(
                &format!("//@ ensures \\result {relation} {bound};"),
                &format!("result {relation} {bound}"),
                Role::Guess,
            );
            self.operator_tests.1 += &test;
        }
        if self.has(Frames) {
            self.operator_tests.0 = format!("Object earlier = Oracle.heap({}.class);", self.program.name);
            let test = self.claim("//@ assignable s;", "Oracle.keeps(earlier, null, \"s\")", Role::Guess);
            self.operator_tests.1 += &test;
        }
        self.both("int apply(int argument);");
        self.both("}");
        self.specified("//@ requires f != null;");
        self.both("static int run(Op f, int x) { return f.apply(x); }");
    }

    fn cell(&mut self) {
        self.both("static class Cell {");
        self.both("int v, w;");
        self.both("Cell next;");
        if self.has(Queries) {
            self.both("/*@ pure helper @*/ final int peek() { return next == null ? w : next.v; }");
        }
        if self.has(Invariants) {
            self.invariant_tests = self.claim("//@ invariant v >= 0;", "v >= 0", Role::Assumed);
        }
        self.oracle(format!("boolean isOpen; void test() {{ {} }}", self.invariant_tests));
        let value = if self.has(Invariants) { "v < 0 ? 0 : v" } else { "v" };
        self.specified(format!("//@ ensures this.v == ({value}) && this.w == w && next == null;"));
        self.both("Cell(int v, int w) {");
        self.both(format!("this.v = {value}; this.w = w;"));
        self.oracle("Oracle.objects.add(this);");
        self.both("}");
        if self.has(States) {
            self.states();
        }
        if !self.has(Overriding) && !self.has(Invariants) {
            return self.both("}");
        }
        let callee = self.signature(false);
        let tests = self.method(&callee, 1);
        self.both("}");
        if self.has(Overriding) {
            self.both("static class Sub extends Cell {");
            self.both("Sub(int v, int w) { super(v, w); }");
            self.enter(&callee);
            let body = self.body(1);
            self.emit_method(&callee, body, &tests);
            self.both("}");
        }
        self.callees.extend([callee.clone(), callee]);
    }

    fn states(&mut self) {
        self.specified("//: define open;");
        self.specified("//: define full = w:pos;");
        for (name, negation) in [("open", ""), ("close", "!")] {
            self.specified(format!("//: ensures + {negation}open"));
            self.both(format!("void {name}() {{"));
            self.specified(format!("//: assume + {negation}open;"));
            self.oracle(format!("isOpen = {negation}true;"));
            self.both("}");
        }
        let test = self.claim("//: requires + open ensures + open", "isOpen", Role::Assumed);
        self.both("void use() {");
        self.oracle(test);
        self.both("w++;");
        self.both("}");
    }

    fn signature(&mut self, is_static: bool) -> Callee {
        let mut parameters = vec!["x", "y"];
        if self.has(Arrays) {
            parameters.extend(&["a", "b"][..1 + usize::from(self.has(Aliasing))]);
        }
        if self.has_cells() {
            parameters.extend(&["c", "d"][..1 + usize::from(is_static)]);
        }
        Callee { name: self.name("m"), parameters, is_static }
    }

    fn enter(&mut self, callee: &Callee) {
        let named = |names: &[&str]| {
            callee.parameters.iter().filter(|it| names.contains(it)).map(|it| it.to_string()).collect()
        };
        self.scope = Scope {
            readable: named(&["x", "y"]),
            writable: named(&["y"]),
            cells: named(&["c", "d"]),
            arrays: named(&["a", "b"]),
            ..Scope::default()
        };
        self.scope.cells.extend((!callee.is_static).then(|| "this".to_owned()));
        self.facts.clear();
        self.results.clear();
    }

    fn body(&mut self, depth: u32) -> Vec<Line> {
        let (outer, scope) = (std::mem::take(&mut self.program.lines), self.scope.clone());
        let count = self.random.u32(depth..=depth + 2);
        self.statements(count, depth);
        if depth > 1 {
            self.checks();
        }
        let result = self.number(1);
        self.both(format!("return {};", result.text));
        self.results.push(result);
        self.scope = scope;
        std::mem::replace(&mut self.program.lines, outer)
    }

    fn method(&mut self, callee: &Callee, depth: u32) -> Tests {
        self.enter(callee);
        let mut tests = Tests::default();
        self.preconditions(&mut tests, depth);
        let body = self.body(depth);
        self.postconditions(&mut tests);
        if self.has(Frames) {
            self.frames(&mut tests);
        }
        if !callee.is_static {
            [&mut tests.on_entry, &mut tests.on_return, &mut tests.on_throw]
                .into_iter()
                .for_each(|it| *it += "test(); ");
        }
        self.emit_method(callee, body, &tests);
        tests
    }

    fn preconditions(&mut self, tests: &mut Tests, depth: u32) {
        let cells = self.scope.cells.iter().filter(|it| *it != "this").map(|it| format!(" && {it} != null"));
        let arrays = self.scope.arrays.iter().map(|it| format!(" && {it} != null && {it}.length >= 3"));
        self.specified(format!("//@ requires true{};", cells.chain(arrays).collect::<String>()));
        let mut assumed = Vec::new();
        if self.chance(if depth > 1 { 50 } else { 25 }) {
            let condition = self.condition();
            assumed.push((format!("//@ requires {};", condition.text), condition.exact.clone()));
            self.facts.push(condition);
        }
        if let Some(state) = self.state_formula().filter(|_| self.has(States) && self.chance(60)) {
            let is_separate = self.scope.cells == ["c", "d"] && self.chance(40);
            assumed.push(match is_separate {
                true => ("//: requires + c:open * d:open".into(), "c != d && c.isOpen && d.isOpen".into()),
                false => (format!("//: requires + {}", state.text), state.exact),
            });
        }
        for (text, exact) in assumed {
            tests.on_entry += &format!("Oracle.admit({exact}); {}", self.claim(&text, &exact, Role::Assumed));
        }
    }

    fn postconditions(&mut self, tests: &mut Tests) {
        let result = Term { text: "\\result".into(), exact: "result".into() };
        let returned = self.results.clone();
        for _ in 0..8 {
            let (location, saved) = (Term::same(self.observation()), self.name("old"));
            tests.on_entry += &format!("int {saved} = {}; ", location.text);
            let old = Term { text: format!("\\old({})", location.text), exact: saved };
            let returned = Some(self.pick(&returned)).filter(|it| !it.text.contains('_'));
            let (guess, may_follow_throw) = match (self.random.u8(0..8), returned) {
                (0 | 1, Some(value)) => (result.infix("==", &value), false),
                (0..=2, _) => (result.infix(self.relation(), &self.atom()), false),
                (3 | 4, _) => (location.infix("==", &old), true),
                (5, _) => (location.infix(self.relation(), &old), true),
                _ => (self.guess(), true),
            };
            if may_follow_throw && self.has(Exceptions) && self.chance(40) {
                tests.on_throw += &self.claim(
                    &format!("//@ signals (IllegalStateException) {};", guess.text),
                    &guess.exact,
                    Role::Guess,
                );
            } else {
                tests.on_return += &self.claim(&format!("//@ ensures {};", guess.text), &guess.exact, Role::Guess);
            }
        }
        if self.has(Exceptions) && self.chance(50) {
            let test = self.claim("//@ signals_only \\nothing;", "OUTCOME", Role::Guess);
            tests.on_return += &test.replace("OUTCOME", "true");
            tests.on_throw += &test.replace("OUTCOME", "false");
        }
        if let Some(state) = self.state_formula().filter(|_| self.has(States)) {
            tests.on_return += &self.claim(&format!("//: ensures + {}", state.text), &state.exact, Role::Guess);
        }
    }

    fn frames(&mut self, tests: &mut Tests) {
        let mut locations = vec![("s".to_owned(), "null, \"s\"".to_owned())];
        for cell in &self.scope.cells {
            locations.extend(["v", "w", "*"].map(|field| (format!("{cell}.{field}"), format!("{cell}, \"{field}\""))));
        }
        for array in &self.scope.arrays {
            locations
                .extend(["0", "1", "*"].map(|index| (format!("{array}[{index}]"), format!("{array}, \"{index}\""))));
        }
        tests.on_entry += &format!("Object before = Oracle.heap({}.class); ", self.program.name);
        let group = Role::Alternative(self.program.claims.len());
        for percent in [0, 40, 60, 80] {
            let (texts, exact): (Vec<String>, Vec<String>) =
                locations.iter().filter(|_| self.chance(percent)).cloned().unzip();
            let listed = if texts.is_empty() { "\\nothing".into() } else { texts.join(", ") };
            let kept = format!("Oracle.keeps(before{})", exact.iter().map(|it| format!(", {it}")).collect::<String>());
            let test = self.claim(&format!("//@ assignable {listed};"), &kept, group);
            tests.on_return += &test;
            tests.on_throw += &test;
        }
    }

    fn emit_method(&mut self, callee: &Callee, body: Vec<Line>, tests: &Tests) {
        let Tests { on_entry, on_return, on_throw } = tests;
        let (name, arguments) = (&callee.name, callee.parameters.join(", "));
        let parameters = callee.parameters.iter().map(declared).collect::<Vec<_>>().join(", ");
        let modifier = if callee.is_static { "static " } else { "" };
        self.both(format!("{modifier}int {name}({parameters}) {{"));
        self.oracle(format!("{on_entry} int result; Oracle.depth++; try {{ result = body_{name}({arguments}); }}"));
        self.oracle(format!("catch (IllegalStateException thrown) {{ {on_throw} throw thrown; }}"));
        self.oracle("catch (RuntimeException fault) { throw Oracle.escaped(fault); } finally { Oracle.depth--; }");
        self.oracle(format!("{on_return} return result; }} private {modifier}int body_{name}({parameters}) {{"));
        self.program.lines.extend(body);
        self.both("}");
    }

    /// The oracle's `run`, which builds a heap and calls one method on it.
    fn harness(&mut self) {
        self.oracle("public static void run() { s = Oracle.number(); int x = Oracle.number(), y = Oracle.number();");
        self.oracle("int[] a = Oracle.array(), b = Oracle.coin() ? a : Oracle.array();");
        if self.has_cells() {
            let plain = "new Cell(Oracle.number(), Oracle.number())";
            let cell = if self.has(Overriding) {
                format!("Oracle.coin() ? {} : {plain}", plain.replace("Cell", "Sub"))
            } else {
                plain.into()
            };
            self.oracle(format!("Cell c = {cell}, d = Oracle.coin() ? c : {cell}, e = Oracle.coin() ? c : {cell};"));
            self.oracle("for (Cell each : new Cell[] {c, d, e}) { each.next = Oracle.any(null, c, d, e); each.isOpen = !Oracle.coin(); }");
        }
        self.oracle("try { switch (Oracle.below(5)) {");
        let callees = self.callees.clone();
        for (index, callee) in callees.iter().enumerate() {
            let label = if index + 1 == callees.len() { "default".into() } else { format!("case {index}") };
            let receiver = if callee.is_static { "" } else { "e." };
            self.oracle(format!("{label} -> {receiver}{}({});", callee.name, callee.parameters.join(", ")));
        }
        let restored = if self.has_cells() { "c.test(); d.test(); e.test();" } else { "" };
        self.oracle(format!("}} }} finally {{ {restored} }} }}"));
    }
}
