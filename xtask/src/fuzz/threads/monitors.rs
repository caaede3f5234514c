//! A class whose methods two or three threads call. Each method has two halves that must be one step.

use fastrand::Rng;

use super::cells::{self, Cell, Kind};
use super::locks::{self, Lock};
use super::program::{assertion, pick};

const LAPSES: &[&str] = &[
    "none",
    "none",
    "none",
    "none",
    "no lock",
    "two regions",
    "check outside the lock",
    "act outside the lock",
    "another lock",
    "a new lock each time",
    "a lock that is replaced",
    "the monitor of a Lock",
    "write under the read lock",
    "wait in the middle",
    "wait in a helper",
    "two locked calls",
    "alias used outside the lock",
    "lock-free",
];

/// The first half sets `r`, and the second may set `s`.
struct Halves {
    first: String,
    second: String,
    claim: String,
    writes: bool,
    /// Whether the first half only reads `a` into `r`.
    is_check: bool,
}

struct Class<'a> {
    random: &'a mut Rng,
    cell: &'static Cell,
    guard: Lock,
    limit: u8,
    /// Whether a second cell, `b`, equals `a`.
    is_pair: bool,
    /// Whether the cells only rise.
    is_monotonic: bool,
    helpers: Vec<String>,
}

pub fn generate(random: &mut Rng) -> (&'static str, String) {
    let lapse = pick(random, LAPSES);
    let fits = |cell: &&Cell| match lapse {
        "alias used outside the lock" => cell.is_object(),
        "lock-free" => matches!(cell.kind, Kind::Volatile | Kind::Concurrent),
        _ => true,
    };
    let cell = pick(random, &cells::ALL.iter().filter(fits).collect::<Vec<_>>());
    let guard = match lapse {
        "lock-free" => Lock::None,
        "a lock that is replaced" => Lock::Monitor("moving"),
        "the monitor of a Lock" => Lock::Explicit,
        "write under the read lock" => Lock::Write,
        _ => pick(random, locks::GUARDS),
    };
    let (limit, is_pair, is_monotonic) = (random.u8(1..3), random.u8(..3) == 0, random.u8(..3) == 0);
    let is_unguarded_static = cell.kind == Kind::Static && guard != Lock::Monitor("Main.class");
    let text = Class { random, cell, guard, limit, is_pair, is_monotonic, helpers: Vec::new() }.text(lapse);
    (if lapse == "none" && is_unguarded_static { "static state under an object's lock" } else { lapse }, text)
}

impl Class<'_> {
    fn text(mut self, lapse: &str) -> String {
        let count = self.random.usize(2..4);
        let faulty = self.random.usize(..count);
        let mut members: Vec<_> =
            (0..count).map(|index| self.method(index, if index == faulty { lapse } else { "none" })).collect();
        members.append(&mut self.helpers);
        members.push(self.main(count));
        let members = members.join("\n");
        let is_used = |name: &str| members.contains(name) || name == "gate" && members.contains("changed");
        let locks = locks::FIELDS.iter().filter(|(name, _)| is_used(name)).map(|(_, field)| field.to_string());
        let fields = self.names().iter().map(|name| format!("private {}", self.cell.declaration(name)));
        let declarations: Vec<_> = locks.chain(fields).chain(self.specs()).collect();
        format!("final class Main {{\n{}\n{members}\n}}\n", declarations.join("\n"))
    }

    fn names(&self) -> &'static [&'static str] {
        if self.is_pair { &["a", "b"] } else { &["a"] }
    }

    fn invariant(&self) -> String {
        let a = self.cell.value("a");
        let equal = if self.is_pair { format!(" && {a} == {}", self.cell.value("b")) } else { String::new() };
        format!("0 <= {a} && {a} <= {}{equal}", self.limit)
    }

    fn specs(&self) -> Vec<String> {
        let modifier = if self.cell.kind == Kind::Static { "static " } else { "" };
        let mut specs = vec![format!("//@ private {modifier}invariant {};", self.invariant())];
        if self.is_monotonic {
            specs.push(format!("//@ private {modifier}constraint {0} >= \\old({0});", self.cell.value("a")));
        }
        specs
    }

    /// Starts the threads. Half of the programs leave that to a client that jvouch does not see, since the lock or
    /// the kind of cell then shows that the state is shared.
    fn main(&mut self, methods: usize) -> String {
        let is_static = self.cell.kind == Kind::Static;
        let (mut starts, mut twin) = (String::new(), String::new());
        for thread in 0..self.random.usize(2..4) {
            let object = if is_static && thread == 1 { "second" } else { "first" };
            let calls: String = (0..2).map(|_| format!("{object}.m{}(); ", self.random.usize(..methods))).collect();
            starts +=
                &format!("new Thread(() -> {{ try {{ {calls}}} catch (InterruptedException e) {{ }} }}).start();\n");
            twin += &format!("S.start(() -> {{ {calls}}}); ");
        }
        let objects =
            if is_static { "Main first = new Main(), second = new Main();" } else { "Main first = new Main();" };
        let main = match self.random.bool() {
            true => format!("public static void main(String[] arguments) {{\n{objects}\n{starts}}}"),
            false => String::new(),
        };
        let reset: String = self.names().iter().filter(|_| is_static).map(|name| format!("{name} = 0; ")).collect();
        format!(
            "«{main}¦boolean holds() {{ return {}; }}\n\
             static void run() {{ {reset}{objects} {twin}if (S.joinAll()) S.claim(first.holds()); }}»",
            self.invariant()
        )
    }

    fn halves(&mut self, name: &str, must_write: bool) -> Halves {
        let (cell, limit) = (self.cell, self.limit);
        let partner = |change: String| if self.is_pair { change } else { String::new() };
        let (raise, lower) =
            (cell.raise(name) + &partner(cell.raise("b")), cell.lower(name) + &partner(cell.lower("b")));
        let (check, again) = (format!("r = {};", cell.read("a")), format!("s = {};", cell.read(name)));
        let order = if self.is_monotonic && self.random.bool() { ">=" } else { "==" };
        let range = format!("0 <= r && r <= {limit}");
        let choice = if must_write { 0 } else { self.random.u8(..11) };
        let (first, second, claim, writes) = match choice {
            1 | 2 if !self.is_monotonic => (check.clone(), format!("if (r > 0) {{ {lower} }}"), range, true),
            3 => (check.clone(), again, format!("s {order} r"), false),
            4 if self.is_pair => (check.clone(), format!("s = {};", cell.read("b")), "r == s".to_owned(), false),
            4 => (check.clone(), String::new(), range, false),
            5 => {
                let first = format!("{check} if (r < {limit}) {{ {} }}", cell.raise("a") + &partner(cell.raise("b")));
                (first, again, format!("r == {limit} || s {order} r + 1"), true)
            }
            6 => (check.clone(), format!("if (r > 0) s = 10 / {};", cell.read(name)), range, false),
            7 if !self.is_monotonic => (format!("{check} {}", cell.raise("a")), cell.lower(name), range, true),
            8 if !self.is_monotonic => {
                let first = format!(
                    "{} ({} == 0) {{ {} }}",
                    pick(self.random, &["while", "if"]),
                    cell.read("a"),
                    self.guard.wait()
                );
                (first, lower, range, true)
            }
            9 | 10 if cell.is_atomic_integer() && !self.is_pair => {
                let expected = pick(self.random, &["r", "r", "r", "«a.get()¦S.seen(a.get())»"]);
                let second = format!("if (r < {limit}) {{ {name}.compareAndSet({expected}, r + 1);«¦ S.step();» }}");
                (check.clone(), second, range, true)
            }
            _ => (check.clone(), format!("if (r < {limit}) {{ {raise} }}"), range, true),
        };
        Halves { is_check: first == check, first, second, claim, writes }
    }

    fn method(&mut self, index: usize, lapse: &str) -> String {
        let name = if lapse == "alias used outside the lock" { "alias" } else { "a" };
        let halves = self.halves(name, index == 0);
        let body = self.body(index, &halves, lapse);
        let (claim, head) = (&halves.claim, format!("m{index}() throws InterruptedException"));
        if self.random.bool() {
            format!(
                "//@ ensures \\result;\nboolean {head} {{\nint r = 0, s = 0;\n{body}\nreturn «{claim}¦S.claim({claim})»;\n}}"
            )
        } else {
            format!("//@ requires true;\nvoid {head} {{\nint r = 0, s = 0;\n{body}\n{}\n}}", assertion(claim))
        }
    }

    fn body(&mut self, index: usize, halves: &Halves, lapse: &str) -> String {
        let Halves { first, second, .. } = halves;
        let (guard, both) = (self.guard, format!("{first} {second}"));
        let waits = first.contains("S.pause");
        match lapse {
            "no lock" if !waits => both,
            "two regions" => format!("{}\n{}", guard.around(first), guard.around(second)),
            "check outside the lock" if !waits => format!("{first}\n{}", guard.around(second)),
            "act outside the lock" => format!("{}\n{second}", guard.around(first)),
            "another lock" if !waits => Lock::Monitor("other").around(&both),
            "a new lock each time" if !waits => Lock::Monitor("new Object()").around(&both),
            "a lock that is replaced" if !waits => guard.around(&format!("moving = new Object(); {both}")),
            "the monitor of a Lock" if !waits => Lock::Monitor("gate").around(&both),
            "write under the read lock" if !waits => Lock::Read.around(&both),
            "wait in the middle" => guard.around(&format!("{first} {} {second}", guard.wait())),
            "wait in a helper" => {
                self.helpers.push(format!("private void rest() throws InterruptedException {{ {} }}", guard.wait()));
                guard.around(&format!("{first} rest(); {second}"))
            }
            "two locked calls" => self.calls(index, halves, guard),
            "alias used outside the lock" => {
                let taken = guard.around(&format!("{first} alias = a;"));
                format!("var alias = a; {taken}\n{second}")
            }
            _ => match self.random.u8(..5) {
                0 => guard.around(&self.calls(index, halves, Lock::None)),
                1 => guard.around(&self.calls(index, halves, guard)),
                2 if guard == Lock::Write && !halves.writes => Lock::Read.around(&both),
                _ => guard.around(&both),
            },
        }
    }

    /// Moves each half into a method that takes `lock`, with a contract or with none.
    fn calls(&mut self, index: usize, halves: &Halves, lock: Lock) -> String {
        let value = self.cell.value("a");
        let (ensures, requires) = match halves.is_check && self.random.bool() {
            true => (format!("//@ ensures \\result == {value};\n"), format!("//@ requires r == {value};\n")),
            false => Default::default(),
        };
        let mut helper = |spec: String, head: String, local: &str, half: &str| {
            let (modifier, body) = match lock == Lock::Monitor("this") {
                true => ("«synchronized ¦»", format!("«¦S.enter(this); try {{ »{half}«¦ }} finally {{ S.exit(); }}»")),
                false => ("", lock.around(half)),
            };
            self.helpers.push(format!(
                "{spec}private {modifier}int {head} throws InterruptedException {{ int {local} = 0; {body} return {local}; }}"
            ));
        };
        helper(ensures, format!("first{index}()"), "r", &halves.first);
        helper(requires, format!("second{index}(int r)"), "s", &halves.second);
        format!("r = first{index}(); s = second{index}(r);")
    }
}
