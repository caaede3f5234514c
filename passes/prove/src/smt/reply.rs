//! Reads the functions that the solver prints for a model.

use jvouch_wp::{Sort, Value};
use rustc_hash::FxHashMap;

use super::printer::Symbol;

enum Tree<'a> {
    Atom(&'a str),
    List(Vec<Tree<'a>>),
}

fn parse(text: &str) -> Vec<Tree<'_>> {
    let (mut open, mut current, mut start) = (Vec::new(), Vec::new(), None);
    for line in text.lines().filter(|line| !line.trim_start().starts_with(';')) {
        for (at, byte) in line.bytes().chain([b' ']).enumerate() {
            if !matches!(byte, b'(' | b')' | b' ') {
                start.get_or_insert(at);
                continue;
            }
            current.extend(start.take().map(|start| Tree::Atom(&line[start..at])));
            if byte == b'(' {
                open.push(std::mem::take(&mut current));
            } else if byte == b')' {
                let finished = std::mem::replace(&mut current, open.pop().unwrap_or_default());
                current.push(Tree::List(finished));
            }
        }
    }
    current
}

enum Body {
    Constant(Value),
    Parameter(usize),
    Choice(Vec<Body>),
    Equal(Vec<Body>),
    All(Vec<Body>),
    Any(Vec<Body>),
    Not(Vec<Body>),
    Unreadable,
}

impl Body {
    fn value(&self, arguments: &[Value]) -> Option<Value> {
        let truth = |body: &Body| body.value(arguments)?.as_bool();
        let some_is = |bodies: &[Body], wanted: bool| bodies.iter().map(truth).find(|it| *it != Some(!wanted));
        let mut body = self;
        while let Body::Choice(parts) = body {
            body = parts.get(if truth(parts.first()?)? { 1 } else { 2 })?;
        }
        Some(match body {
            Body::Constant(value) => *value,
            Body::Parameter(at) => *arguments.get(*at)?,
            Body::Equal(sides) => Value::Bool(sides.first()?.value(arguments)? == sides.last()?.value(arguments)?),
            Body::All(parts) => Value::Bool(some_is(parts, false).unwrap_or(Some(true))?),
            Body::Any(parts) => Value::Bool(some_is(parts, true).unwrap_or(Some(false))?),
            Body::Not(parts) => Value::Bool(!truth(parts.first()?)?),
            Body::Choice(_) | Body::Unreadable => return None,
        })
    }
}

/// The model's functions. What cannot be read has no value.
pub struct Reply(FxHashMap<Symbol, Body>);

impl Reply {
    pub fn read(text: &str) -> Reply {
        let (trees, mut functions, mut tokens) = (parse(text), FxHashMap::default(), FxHashMap::default());
        let definitions = if let Some(Tree::List(definitions)) = trees.first() { &definitions[..] } else { &[] };
        for definition in definitions {
            if let Tree::List(parts) = definition
                && let [Tree::Atom("define-fun"), Tree::Atom(name), Tree::List(parameters), _, body] = &parts[..]
                && let Some(symbol) = name.strip_prefix('f').and_then(|it| it.parse().ok())
            {
                functions.insert(symbol, compile(body, parameters, &mut tokens));
            }
        }
        Reply(functions)
    }

    pub fn apply(&self, symbol: Symbol, arguments: &[Value]) -> Option<Value> {
        self.0.get(&symbol)?.value(arguments)
    }
}

fn compile<'a>(tree: &Tree<'a>, parameters: &[Tree], tokens: &mut FxHashMap<&'a str, u32>) -> Body {
    let constant = |value: Option<Value>| value.map_or(Body::Unreadable, Body::Constant);
    let parts = match tree {
        Tree::Atom(word @ ("true" | "false")) => return Body::Constant(Value::Bool(*word == "true")),
        Tree::Atom(word) => {
            let is_named =
                |it: &Tree| matches!(it, Tree::List(it) if matches!(it[..], [Tree::Atom(name), ..] if name == *word));
            let parameter = || parameters.iter().position(is_named).map_or(Body::Unreadable, Body::Parameter);
            return match word.parse() {
                Ok(value) => Body::Constant(Value::Int(value)),
                // This is how z3 names the values of an uninterpreted sort.
                Err(_) if word.contains("!val!") => token(word, tokens),
                Err(_) => parameter(),
            };
        }
        Tree::List(parts) => &parts[..],
    };
    match parts {
        [Tree::Atom("-"), Tree::Atom(digits)] => constant(digits.parse().ok().map(|it: i128| Value::Int(-it))),
        [Tree::Atom("as"), Tree::Atom(name), _] => token(name, tokens),
        [Tree::Atom("_"), Tree::Atom(name), Tree::Atom(exponent), _] => {
            let special = [("+zero", 0.0), ("-zero", -0.0), ("+oo", f64::INFINITY), ("-oo", -f64::INFINITY)];
            let value = special.into_iter().chain([("NaN", f64::NAN)]).find(|it| it.0 == *name);
            constant(value.map(|it| Value::float(it.1, if *exponent == "8" { Sort::FLOAT32 } else { Sort::FLOAT64 })))
        }
        [Tree::Atom("fp"), Tree::Atom(sign), Tree::Atom(exponent), Tree::Atom(fraction)] => {
            constant(float(&[sign, exponent, fraction].map(|it| binary_digits(it)).concat()))
        }
        [Tree::Atom(name), operands @ ..] => {
            let operands = operands.iter().map(|it| compile(it, parameters, tokens)).collect();
            match *name {
                "ite" => Body::Choice(operands),
                "=" => Body::Equal(operands),
                "and" => Body::All(operands),
                "or" => Body::Any(operands),
                "not" => Body::Not(operands),
                _ => Body::Unreadable,
            }
        }
        _ => Body::Unreadable,
    }
}

fn token<'a>(name: &'a str, tokens: &mut FxHashMap<&'a str, u32>) -> Body {
    let next = tokens.len() as u32;
    Body::Constant(Value::Token(*tokens.entry(name).or_insert(next)))
}

fn binary_digits(literal: &str) -> String {
    match literal.strip_prefix("#x") {
        Some(digits) => digits.chars().filter_map(|it| it.to_digit(16)).map(|it| format!("{it:04b}")).collect(),
        None => literal.replace("#b", ""),
    }
}

fn float(digits: &str) -> Option<Value> {
    let sort = if digits.len() == 32 { Sort::FLOAT32 } else { Sort::FLOAT64 };
    Some(Value::float(Value::Float(u64::from_str_radix(digits, 2).ok()?).as_float(sort)?, sort))
}
