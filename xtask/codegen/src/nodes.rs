//! The Rust types and accessors that a grammar stands for.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use ungrammar::{Grammar, Rule};

#[derive(Default)]
pub struct Nodes {
    pub structs: Vec<(String, Vec<Accessor>)>,
    pub enums: Vec<(String, Vec<String>)>,
    /// The shape of each kind that shares one.
    shapes: BTreeMap<String, String>,
}

pub struct Accessor {
    pub name: String,
    pub part: Part,
}

#[derive(PartialEq)]
pub enum Part {
    /// The child that follows `skipped` others of its type.
    One {
        node: String,
        skipped: usize,
    },
    Many {
        node: String,
        skipped: usize,
    },
    /// The first token of one of these kinds.
    Token(Vec<String>),
}

impl Nodes {
    pub fn of(grammar: &Grammar) -> Result<Nodes> {
        let mut nodes = Nodes::default();
        let name = |rule: &Rule| if let Rule::Node(node) = rule { Some(grammar[*node].name.clone()) } else { None };
        for node in grammar.iter().map(|node| &grammar[node]) {
            match &node.rule {
                Rule::Node(shape) => _ = nodes.shapes.insert(node.name.clone(), grammar[*shape].name.clone()),
                Rule::Alt(rules) if rules.iter().all(|it| name(it).is_some()) => {
                    nodes.enums.push((node.name.clone(), rules.iter().filter_map(name).collect()))
                }
                rule => {
                    let mut accessors = Vec::new();
                    add_accessors(grammar, rule, false, &mut accessors)?;
                    nodes.structs.push((node.name.clone(), accessors));
                }
            }
        }
        nodes.structs.sort_by(|one, other| one.0.cmp(&other.0));
        nodes.enums.sort();
        Ok(nodes)
    }

    pub fn rust_type<'a>(&'a self, node: &'a str) -> &'a str {
        self.shapes.get(node).map_or(node, String::as_str)
    }

    /// The kinds that a node of the grammar may have.
    pub fn kinds<'a>(&'a self, node: &'a str) -> Vec<&'a str> {
        if let Some((_, variants)) = self.enums.iter().find(|it| it.0 == node) {
            return variants.iter().flat_map(|variant| self.kinds(variant)).collect();
        }
        let sharing: Vec<_> = self.shapes.iter().filter(|it| it.1 == node).map(|it| it.0.as_str()).collect();
        if sharing.is_empty() { vec![node] } else { sharing }
    }
}

fn add_accessors(grammar: &Grammar, rule: &Rule, is_repeated: bool, accessors: &mut Vec<Accessor>) -> Result<()> {
    let (label, rule) = match rule {
        Rule::Labeled { label, rule } => (Some(label), &**rule),
        Rule::Node(_) => (None, rule),
        Rule::Token(_) => return Ok(()),
        Rule::Seq(rules) | Rule::Alt(rules) => {
            return rules.iter().try_for_each(|it| add_accessors(grammar, it, is_repeated, accessors));
        }
        Rule::Opt(rule) => return add_accessors(grammar, rule, is_repeated, accessors),
        Rule::Rep(rule) => return add_accessors(grammar, rule, true, accessors),
    };
    let mut leaves = Leaves { is_repeated, ..Leaves::default() };
    leaves.collect(grammar, rule);
    leaves.nodes.dedup();
    let accessor = match (&leaves.nodes[..], label) {
        ([], Some(label)) => {
            let kinds = leaves.tokens.iter().map(|it| token_kind(it)).collect::<Result<_>>()?;
            Accessor { name: format!("{label}_token"), part: Part::Token(kinds) }
        }
        ([node], _) => {
            let is_earlier = |it: &&Accessor| matches!(&it.part, Part::One { node: other, .. } if other == node);
            let (node, skipped) = (node.to_string(), accessors.iter().filter(is_earlier).count());
            let name = label.cloned().unwrap_or_else(|| default_name(&node, leaves.is_repeated));
            let part = if leaves.is_repeated { Part::Many { node, skipped } } else { Part::One { node, skipped } };
            Accessor { name, part }
        }
        _ => bail!("the label {label:?} names nodes of several types"),
    };
    match accessors.iter().find(|it| it.name == accessor.name) {
        None => accessors.push(accessor),
        Some(earlier) if earlier.part == accessor.part => {}
        Some(_) => bail!("two parts of one node are named `{}`: label them", accessor.name),
    }
    Ok(())
}

#[derive(Default)]
struct Leaves<'a> {
    nodes: Vec<&'a str>,
    tokens: Vec<&'a str>,
    is_repeated: bool,
}

impl<'a> Leaves<'a> {
    fn collect(&mut self, grammar: &'a Grammar, rule: &Rule) {
        self.is_repeated |= matches!(rule, Rule::Rep(_));
        match rule {
            Rule::Node(node) => self.nodes.push(&grammar[*node].name),
            Rule::Token(token) => self.tokens.push(&grammar[*token].name),
            Rule::Seq(rules) | Rule::Alt(rules) => rules.iter().for_each(|it| self.collect(grammar, it)),
            Rule::Labeled { rule, .. } | Rule::Opt(rule) | Rule::Rep(rule) => self.collect(grammar, rule),
        }
    }
}

fn default_name(node: &str, is_plural: bool) -> String {
    let mut name = String::new();
    for letter in node.chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    match name.as_str() {
        _ if is_plural => name + "s",
        "type" => "ty".into(),
        _ => name,
    }
}

fn token_kind(token: &str) -> Result<String> {
    const MARKS: &[(&str, &str)] = &[
        ("{", "LBrace"),
        ("}", "RBrace"),
        (";", "Semicolon"),
        ("=", "Eq"),
        ("*", "Star"),
        ("@", "At"),
        ("->", "Arrow"),
        ("...", "Ellipsis"),
    ];
    Ok(match (token.strip_prefix('#'), MARKS.iter().find(|mark| mark.0 == token)) {
        (Some(kind), _) | (_, Some(&(_, kind))) => kind.to_owned(),
        _ if token.starts_with(char::is_alphabetic) => format!("{}{}Kw", token[..1].to_uppercase(), &token[1..]),
        _ => bail!("add the kind of '{token}' to MARKS"),
    })
}
