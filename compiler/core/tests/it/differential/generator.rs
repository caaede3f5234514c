//! Random methods, whose expressions have effects everywhere so that the order of evaluation shows.

const INTEGRAL: [&str; 7] = ["int", "int", "int", "long", "byte", "short", "char"];
const NUMERIC: [&str; 10] = ["int", "int", "int", "long", "long", "byte", "short", "char", "float", "double"];

pub struct Generator {
    pub random: fastrand::Rng,
    /// Whether to write what only the source is read for: loops, `try` and switches on patterns.
    pub is_rich: bool,
    pub has_pattern_switches: bool,
    /// How many variables and labels have been named.
    pub names: u32,
}

impl Generator {
    pub fn method(&mut self, name: &str) -> String {
        let result = self.pick(&["int", "long", "boolean", "byte"]);
        let count = if self.is_rich { 3 } else { 1 };
        let statements: String = (0..count).map(|_| self.statement(count.min(2), result, &[]) + "\n").collect();
        let (parameters, value) = ("int i, long l, boolean z, float f, double d, byte y, char c", self.expr(result, 2));
        format!("static {result} {name}({parameters}) {{\n{statements}sl += i + l + y + c; return {value}; }}\n")
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    /// Picks a template and fills its holes, which stand in backquotes: `int` is an expression of that type, `=int` is
    /// a variable of it, and `S` is a statement. Each # is one fresh number.
    fn fill(&mut self, templates: &[&str], depth: u32, statement: &mut dyn FnMut(&mut Self) -> String) -> String {
        self.names += 1;
        let template = self.pick(templates).replace('#', &self.names.to_string());
        let mut pieces = template.split('`');
        let mut text = pieces.next().unwrap().to_owned();
        while let Some(hole) = pieces.next() {
            let ty = match hole.trim_start_matches('=') {
                "number" => self.pick(&NUMERIC),
                "integer" => self.pick(&INTEGRAL),
                ty => ty,
            };
            text += &match ty {
                "S" => statement(self),
                _ if hole.starts_with('=') => self.place(ty, depth),
                _ => self.expr(ty, depth),
            };
            text += pieces.next().unwrap();
        }
        text
    }

    fn one_of(&mut self, templates: &[&str], depth: u32) -> String {
        self.fill(templates, depth.saturating_sub(1), &mut |_| unreachable!("an expression holds no statement"))
    }

    fn place(&mut self, ty: &str, depth: u32) -> String {
        let (plain, with_operands): (&[&str], &[&str]) = match ty {
            "int" => (&["i", "i", "si", "n.i", "ints[1]"], &["`Node`.i", "ints[`int` & 3]", "swap(`int`)[i++ & 1]"]),
            "long" => (&["l", "sl", "n.l"], &["`Node`.l"]),
            "boolean" => (&["z", "sz", "n.z"], &["`Node`.z", "flags[`int` % 2]"]),
            "byte" => (&["y", "sy"], &[]),
            "short" => (&["n.s"], &["`Node`.s"]),
            "char" => (&["c"], &[]),
            "float" => (&["f"], &[]),
            _ => (&["d"], &[]),
        };
        self.one_of(&[plain, if depth > 0 { with_operands } else { &[] }].concat(), depth)
    }

    fn leaf(&mut self, ty: &str) -> String {
        let literals: &[&str] = match ty {
            "Node" => return self.pick(&["n", "n", "n.next"]).to_owned(),
            "Object" => return self.pick(&["o", "o", "n", "boxed", "text", "objects[0]"]).to_owned(),
            "String" => return self.pick(&["text", "\"Aa\""]).to_owned(),
            "int" => &["0", "1", "2", "(-1)", "33", "200", "40000", "0x80000000", "t(1)", "t(si)"],
            "long" => &["0L", "1L", "(-7L)", "0x8000000000000000L", "5000000000L"],
            "boolean" => &["true", "false"],
            "byte" => &["((byte) 1)", "((byte) -128)"],
            "short" => &["((short) 300)"],
            "char" => &["'a'", "'\\uffff'"],
            "float" => &["0f", "2f", "0.1f", "Float.NaN"],
            _ => &["0.0", "1.0", "(-0.0)", "1e300", "Double.NaN"],
        };
        if self.random.u8(..3) == 0 { self.pick(literals).to_owned() } else { self.place(ty, 0) }
    }

    fn expr(&mut self, ty: &str, depth: u32) -> String {
        if depth == 0 || self.random.u8(..8) == 0 {
            return self.leaf(ty);
        }
        let arithmetic = self.pick(&["+", "-", "*", "/", "%"]);
        let bitwise = self.pick(&["&", "|", "^", "<<", ">>", ">>>"]);
        let (relation, logic) = (self.pick(&["<", "<=", ">", ">=", "==", "!="]), self.pick(&["&", "|", "^"]));
        let mut templates =
            vec!["`boolean` ? `@` : `@`", "switch (`int`) { case 0, 2 -> `@`; case 1 -> `@`; default -> `@`; }"];
        templates.extend(match ty {
            "Node" => {
                &["node(`int`)", "n = `Node`", "new Node(`int`, `Node`)", "new Leaf(`int`)", "same(`Node`)", "(Node) o"]
                    [..]
            }
            "Object" => &["(Object) `Node`", "(Object) `int`", "o = `Object`", "objects[`int` & 1] = `Object`"],
            "String" => &[
                "`String` + `Node` + `int`",
                "`long` + `String` + `boolean` + 'x'",
                "text += `Node`",
                "\"\\1\" + `byte`",
            ],
            "boolean" => &[
                "`number` RELATION `number`",
                "`number` RELATION `number`",
                "`float` RELATION `number`",
                "`boolean` && `boolean`",
                "`boolean` || `boolean`",
                "`boolean` LOGIC `boolean`",
                "`boolean` == `boolean`",
                "!`boolean`",
                "`=boolean` = `boolean`",
                "`=boolean` LOGIC= `boolean`",
                "`Node` == `Node`",
                "`Node` != null",
                "((Object) `Object`) instanceof Node p# && p#.i < `int`",
            ],
            _ => &[
                "(@) (`number` ARITHMETIC `number`)",
                "(@) (`@` ARITHMETIC `@`)",
                "(@) (`integer` BITWISE `integer`)",
                "(@) -`number`",
                "(@) ~`integer`",
                "(@) (`boolean` ? 1 : 0)",
                "(@) (`boolean` ? `number` : `number`)",
                "`=@` = `@`",
                "`=@` ARITHMETIC= `number`",
                "(@) (`=integer` BITWISE= `integer`)",
                "`=@`++",
                "--`=@`",
            ],
        });
        if ty == "int" {
            templates.extend([
                "t(`int`)",
                "sum(`int`, `long`, `boolean`, `byte`)",
                "`Node`.get()",
                "`String`.hashCode()",
                "(int) (boxed += `int`)",
                "(int) boxed++",
                "(int) (Object) `Object`",
                "new int[`int` % 3].length",
                "new int[] {`int`, `int`}[`int` & 1]",
                "ints.clone()[`int` & 1]",
            ]);
        }
        let template =
            self.pick(&templates).replace('@', ty).replace("ARITHMETIC", arithmetic).replace("BITWISE", bitwise);
        format!("({})", self.one_of(&[&template.replace("RELATION", relation).replace("LOGIC", logic)], depth))
    }

    /// `jumps` are the statements that leave something around this one.
    fn statement(&mut self, depth: u32, result: &str, jumps: &[String]) -> String {
        let mut templates = vec![
            "`=int` += `number`;",
            "`=long` = `long`;",
            "z = `boolean`;",
            "`=byte` = `byte`;",
            "d = `double`;",
            "{ byte v# = `byte`; if (`boolean`) v# = 3; sy = v#; }",
            "{ boolean v# = false; if (`boolean`) v# = true; n.z = v#; }",
            "{ Node v# = `boolean` ? null : new Leaf(i); o = v#; i = v#.i; }",
            "if (`boolean`) return `@`;",
            "if (`boolean` && z) throw sz ? null : new IllegalStateException();",
        ];
        let jump = self.random.choice(jumps).map(|it| format!("if (`boolean`) {it};"));
        templates.extend(jump.iter().flat_map(|it| [it.as_str(); 4]));
        if depth > 0 {
            templates.truncate(if self.is_rich { 2 } else { 10 });
            templates.extend(self.compound_statements());
        }
        let label = format!("label{}", self.names);
        let template = self.pick(&templates).replace('@', result).replace("LABEL", &label);
        let mut jumps = jumps.to_vec();
        jumps.extend(template.starts_with(&label).then(|| format!("break {label}")));
        jumps.extend(template.contains(": for").then(|| format!("continue {label}")));
        self.fill(&[&template], 1 + u32::from(depth == 0), &mut |this| this.statement(depth - 1, result, &jumps))
    }

    fn compound_statements(&self) -> Vec<&'static str> {
        let mut templates = vec![
            "if (`boolean`) { `S` } else { `S` }",
            "LABEL: { `S` `S` }",
            "switch (`int`) { case 0: i++; case 1: `S` break; default: l--; case 2: case 3: t(4); }",
            "switch (`char`) { case 'a' -> { `S` } case 0, 65535 -> i = 9; }",
            "switch (`String`) { case \"Aa\": t(2); case \"BB\": `S` }",
            "switch (boxed) { case 1: int v# = t(3); default: v# = `int`; si = v#; }",
        ];
        if self.is_rich {
            templates.extend([
                "try { `S` `S` } finally { `S` }",
                "try { `S` return `@`; } catch (ArithmeticException | NullPointerException e#) { `S` } finally { `S` }",
                "try { `S` `S` } catch (IllegalStateException e#) { throw e#; } catch (RuntimeException e#) { `S` }",
                "try (Node r# = `Node`; Node q# = `Node`) { `S` }",
                "LABEL: for (int k# = 0; k# < 2 && `boolean`; k#++, t(k#)) { `S` `S` }",
                "LABEL: for (long e# : swap(`int`)) { l += e#; `S` }",
                "LABEL: { int k# = 0; do { `S` } while (k#++ < 1 & `boolean`); }",
                "synchronized (`Node`) { `S` }",
                "i += switch (`int`) { case 1: t(8); case 2: yield +`int`; default: i++; yield +`int`; };",
            ]);
        }
        if self.is_rich && self.has_pattern_switches {
            templates.extend([
                "if (((Object) `Object`) instanceof Pair(Node p#, int q#) && q# > `int`) { i = p#.i; } else { `S` }",
                "switch ((Object) `Object`) { case Integer p# when p# > t(si) -> { `S` } case Node p# -> i = p#.get(); \
                 case Pair(Integer p#, var q#) when t(q#) > p# -> { `S` } case Pair(Object p#, int q#) -> o = p#; default -> t(6); }",
                "l += switch (o) { case null -> `int`; case Leaf p# -> 1; case Node p# when forget() -> 2; \
                 case Node p# -> p#.i; case Object p# -> `long`; };",
            ]);
        }
        templates
    }
}
