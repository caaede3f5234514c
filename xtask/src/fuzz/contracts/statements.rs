//! Random statements. Each jump stands under a condition, so that all code is reachable, and each loop ends.

use super::generate::Generator;
use super::program::Feature::*;
use super::program::{Line, Role};
use super::terms::Term;

impl Generator {
    pub fn block(&mut self, opening: &str, depth: u32, prepare: impl FnOnce(&mut Self)) {
        let outer = self.scope.clone();
        self.both(opening);
        prepare(self);
        let count = self.random.u32(1..=2);
        self.statements(count, depth);
        self.scope = outer;
    }

    pub fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            while !self.statement(depth) {}
            if self.chance(35) {
                self.checks();
            }
        }
    }

    pub fn checks(&mut self) {
        for _ in 0..3 {
            let (word, guess) = (if self.chance(85) { "check" } else { "assert" }, self.guess());
            let test = self.claim(&format!("//@ {word} {};", guess.text), &guess.exact, Role::Guess);
            self.oracle(test);
        }
        if let Some(state) = self.state_formula().filter(|_| self.has(States)) {
            let test = self.claim(&format!("//: sassert + {};", state.text), &state.exact, Role::Guess);
            self.oracle(test);
        }
    }

    /// Emits a statement, unless the kind that it drew is not possible here.
    fn statement(&mut self, depth: u32) -> bool {
        let (nests, has_cells, has_arrays) = (depth > 0, !self.scope.cells.is_empty(), !self.scope.arrays.is_empty());
        match self.random.u8(0..38) {
            0 | 1 => self.declaration(),
            2..=4 => self.assignment(),
            5 => self.update(),
            6 | 7 if nests => self.branch(depth - 1),
            8 => self.jump(),
            9 => self.risk(),
            10..=13 if nests && self.has(Loops) => self.repetition(depth - 1),
            14..=16 if nests && self.has(Switches) => self.switch(depth - 1),
            17..=19 if nests && self.has(Exceptions) => self.attempt(depth - 1),
            20 if self.has(Exceptions) => {
                let condition = self.condition().text;
                self.both(format!("if {condition} throw new IllegalStateException();"));
            }
            21..=25 => return self.call(),
            26 | 27 if self.has(Aliasing) && (has_cells || has_arrays) => self.alias(),
            28 | 29 if self.has(Callbacks) && !self.scope.is_lambda => self.callback(),
            30 | 31 if self.has(Library) => self.library(),
            32 if self.has(States) && has_cells => self.transition(),
            33 if self.has(Invariants) && has_cells && nests => {
                let cell = self.any_cell();
                self.block(&format!("{{ {cell}.v = -1;"), 0, |_| ());
                self.both(format!("{cell}.v = 0; }}"));
            }
            34..=37 if self.has(Implicit) => self.implicit(),
            _ => return false,
        }
        true
    }

    fn any_cell(&mut self) -> String {
        self.pick(&self.scope.cells.clone())
    }

    /// Declares an `int` with a value, which may have effects.
    fn local(&mut self, value: &str) -> Term {
        let name = self.name("t");
        self.both(format!("int {name} = {value};"));
        self.scope.readable.push(name.clone());
        self.scope.writable.push(name.clone());
        Term::same(name)
    }

    fn declaration(&mut self) {
        let value = if self.chance(40) { Term::same(self.location()) } else { self.number(2) };
        let local = self.local(&value.text);
        self.facts.push(local.infix("==", &value));
    }

    fn target(&mut self) -> String {
        let writable = self.scope.writable.clone();
        if !writable.is_empty() && self.chance(40) { self.pick(&writable) } else { self.location() }
    }

    fn store(&mut self, target: &str, value: Term) {
        let keeps_invariant = self.has(Invariants) && target.ends_with(".v") && self.chance(85);
        let value = if keeps_invariant { Term::same(self.pick(&["0", "1", "7"])) } else { value };
        self.both(format!("{target} = {};", value.text));
        self.facts.push(Term::same(target).infix("==", &value));
    }

    pub fn assignment(&mut self) {
        let (target, value) = (self.target(), self.number(2));
        self.store(&target, value);
    }

    /// Compound assignments, and the order in which operands are evaluated.
    fn update(&mut self) {
        let (target, other, value) = (self.target(), self.target(), self.atom().text);
        let before = self.local(&target);
        self.facts.push(Term::same(&target).infix(">", &before));
        match self.random.u8(0..8) {
            0 => _ = self.local(&format!("{target}++ + {other}")),
            1 => _ = self.local(&format!("{other} - --{target}")),
            2 => self.both(format!("{target} += ({other} = {value});")),
            3 if self.has(Conversions) => self.both(format!("{target} += {value} * 3000000000L;")),
            4 if self.has(Conversions) => {
                let (name, ty) = (self.name("n"), self.pick(&["byte", "short", "char"]));
                self.both(format!("{ty} {name} = ({ty}) {target}; {name} += {value};"));
                self.scope.readable.push(name);
            }
            6 | 7 if self.has(Bits) => {
                let shifted = self.local(&format!("{} >>> 1", before.text));
                self.facts.push(shifted.infix("==", &before.infix(">>", &Term::same("1"))));
                self.checks();
            }
            5 if self.has(Bits) => self.both(format!("{target} >>>= {value};")),
            _ if self.chance(50) => {
                let step = self.pick(&["#++", "#--", "++#"]).replace('#', &target);
                let seen = self.local(&step);
                self.facts.extend([seen.infix("==", &before), seen.infix("==", &Term::same(&target))]);
                self.checks();
            }
            _ => self.both(format!("{target}++;")),
        }
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.condition();
        self.facts.extend([condition.clone(), condition.prefixed("!")]);
        self.block(&format!("if {} {{", condition.text), depth, |_| ());
        if self.chance(50) {
            self.block("} else {", depth, |_| ());
        }
        self.both("}");
    }

    fn jump(&mut self) {
        let (condition, value) = (self.condition(), self.number(1));
        self.facts.push(condition.prefixed("!"));
        let mut jumps = self.scope.jumps.clone();
        if jumps.is_empty() || self.chance(30) {
            jumps = vec![format!("return {};", value.text)];
            self.results.push(value);
        }
        let jump = self.pick(&jumps);
        self.both(format!("if {} {jump}", condition.text));
    }

    /// An operation that can fault, under a guard that is now and then too weak.
    fn risk(&mut self) {
        let (value, is_wrong) = (self.variable().text, self.chance(12));
        let (target, cells, arrays) = (self.target(), self.scope.cells.clone(), self.scope.arrays.clone());
        let (right, wrong, operation, fault) = match self.random.u8(0..5) {
            0 | 1 if !arrays.is_empty() => {
                let array = self.pick(&arrays);
                let wrong = self.pick(&[
                    format!("0 <= {value} && {value} <= {array}.length"),
                    format!("-1 <= {value} && {value} < 2"),
                ]);
                (
                    format!("0 <= {value} && {value} < {array}.length"),
                    wrong,
                    format!("{array}[{value}]"),
                    "ArrayIndexOutOfBounds",
                )
            }
            2 if !cells.is_empty() => {
                let (cell, other) = (self.pick(&cells), self.pick(&cells));
                (
                    format!("{cell}.next != null"),
                    format!("{other}.next != null"),
                    format!("{cell}.next.w"),
                    "NullPointer",
                )
            }
            3 if !cells.is_empty() && self.has(Overriding) => {
                let (cell, other) = (self.pick(&cells), self.pick(&cells));
                (
                    format!("{cell} instanceof Sub"),
                    format!("{other} instanceof Sub"),
                    format!("((Sub) {cell}).w"),
                    "ClassCast",
                )
            }
            _ => (format!("{value} != 0"), format!("{value} >= 0"), format!("100 / {value}"), "Arithmetic"),
        };
        let is_written = fault != "Arithmetic" && self.chance(50);
        let statement = if is_written {
            format!("{operation} = {};", self.atom().text)
        } else {
            format!("{target} = {operation};")
        };
        if self.has(Exceptions) && self.chance(50) {
            let caught = if is_wrong { "IllegalState" } else { fault };
            self.both(format!("try {{ {statement} }} catch ({caught}Exception e) {{ s = 1; }}"));
        } else {
            self.both(format!("if ({}) {statement}", if is_wrong { wrong } else { right }));
        }
    }

    fn repetition(&mut self, depth: u32) {
        let (index, label, arrays) = (self.name("i"), self.name("loop"), self.scope.arrays.clone());
        let array = (!arrays.is_empty() && self.chance(60)).then(|| self.pick(&arrays));
        let jumps = [format!("break {label};"), format!("continue {label};")];
        if let Some(array) = array.as_ref().filter(|_| self.chance(25)) {
            self.block(&format!("{label}: for (int {index} : {array}) {{"), depth, |it| {
                it.scope.readable.push(index.clone());
                it.scope.jumps.extend(jumps);
            });
            return self.both("}");
        }
        let count = self.pick(&["1", "3", "x % 4"]);
        let end = array.as_ref().map_or(count.to_owned(), |it| format!("{it}.length"));
        self.both(format!("int {index} = 0;"));
        self.scope.readable.push(index.clone());
        let relation = self.pick(&["==", "<=", "<"]);
        self.facts.push(Term::same(format!("({index} {relation} {end})")));
        if self.chance(15) {
            self.block(&format!("{label}: do {{"), depth, |it| it.scope.jumps.extend(jumps));
            return self.both(format!("}} while (++{index} < {end});"));
        }
        let mut tests = String::new();
        for _ in 0..3 {
            let guess = self.guess();
            tests += &self.claim(&format!("//@ loop_invariant {};", guess.text), &guess.exact, Role::Guess);
        }
        self.program.lines.push(Line::Specified(format!("{label}: for (; {index} < {end}; {index}++) {{")));
        self.oracle(format!("{label}: for (; ; {index}++) {{ {tests} if (!({index} < {end})) break;"));
        self.block(";", depth, |it| {
            it.program.lines.pop();
            it.scope.jumps.extend(jumps);
            it.scope.indices.extend(array.map(|array| (index, array)));
        });
        self.both("}");
    }

    fn switch(&mut self, depth: u32) {
        let selector = self.variable().text;
        if self.chance(30) {
            let [first, second, other] = [self.number(1), self.atom(), self.atom()];
            let cases = format!(
                "case 0, 2 -> {}; case 1 -> {{ s++; yield {}; }} default -> {};",
                first.text, second.text, other.text
            );
            let local = self.local(&format!("switch ({selector}) {{ {cases} }}"));
            return self.facts.extend([
                local.infix("==", &other),
                Term::same(format!("({selector} == 2)")).infix("==>", &local.infix("==", &first)),
            ]);
        }
        let mut labels = vec!["case 0", "case 1", "case -1", "default"];
        self.random.shuffle(&mut labels);
        let has_arrows = self.chance(30);
        self.both(format!("switch ({selector}) {{"));
        for label in &labels[..self.random.usize(2..=3)] {
            self.block(&format!("{label}{} {{", if has_arrows { " ->" } else { ":" }), depth.min(1), |it| {
                it.scope.jumps.push("break;".into())
            });
            let end = if has_arrows || self.chance(50) { "}" } else { "} break;" };
            self.both(end);
        }
        self.both("}");
    }

    /// A jump through a `finally`, with the guess that it skips it.
    fn detour(&mut self) {
        let (condition, label, flag) = (self.comparison(), self.name("away"), self.local("0"));
        self.both(format!("{label}: try {{ if {} break {label}; }} finally {{ {}++; }}", condition.text, flag.text));
        self.facts.extend(std::iter::repeat_n(condition.infix("==>", &flag.infix("==", &Term::same("0"))), 3));
        self.checks();
    }

    fn attempt(&mut self, depth: u32) {
        if self.chance(25) {
            return self.detour();
        }
        let condition = self.condition().text;
        self.block("try {", depth, |it| {
            it.assignment();
            it.both(format!("if {condition} throw new IllegalStateException();"));
        });
        let has_catch = self.chance(70);
        if has_catch {
            let (caught, name) =
                (self.pick(&["IllegalState", "IllegalState", "Runtime", "IllegalArgument"]), self.name("e"));
            self.block(&format!("}} catch ({caught}Exception {name}) {{"), 0, Self::checks);
        }
        if !has_catch || self.chance(40) {
            self.block("} finally {", 0, Self::checks);
        }
        self.both("}");
    }

    fn call(&mut self) -> bool {
        let mut callees = self.callees.clone();
        callees.retain(|it| !self.scope.is_lambda && (it.is_static || !self.scope.cells.is_empty()));
        if callees.is_empty() {
            return false;
        }
        let callee = self.pick(&callees);
        let (cells, arrays) = (self.scope.cells.clone(), self.scope.arrays.clone());
        let argument = |name: &&str| match *name {
            "a" | "b" => self.pick(&arrays),
            "c" | "d" => self.pick(&cells),
            _ => self.atom().text,
        };
        let arguments: Vec<String> = callee.parameters.iter().map(argument).collect();
        let receiver = if callee.is_static { String::new() } else { self.any_cell() + "." };
        let call = format!("{receiver}{}({})", callee.name, arguments.join(", "));
        self.watch();
        let operand = if self.chance(25) { self.location() + " + " } else { String::new() };
        self.local(&(operand + &call));
        self.checks();
        true
    }

    /// Remembers a location, so that later guesses say that it is unchanged.
    fn watch(&mut self) {
        let location = Term::same(self.observation());
        let local = self.local(&location.text);
        self.facts.extend(std::iter::repeat_n(local.infix("==", &location), 3));
    }

    fn alias(&mut self) {
        let (condition, name) = (self.condition().text, self.name("r"));
        if self.scope.cells.is_empty() || !self.scope.arrays.is_empty() && self.chance(40) {
            let arrays = self.scope.arrays.clone();
            let (one, other) = (self.pick(&arrays), self.pick(&arrays));
            let other = self.pick(&[other.clone(), other + ".clone()", "new int[3]".into()]);
            self.both(format!("int[] {name} = {condition} ? {one} : {other};"));
            return self.scope.arrays.push(name);
        }
        let (one, other) = (self.any_cell(), self.any_cell());
        match self.random.u8(0..3) {
            0 => return self.both(format!("{one}.next = {condition} ? {other} : null;")),
            1 => self.both(format!("Cell {name} = {one}.next != null ? {one}.next : {other};")),
            _ => self.both(format!("Cell {name} = {condition} ? {one} : new Cell(1, {other}.w);")),
        }
        self.scope.cells.push(name);
    }

    fn callback(&mut self) {
        let (name, argument, outer) = (self.name("f"), self.name("z"), self.scope.clone());
        let is_anonymous = self.chance(20) && !outer.cells.contains(&"this".to_owned());
        self.both(if is_anonymous {
            format!("Op {name} = new Op() {{ public int apply(int {argument}) {{")
        } else {
            format!("Op {name} = {argument} -> {{")
        });
        self.scope.readable = vec!["x".into(), argument.clone()];
        self.scope.writable.clear();
        self.scope.indices.clear();
        self.scope.is_lambda = true;
        let (before, after) = self.operator_tests.clone();
        self.oracle(before);
        if self.chance(70) {
            self.assignment();
        }
        let result = self.number(1).text;
        self.program.lines.push(Line::Specified(format!("return {result};")));
        self.oracle(format!("int result = {result}, argument = {argument}; {after} return result;"));
        self.both(if is_anonymous { "} };" } else { "};" });
        self.scope = outer;
        self.watch();
        let value = self.atom().text;
        let call = self.pick(&[format!("{name}.apply({value})"), format!("run({name}, {value})")]);
        self.local(&call);
        self.checks();
    }

    fn library(&mut self) {
        let (one, other, arrays) = (self.atom(), self.atom().text, self.scope.arrays.clone());
        self.watch();
        match self.random.u8(0..8) {
            0 if !arrays.is_empty() => self.both(format!("java.util.Arrays.fill({}, {});", arrays[0], one.text)),
            1 if !arrays.is_empty() => {
                let destination = self.pick(&arrays);
                self.both(format!("System.arraycopy({}, 0, {destination}, 1, 2);", arrays[0]));
                self.facts.push(Term::same(format!("({destination}[2] == {}[1])", arrays[0])));
            }
            2 if !arrays.is_empty() => self.both(format!("java.util.Arrays.sort({});", arrays[0])),
            3 => {
                let name = self.name("z");
                self.both(format!("java.util.Optional.of(1).ifPresent({name} -> s = x);"));
            }
            4 => {
                let (list, kind) = (self.name("list"), self.pick(&["ArrayList", "HashSet"]));
                self.both(format!("java.util.Collection<Integer> {list} = new java.util.{kind}<>();"));
                self.both(format!("{list}.add((int) {}); {list}.add((int) {other});", one.text));
                let size = self.local(&format!("{list}.size()"));
                self.facts.push(size.infix("==", &Term::same("2")));
            }
            _ => {
                let function = self.pick(&[
                    "Math.abs(A)",
                    "Math.max(A, B)",
                    "Math.floorMod(A, 3)",
                    "Integer.compare(A, B)",
                    "Integer.signum(A)",
                ]);
                let result = self.local(&function.replace('A', &one.text).replace('B', &other));
                self.facts.extend([result.infix(">=", &Term::same("0")), result.infix(">=", &one)]);
            }
        }
        self.checks();
    }

    fn implicit(&mut self) {
        let (name, value) = (self.name("o"), self.atom().text);
        let before = self.local("s");
        self.facts.extend(std::iter::repeat_n(before.infix("==", &Term::same("s")), 3));
        match self.random.u8(0..5) {
            0 => _ = self.local("Late.value"),
            1 => self
                .both(format!("Object {name} = {value} > 0 ? new Noisy() : null; String {name}_text = \"\" + {name};")),
            2 => self.both(format!("new java.util.HashSet<Object>().contains({value} > 0 ? new Noisy() : \"\");")),
            3 => _ = self.local(&format!("new Object() {{ int seen = s++; }}.seen + {value}")),
            _ => {
                self.block(&format!("try (Noisy {name} = {value} > 0 ? new Noisy() : null) {{"), 0, |it| it.jump());
                self.both("}");
            }
        }
        self.checks();
    }

    fn transition(&mut self) {
        let cell = self.any_cell();
        let calls = self.pick(&["C.open();", "C.close();", "C.open(); C.use();", "C.use();"]);
        self.both(calls.replace('C', &cell));
        self.checks();
    }
}
