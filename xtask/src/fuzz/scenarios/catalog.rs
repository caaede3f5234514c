//! The typed templates that scenarios are made of. `docs/fuzzing.md` gives the format of their files.

use std::collections::BTreeSet;

const FILES: [&str; 10] = [
    include_str!("catalog/basics.txt"),
    include_str!("catalog/collections.txt"),
    include_str!("catalog/maps.txt"),
    include_str!("catalog/functions.txt"),
    include_str!("catalog/streams.txt"),
    include_str!("catalog/io.txt"),
    include_str!("catalog/values.txt"),
    include_str!("catalog/overriders.txt"),
    include_str!("catalog/classes.txt"),
    include_str!("catalog/lombok.txt"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type(pub usize);

impl Type {
    pub const VOID: Type = Type(0);
    /// The type of a hole for a statement, which runs when and as often as the template says.
    pub const STATEMENT: Type = Type(1);
    pub const OBJECT: Type = Type(2);
    /// Its subtypes may fill a hole for an `Object`. The text of a lambda, such as `Main$$Lambda@1b6d`, varies by run.
    const PRINTABLE: Type = Type(3);
    const BOOLEAN: Type = Type(4);
    const NAMES: [&str; 7] = ["void", "do", "Object", "printable", "boolean", "int", "long"];

    pub fn is_primitive(self) -> bool {
        (Type::BOOLEAN.0..Type::NAMES.len()).contains(&self.0)
    }

    pub fn is_reference(self) -> bool {
        self == Type::OBJECT || self.0 >= Type::NAMES.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A constant, written in the hole itself.
    Literal,
    /// A lambda or method reference: an argument as it is, or a variable.
    Function,
    /// An expression that gets a variable.
    Value,
    /// A statement, or a call that may stand as one.
    Action,
    /// A statement for the body of a callback.
    Effect,
    /// An observation, with a primitive result.
    Probe,
    /// A probe that a spec may use.
    Query,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Hole(usize),
}

/// A section of the catalog, which names what its operations have in common.
#[derive(Clone, Copy, Debug, Default)]
pub struct Feature {
    pub name: &'static str,
    /// Every theme has it, and shrinking prefers it.
    pub is_plain: bool,
    pub throws_checked: bool,
    /// Its classes have static state, so each run needs a class loader of its own.
    pub is_stateful: bool,
}

#[derive(Debug)]
pub struct Operation {
    pub role: Role,
    pub feature: Feature,
    pub result: Type,
    pub holes: Vec<Type>,
    pub pieces: Vec<Piece>,
}

/// A top-level class that joins each program which names it.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub text: String,
}

/// The catalog for one element type. An operation has the same index in each.
#[derive(Debug, Default)]
pub struct Catalog {
    pub operations: Vec<Operation>,
    pub declarations: Vec<Declaration>,
    pub types: Vec<String>,
    /// Each type's supertypes, itself included.
    supertypes: Vec<Vec<Type>>,
    subtypes: Vec<Vec<Type>>,
}

impl Catalog {
    /// `element` stands for `E`. Sections that need a later JDK than `release` are left out.
    pub fn new(element: &str, release: u32) -> Catalog {
        let mut catalog = Catalog::default();
        for name in Type::NAMES {
            catalog.intern(name);
        }
        let (mut feature, mut since) = (Feature::default(), 0);
        let mut lines = FILES.iter().flat_map(|file| file.lines());
        while let Some(line) = lines.next() {
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            match word {
                "" | "#" => {}
                _ if line.starts_with('[') => (feature, since) = section(line),
                "class" | "interface" | "record" | "enum" | "abstract" => catalog.declare(line, &mut lines),
                _ if word.starts_with('@') => catalog.declare(line, &mut lines),
                _ if since > release => {}
                _ => catalog.add(word, &instantiate(rest, element), feature),
            }
        }
        catalog.subtypes = vec![Vec::new(); catalog.types.len()];
        for (child, parents) in catalog.supertypes.iter().enumerate() {
            parents.iter().for_each(|parent| catalog.subtypes[parent.0].push(Type(child)));
        }
        catalog
    }

    fn intern(&mut self, name: &str) -> Type {
        Type(self.types.iter().position(|it| it == name).unwrap_or_else(|| {
            self.supertypes.push(vec![Type(self.types.len())]);
            self.types.push(name.to_owned());
            self.types.len() - 1
        }))
    }

    fn declare(&mut self, first: &'static str, rest: &mut impl Iterator<Item = &'static str>) {
        let name = words(first)
            .skip_while(|it| !["class", "interface", "record", "enum"].contains(it))
            .nth(1)
            .expect("a class has a name");
        let mut text = format!("{first}\n");
        if first.ends_with('{') {
            rest.take_while(|line| *line != "}").chain(["}"]).for_each(|line| text += &format!("{line}\n"));
        }
        self.declarations.push(Declaration { name, text });
    }

    fn add(&mut self, word: &str, entry: &str, feature: Feature) {
        let (result, template) = entry.split_once(": ").unwrap_or_else(|| panic!("no type in `{entry}`"));
        let result = self.intern(result);
        let role = match word {
            "literal" => Role::Literal,
            "function" => Role::Function,
            "value" => Role::Value,
            "action" => Role::Action,
            "effect" => Role::Effect,
            "probe" => Role::Probe,
            "query" => Role::Query,
            "type" => {
                let parent = self.intern(template);
                let inherited = self.supertypes[parent.0].clone();
                return self.supertypes[result.0].extend(inherited);
            }
            _ => panic!("`{word}` is no role, in `{entry}`"),
        };
        let mut holes = Vec::new();
        let pieces = template.split('`').enumerate().map(|(at, piece)| match piece.parse::<usize>() {
            _ if at % 2 == 0 => Piece::Text(piece.to_owned()),
            Ok(earlier) => Piece::Hole(earlier - 1),
            Err(_) => {
                holes.push(self.intern(piece));
                Piece::Hole(holes.len() - 1)
            }
        });
        let pieces = pieces.collect();
        self.operations.push(Operation { role, feature, result, holes, pieces });
    }

    pub fn name(&self, of: Type) -> &str {
        &self.types[of.0]
    }

    /// `Object` is a supertype only where the catalog says so, or every operation would give one.
    pub fn supertypes(&self, of: Type) -> &[Type] {
        &self.supertypes[of.0]
    }

    pub fn subtypes(&self, of: Type) -> &[Type] {
        &self.subtypes[of.0]
    }

    pub fn fits(&self, value: Type, hole: Type) -> bool {
        let supertypes = self.supertypes(value);
        supertypes.contains(&hole) || (hole == Type::OBJECT && supertypes.contains(&Type::PRINTABLE))
    }

    /// The declarations that a text needs, directly or through others.
    pub fn needed_by(&self, text: &str) -> BTreeSet<usize> {
        let (mut needed, mut open) = (BTreeSet::new(), vec![text]);
        while let Some(text) = open.pop() {
            let names: BTreeSet<_> = words(text).filter(|word| word.as_bytes()[0].is_ascii_uppercase()).collect();
            for (index, declaration) in self.declarations.iter().enumerate() {
                if names.contains(declaration.name) && needed.insert(index) {
                    open.push(&declaration.text);
                }
            }
        }
        needed
    }
}

impl Operation {
    /// The template with its holes filled. Its own variables end in `$`, which `depth` replaces to keep nested ones apart.
    pub fn fill(&self, depth: usize, mut hole: impl FnMut(usize) -> String) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.replace('$', &depth.to_string()),
            Piece::Hole(index) => hole(*index),
        });
        pieces.collect()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.pieces.as_slice(), [Piece::Text(text)] if text.ends_with(") null)"))
    }

    /// Whether a lambda or null may stand in this hole: it is an argument, and no receiver.
    pub fn is_argument(&self, hole: usize) -> bool {
        self.pieces.windows(2).any(|pair| match pair {
            [Piece::Hole(index), Piece::Text(next)] => *index == hole && next.starts_with([',', ')']),
            _ => false,
        })
    }
}

/// A header such as `[views] checked 21`, and the first JDK that has its operations.
fn section(line: &'static str) -> (Feature, u32) {
    let (name, flags) = line[1..].split_once(']').expect("a section's name ends in ]");
    let has = |flag| words(flags).any(|it| it == flag);
    let feature =
        Feature { name, is_plain: has("plain"), throws_checked: has("checked"), is_stateful: has("stateful") };
    (feature, words(flags).find_map(|it| it.parse().ok()).unwrap_or(0))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.as_bytes()
        .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
        .filter(|word| !word.is_empty())
        .filter_map(|word| str::from_utf8(word).ok())
}

fn instantiate(text: &str, element: &str) -> String {
    let is_separator = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    let tokens = text.split_inclusive(is_separator).map(|token| match token.strip_prefix('E') {
        Some(rest) if rest.chars().all(is_separator) => format!("{element}{rest}"),
        _ => token.to_owned(),
    });
    tokens.collect()
}
