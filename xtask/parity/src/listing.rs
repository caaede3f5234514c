//! A class file as text that does not depend on the order of its constant pool, or on how its frames are encoded.
//!
//! Offsets are given as numbers of instructions, since an `ldc` is one byte longer where its index is large.

use std::collections::HashMap;

use itertools::Itertools;

/// The lines of each member and attribute, by a title whose last word says what they are.
pub type Listing = Vec<(String, Vec<String>)>;

#[derive(Clone, Copy)]
struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).expect("a class file is whole")
    }

    fn number(&mut self, bytes: usize) -> usize {
        self.take(bytes).iter().fold(0, |number, byte| number << 8 | usize::from(*byte))
    }

    fn list<T>(&mut self, count_bytes: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number(count_bytes)).map(|_| item(self)).collect()
    }

    fn attributes(&mut self) -> Vec<(usize, Input<'a>)> {
        self.list(2, |input| {
            let (name, length) = (input.number(2), input.number(4));
            (name, Input(input.take(length)))
        })
    }
}

#[derive(Default)]
struct Reader<'a> {
    pool: Vec<(usize, Input<'a>)>,
    bootstraps: Vec<Vec<usize>>,
    /// For the method that is being read, the number of the instruction at each offset.
    positions: HashMap<usize, usize>,
    listing: Listing,
}

pub fn of(bytes: &[u8]) -> Listing {
    let (input, mut reader) = (&mut Input(&bytes[4..]), Reader::default());
    let version = input.number(4);
    reader.read_pool(input);
    let header = vec![
        format!("version {version}"),
        format!("flags {:#x}", input.number(2)),
        reader.items(input, "cc"),
        reader.items(input, "C"),
    ];
    let mut members = || input.list(2, |input| ([(); 3].map(|()| input.number(2)), input.attributes()));
    let members = [members(), members()].concat();
    let attributes = input.attributes();
    if let Some(&(_, mut table)) = attributes.iter().find(|it| reader.constant(it.0) == "BootstrapMethods") {
        reader.bootstraps =
            table.list(2, |input| [vec![input.number(2)], input.list(2, |input| input.number(2))].concat());
    }
    let titles = members
        .iter()
        .map(|([_, name, descriptor], _)| reader.constant(*name) + " " + &reader.constant(*descriptor))
        .collect_vec();
    reader.listing = vec![("header".into(), header), ("members".into(), titles.clone())];
    for (title, ([flags, ..], attributes)) in titles.iter().zip(members) {
        reader.listing.push((format!("{title} flags"), vec![format!("{flags:#x}")]));
        reader.attributes(title, attributes);
    }
    reader.attributes("class", attributes);
    reader.listing
}

impl<'a> Reader<'a> {
    fn read_pool(&mut self, input: &mut Input<'a>) {
        let count = input.number(2);
        self.pool.push((0, *input));
        while self.pool.len() < count {
            let tag = input.number(1);
            let length = if tag == 1 {
                input.number(2)
            } else {
                [4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2][tag - 3]
            };
            let entry = (tag, Input(input.take(length)));
            self.pool.extend(std::iter::repeat_n(entry, 1 + usize::from(tag == 5 || tag == 6)));
        }
    }

    fn constant(&self, index: usize) -> String {
        let (tag, mut input) = self.pool[index];
        let input = &mut input;
        match tag {
            0 => "-".into(),
            1 => input.0.escape_ascii().to_string(),
            3..=6 => format!("{}:{:#x}", ["int", "float", "long", "double"][tag - 3], input.number(input.0.len())),
            7 | 19 | 20 => self.items(input, "c"),
            8 => format!("\"{}\"", self.items(input, "c")),
            9 | 10 | 12 => self.items(input, "cc"),
            11 => format!("interface {}", self.items(input, "cc")),
            15 => format!("handle {}", self.items(input, "1c")),
            16 => format!("type {}", self.items(input, "c")),
            _ => {
                let linked = self.bootstraps[input.number(2)].iter().map(|it| self.constant(*it)).collect_vec();
                format!("{} [{}] by {}", self.items(input, "c"), linked[1..].join(", "), linked[0])
            }
        }
    }

    fn position(&self, offset: usize) -> String {
        self.positions.get(&offset).map_or(format!("byte {offset}"), |it| format!("@{it}"))
    }

    /// Reads one item for each letter: a number of so many bytes, a constant, a list of constants, an offset, a range,
    /// an annotation or its value.
    fn items(&self, input: &mut Input, layout: &str) -> String {
        let item = |letter: char| match letter {
            'c' => self.constant(input.number(2)),
            'C' => format!("[{}]", self.rows(input, 2, "c").join(", ")),
            'o' => self.position(input.number(2)),
            'r' => {
                let start = input.number(2);
                format!("{}..{}", self.position(start), self.position(start + input.number(2)))
            }
            'a' => format!("{}({})", self.items(input, "c"), self.rows(input, 2, "cv").join(", ")),
            'v' => match input.number(1) as u8 {
                b'e' => self.items(input, "cc"),
                b'@' => self.items(input, "a"),
                b'[' => format!("{:?}", self.rows(input, 2, "v")),
                tag => format!("{} {}", char::from(tag), self.items(input, "c")),
            },
            _ => input.number(letter as usize - '0' as usize).to_string(),
        };
        layout.chars().map(item).join(" ")
    }

    fn rows(&self, input: &mut Input, count_bytes: usize, layout: &str) -> Vec<String> {
        input.list(count_bytes, |input| self.items(input, layout))
    }

    fn attributes(&mut self, owner: &str, attributes: Vec<(usize, Input<'a>)>) {
        for (name, mut input) in attributes {
            let (name, input) = (self.constant(name), &mut input);
            let lines = match name.as_str() {
                "BootstrapMethods" => continue,
                "Code" => self.code(owner, input),
                "Record" => input.list(2, |input| {
                    let component = self.items(input, "cc");
                    self.attributes(&format!("component {component}"), input.attributes());
                    component
                }),
                "ConstantValue" | "Signature" | "SourceFile" | "NestHost" => vec![self.items(input, "c")],
                "EnclosingMethod" => vec![self.items(input, "cc")],
                "Exceptions" | "NestMembers" | "PermittedSubclasses" => self.rows(input, 2, "c"),
                // Their order is that of the pool.
                "InnerClasses" => self.rows(input, 2, "ccc2").into_iter().sorted().collect(),
                "MethodParameters" => self.rows(input, 1, "c2"),
                "AnnotationDefault" => vec![self.items(input, "v")],
                "LineNumberTable" => self.rows(input, 2, "o2"),
                "LocalVariableTable" | "LocalVariableTypeTable" => {
                    // javac names some temporaries in lambdas by a hash of their address.
                    let is_hash =
                        |word: &str| word.strip_prefix('$').is_some_and(|it| it.len() > 3 && it.parse::<u32>().is_ok());
                    self.rows(input, 2, "rcc2").into_iter().filter(|row| !row.split(' ').any(is_hash)).collect()
                }
                "StackMapTable" => self.frames(input),
                "Module" => [
                    vec![self.items(input, "c2c")],
                    ["c2c", "c2C", "c2C", "c", "cC"].map(|it| self.rows(input, 2, it)).concat(),
                ]
                .concat(),
                _ if name.ends_with("TypeAnnotations") => {
                    input.list(2, |it| self.type_annotation(it)).into_iter().sorted().collect()
                }
                _ if name.ends_with("ParameterAnnotations") => input.list(1, |it| self.rows(it, 2, "a").join(" ")),
                _ if name.ends_with("Annotations") => self.rows(input, 2, "a"),
                _ => vec![format!("{:?}", input.0)],
            };
            self.listing.push((format!("{owner} {name}"), lines));
        }
    }

    fn type_annotation(&self, input: &mut Input) -> String {
        let kind = input.number(1);
        let target = match kind {
            0x00 | 0x01 | 0x16 => self.items(input, "1"),
            0x10..=0x12 | 0x17 | 0x42 => self.items(input, "2"),
            0x13..=0x15 => String::new(),
            0x40 | 0x41 => self.rows(input, 2, "r2").join(", "),
            0x43..=0x46 => self.items(input, "o"),
            _ => self.items(input, "o1"),
        };
        format!("{kind:#x} {target} {:?} {}", self.rows(input, 1, "11"), self.items(input, "a"))
    }

    /// Each frame as what it changes, which is the same in every encoding that is as short as can be.
    fn frames(&self, input: &mut Input) -> Vec<String> {
        let mut next = 0;
        input.list(2, |input| {
            let tag = input.number(1);
            let offset = next + if tag < 128 { tag % 64 } else { input.number(2) };
            next = offset + 1;
            let value = |input: &mut Input| match input.number(1) {
                7 => self.items(input, "c"),
                8 => self.items(input, "o"),
                tag => tag.to_string(),
            };
            let change = match tag {
                0..64 | 251 => "same".into(),
                64..=247 => format!("stack {}", value(input)),
                248..251 => format!("drop {}", 251 - tag),
                252..255 => format!("add {}", (251..tag).map(|_| value(input)).join(" ")),
                _ => format!("locals {:?} stack {:?}", input.list(2, value), input.list(2, value)),
            };
            format!("{} {change}", self.position(offset))
        })
    }

    fn code(&mut self, owner: &str, input: &mut Input<'a>) -> Vec<String> {
        let (limits, length) = (self.items(input, "22"), input.number(4));
        let (mut code, mut instructions) = (Input(input.take(length)), Vec::new());
        self.positions.clear();
        while !code.0.is_empty() {
            let offset = length - code.0.len();
            self.positions.insert(offset, instructions.len());
            instructions.push((offset, self.instruction(&mut code, offset)));
        }
        self.positions.insert(length, instructions.len());
        let line = |(offset, (text, jumps)): &(usize, (String, Vec<i32>))| {
            let targets = jumps.iter().map(|it| self.position(offset.wrapping_add_signed(*it as isize)));
            [text.clone()].into_iter().chain(targets).join(" ")
        };
        let lines = instructions.iter().map(line).collect();
        self.listing.push((format!("{owner} limits"), vec![limits]));
        self.listing.push((format!("{owner} handlers"), self.rows(input, 2, "oooc")));
        self.attributes(owner, input.attributes());
        lines
    }

    /// With the distances of its jumps.
    fn instruction(&self, code: &mut Input, offset: usize) -> (String, Vec<i32>) {
        let opcode = code.number(1);
        let name = MNEMONICS.split_whitespace().nth(opcode).unwrap_or("?");
        let mut jumps = Vec::new();
        let operands = match opcode {
            18 => self.constant(code.number(1)),
            19 | 20 | 178..=184 | 187 | 189 | 192 | 193 => self.items(code, "c"),
            185 | 186 => self.items(code, "c11"),
            197 => self.items(code, "c1"),
            16 | 21..=25 | 54..=58 | 188 => self.items(code, "1"),
            17 => self.items(code, "2"),
            132 => self.items(code, "11"),
            196 => self.items(code, if code.0[0] == 132 { "122" } else { "12" }),
            153..=168 | 198..=200 => {
                jumps.push(if opcode == 200 { code.number(4) as i32 } else { (code.number(2) as i16).into() });
                String::new()
            }
            170 | 171 => {
                code.take(3 - offset % 4);
                let mut word = || code.number(4) as i32;
                jumps.push(word());
                let (first, is_table) = (word(), opcode == 170);
                let keys = if is_table { first..=word() } else { 1..=first };
                let (keys, targets): (Vec<_>, Vec<_>) =
                    keys.map(|key| (if is_table { key } else { word() }, word())).unzip();
                jumps.extend(targets);
                format!("{keys:?}")
            }
            _ => String::new(),
        };
        (format!("{name} {operands}").trim_end().to_owned(), jumps)
    }
}

/// `ldc_w` goes by the name of `ldc`.
const MNEMONICS: &str = "nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 lconst_1
    fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc ldc2_w iload lload fload dload aload iload_0 iload_1
    iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 dload_2 dload_3 aload_0
    aload_1 aload_2 aload_3 iaload laload faload daload aaload baload caload saload istore lstore fstore dstore astore
    istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 fstore_1 fstore_2 fstore_3 dstore_0
    dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3 iastore lastore fastore dastore aastore bastore castore
    sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd fadd dadd isub lsub fsub dsub imul lmul fmul dmul
    idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg ishl lshl ishr lshr iushr lushr iand land ior lor ixor lxor
    iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt
    ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne goto jsr ret tableswitch
    lookupswitch ireturn lreturn freturn dreturn areturn return getstatic putstatic getfield putfield invokevirtual
    invokespecial invokestatic invokeinterface invokedynamic new newarray anewarray arraylength athrow checkcast instanceof
    monitorenter monitorexit wide multianewarray ifnull ifnonnull goto_w";
