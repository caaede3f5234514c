//! Classes that are large in one way. The wrong twin of each has one fault.

/// What a class has many of.
#[derive(Clone, Copy)]
pub enum Large {
    Cases,
    Entries,
    Fields,
    Puts,
}

impl Large {
    /// Each kind with its full size and its description.
    pub const ALL: [(Large, usize, &str); 4] = [
        (Large::Cases, 1000, "enum cases"),
        (Large::Entries, 2000, "table entries"),
        (Large::Fields, 500, "fields with invariants and setters"),
        (Large::Puts, 200, "`put`s"),
    ];

    pub fn source(self, size: usize, is_wrong: bool) -> String {
        let fault = |at: usize| usize::from(is_wrong && at == size / 2);
        let each = |line: &dyn Fn(usize) -> String| (0..size).map(line).collect::<String>();
        let members = match self {
            Large::Cases => format!(
                "enum E {{\n{}}}\n//@ ensures \\result == e.ordinal();\nstatic int f(E e) {{ return switch (e) {{\n{}}}; }}",
                each(&|at| format!("C{at},\n")),
                each(&|at| format!("case C{at} -> {};\n", at + fault(at))),
            ),
            Large::Entries => format!(
                "private static final int[] TABLE = {{\n{}}};\n//@ requires 0 <= i < {size};\n\
                 //@ ensures 0 <= \\result < 1000;\nstatic int f(int i) {{ return TABLE[i]; }}",
                each(&|at| format!("{},\n", at * 7919 % 1000 + fault(at) * 1000)),
            ),
            Large::Fields => each(&|at| {
                format!(
                    "private int f{at};\n//@ invariant f{at} >= 0;\n//@ requires v >= -{};\nvoid set{at}(int v) {{ f{at} = v; }}\n",
                    fault(at)
                )
            }),
            Large::Puts => format!(
                "//@ ensures \\result;\nstatic boolean f() {{\nvar m = new java.util.HashMap<String, Integer>();\n{}\
                 return m.containsKey(\"k{}\");\n}}",
                each(&|at| format!("m.put(\"k{at}\", {at});\n")),
                if is_wrong { size } else { 0 },
            ),
        };
        format!("class Large {{\n{members}\n}}\n")
    }
}
