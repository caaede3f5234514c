//! The families of methods with JML contracts. Each has several shapes.

use fastrand::Rng;

use super::Method;

/// A contract and a body, in the part of the syntax that JML and Dafny have in common where there is one.
struct Shape {
    /// Names, each an `int`, or with `[]` an array of them.
    parameters: &'static [&'static str],
    requires: String,
    assignable: &'static [&'static str],
    /// Calls the result `result`, and writes `old(..)` and `forall(k; range; claim)`.
    ensures: String,
    /// Declares with `var`. A loop is `while (..) invariant(..) {`.
    body: Vec<String>,
}

pub fn arithmetic(number: usize, random: &mut Rng) -> Method {
    let (unique, bound, factor) = (number + 2, random.usize(100..5000), random.usize(2..40));
    let (ensures, body) = match random.u8(..4) {
        0 => (
            format!("result == {factor} * x + y + {unique}"),
            vec![format!("var scaled = x * {factor};"), format!("return scaled + {unique} + y;")],
        ),
        1 => (
            format!("x + {unique} <= result && result <= y + {unique}"),
            vec!["var half = (y - x) / 2;".into(), format!("return x + half + {unique};")],
        ),
        2 => (
            format!("0 <= result && result < {unique}"),
            vec![format!("var mixed = x * {factor} + y;"), format!("return mixed % {unique};")],
        ),
        _ => (
            format!("result >= {unique} && result <= {factor} * y + {unique}"),
            vec!["var gap = y - x;".into(), format!("var cost = gap * {factor};"), format!("return cost + {unique};")],
        ),
    };
    let requires = format!("0 <= x && x <= y && y <= {bound}");
    Shape { parameters: &["x", "y"], requires, assignable: &[], ensures, body }.named("compute", number)
}

pub fn branching(number: usize, random: &mut Rng) -> Method {
    let (low, steps) = (number + 1, random.usize(2..6));
    let high = low + random.usize(10..500);
    let (ensures, body) = match random.u8(..3) {
        0 => (
            format!("{low} <= result && result <= {high} && (x < {low} || x > {high} || result == x)"),
            vec![
                format!("if (x < {low}) {{ return {low}; }}"),
                format!("if (x > {high}) {{ return {high}; }}"),
                "return x;".into(),
            ],
        ),
        1 => (
            format!("result >= x && result >= y && result >= {low} && (result == x || result == y || result == {low})"),
            vec![
                format!("var best = {low};"),
                "if (x > best) { best = x; }".into(),
                "if (y > best) { best = y; }".into(),
                "return best;".into(),
            ],
        ),
        _ => {
            let step = |index| format!("if (x > {}) {{ grade = grade + y; }}", low + index * 7);
            let body =
                ["var grade = 0;".into()].into_iter().chain((0..steps).map(step)).chain(["return grade;".into()]);
            (format!("0 <= result && result <= {steps} * y && (x > {low} || result == 0)"), body.collect())
        }
    };
    let requires = format!("0 <= y && y <= {high}");
    Shape { parameters: &["x", "y"], requires, assignable: &[], ensures, body }.named("choose", number)
}

pub fn field_update(number: usize, random: &mut Rng) -> Method {
    let (unique, bound) = (number + 1, random.usize(100_000..900_000));
    let (assignable, ensures, body): (&[&str], _, _) = match random.u8(..3) {
        0 => (
            &["balance", "count"],
            format!("balance == old(balance) + amount + {unique} && count == old(count) + 1 && result == count"),
            vec![
                format!("balance = balance + amount + {unique};"),
                "count = count + 1;".into(),
                "return count;".into(),
            ],
        ),
        1 => (
            &["balance"],
            "balance >= 0 && balance + result == old(balance)".into(),
            vec![
                format!("var due = amount + {unique};"),
                "if (due > balance) { return 0; }".into(),
                "balance = balance - due;".into(),
                "return due;".into(),
            ],
        ),
        _ => (
            &["balance", "limit"],
            format!("limit >= old(balance) && balance == {unique} && result == old(limit)"),
            vec![
                "var before = limit;".into(),
                "limit = balance + amount;".into(),
                format!("balance = {unique};"),
                "return before;".into(),
            ],
        ),
    };
    let requires = format!("0 <= amount && amount <= {bound} && 0 <= balance && balance <= {bound} && count < {bound}");
    Shape { parameters: &["amount"], requires, assignable, ensures, body }.named("update", number)
}

pub fn array_loop(number: usize, random: &mut Rng) -> Method {
    let unique = number + 1;
    let all = |end: &str, claim: &str| format!("forall(k; 0 <= k && k < {end}; {claim})");
    let (assignable, claim, step, result): (&[&str], _, _, _) = match random.u8(..4) {
        0 => (&["a[*]"], format!("a[k] == x + {unique}"), format!("a[i] = x + {unique};"), "result == a.length"),
        1 => (
            &["a[*]"],
            format!("a[k] <= {unique}"),
            format!("if (a[i] > {unique}) {{ a[i] = {unique}; }}"),
            "result == a.length",
        ),
        2 => (
            &[],
            format!("a[k] != x + {unique}"),
            format!("if (a[i] == x + {unique}) {{ return i; }}"),
            "0 <= result && result <= a.length",
        ),
        _ => (
            &[],
            format!("a[k] >= x - {unique}"),
            format!("if (a[i] < x - {unique}) {{ return i; }}"),
            "0 <= result && result <= a.length",
        ),
    };
    let body = vec![
        "var i = 0;".into(),
        format!("while (i < a.length) invariant(0 <= i && i <= a.length && {}) {{", all("i", &claim)),
        format!("    {step}"),
        "    i = i + 1;".into(),
        "}".into(),
        "return i;".into(),
    ];
    let requires = format!("0 <= x && x <= {}", random.usize(10..5000));
    let ensures = format!("{result} && {}", all("result", &claim));
    Shape { parameters: &["a[]", "x"], requires, assignable, ensures, body }.named("scan", number)
}

impl Shape {
    fn named(&self, stem: &str, number: usize) -> Method {
        let name = format!("{stem}{number}");
        Method { java: self.java(&name), dafny: self.dafny(&name) }
    }

    fn parameter_list(&self, declare: impl Fn(&str, bool) -> String) -> String {
        let declared = self.parameters.iter().map(|name| declare(name.trim_end_matches("[]"), name.ends_with("[]")));
        declared.collect::<Vec<_>>().join(", ")
    }

    fn java(&self, name: &str) -> String {
        let spec = |text: &str| {
            text.replace("result", "\\result").replace("old(", "\\old(").replace("forall(k;", "(\\forall int k;")
        };
        let frame = if self.assignable.is_empty() { "\\nothing".into() } else { self.assignable.join(", ") };
        let statement = |line: &String| match split_loop(line) {
            Some((header, invariant)) => format!(
                "    //@ loop_invariant {};\n    //@ assignable {frame};\n    //@ decreases a.length - i;\n    {header} {{\n",
                spec(invariant)
            ),
            None => format!("    {}\n", line.replace("var ", "int ")),
        };
        format!(
            "//@ normal_behavior\n//@ requires {};\n//@ assignable {frame};\n//@ ensures {};\nint {name}({}) {{\n{}}}\n",
            self.requires,
            spec(&self.ensures),
            self.parameter_list(|name, is_array| format!("int{} {name}", if is_array { "[]" } else { "" })),
            self.body.iter().map(statement).collect::<String>()
        )
    }

    fn dafny(&self, name: &str) -> String {
        let spec = |text: &str| text.replace("forall(k;", "(forall k ::").replace(';', " ==>");
        let target = |place: &&str| place.strip_suffix("[*]").map_or_else(|| format!("this`{place}"), str::to_owned);
        let statement = |line: &String| match split_loop(line) {
            Some((header, invariant)) => format!("    {header} invariant {} {{\n", spec(invariant)),
            None => format!("    {}\n", line.replace(" = ", " := ")),
        };
        let text = format!(
            "method {name}({}) returns (result: int)\nrequires {}\n{}ensures {}\n{{\n{}}}\n",
            self.parameter_list(|name, is_array| format!("{name}: {}", if is_array { "array<int>" } else { "int" })),
            self.requires,
            self.assignable.iter().map(|place| format!("modifies {}\n", target(place))).collect::<String>(),
            spec(&self.ensures),
            self.body.iter().map(statement).collect::<String>()
        );
        text.replace(".length", ".Length")
    }
}

/// A loop's header, and its invariant.
fn split_loop(line: &str) -> Option<(&str, &str)> {
    line.strip_suffix(") {")?.split_once(" invariant(")
}
