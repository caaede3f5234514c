//! What the JDK's methods on arrays and strings do, where a plain call in a spec cannot say it.

use jvouch_contracts::is_immutable;
use jvouch_semantics::model::{ClassId, Primitive, Type};
use jvouch_semantics::tree::{BinaryOp, Call, New};

use super::{Run, State, is_string};
use crate::term::{Kind, Level, Term};

/// Loops number their counters from 1.
const OWN_LEVEL: Level = 0;

fn counter() -> Term {
    Term::leaf(Kind::Bound(OWN_LEVEL))
}

/// That `count` elements from `start` on now hold `value`, which may mention the counter.
fn filled(array: &Term, start: &Term, count: &Term, value: &Term) -> Term {
    let range = Term::atom(0).binary(BinaryOp::LessOrEqual, &counter()).and(&counter().binary(BinaryOp::Less, count));
    let element = array.element(&start.binary(BinaryOp::Add, &counter()));
    range.quantify("forall", OWN_LEVEL, &element.now().binary(BinaryOp::Equal, value))
}

pub(super) fn copied(source: &Term, from: &Term, target: &Term, to: &Term, count: &Term) -> Term {
    filled(target, to, count, &source.element(&from.binary(BinaryOp::Add, &counter())))
}

/// The string that a value of this type adds to a concatenation or a builder.
pub(super) fn spelled(value: &Term, ty: &Type) -> Term {
    match ty {
        _ if is_string(ty) => value.clone(),
        _ if is_immutable(ty) => {
            Term::new(Kind::Spelled { is_char: ty.as_primitive() == Some(Primitive::Char) }, [value.clone()])
        }
        Type::Array(element) if element.as_primitive() == Some(Primitive::Char) => Term::text_of_length(value.length()),
        _ if ty.is_class(ClassId::named("java/lang/CharSequence")) => Term::text_of_length(value.text_length()),
        _ => Term::unknown(),
    }
}

fn is_builder(class: ClassId) -> bool {
    ["java/lang/StringBuilder", "java/lang/StringBuffer", "java/lang/AbstractStringBuilder"].contains(&class.0.as_str())
}

/// The location that stands for the characters of a builder.
fn content(builder: &Term) -> Term {
    Term::new(Kind::Content, [builder.clone()])
}

impl Run<'_> {
    pub(super) fn library_call(
        &mut self,
        call: &Call,
        receiver: &Term,
        arguments: &[Term],
        state: &mut State,
    ) -> Option<Term> {
        let (owner, name) = (call.method.class, jvouch_semantics::method(self.db, call.method).name);
        if is_builder(owner) && matches!(receiver.kind(), Kind::Fresh(_)) {
            return Some(builder_call(&name, call, receiver, arguments, state));
        }
        let is_integral = call.arguments.iter().all(|it| it.ty.is_integral());
        let fact = match (owner.0.as_str(), name.as_str(), arguments) {
            ("java/lang/Math", "max" | "min", [left, right]) if is_integral => {
                return Some(left.extreme(name == "max", right));
            }
            ("java/lang/String", "length", []) => return Some(receiver.text_length()),
            ("java/lang/reflect/Array", "getLength", [array])
                if self.arrays.contains(array) || matches!(array.kind(), Kind::Fresh(_)) =>
            {
                return Some(array.length());
            }
            ("java/lang/System", "arraycopy", [source, from, target, to, count]) => {
                copied(source, from, target, to, count)
            }
            ("java/util/Arrays", "fill", [array, value]) => filled(array, &Term::atom(0), &array.length(), value),
            ("java/util/Arrays", "fill", [array, from, to, value]) => {
                filled(array, from, &to.binary(BinaryOp::Subtract, from), value)
            }
            _ => return None,
        };
        self.note_write(arguments.get(if name == "arraycopy" { 2 } else { 0 }));
        state.facts.push(fact);
        Some(Term::unknown())
    }

    pub(super) fn library_object(&self, new: &New, made: &Term, arguments: &[Term], state: &mut State) -> Option<Term> {
        let (class, first) = (new.constructor.class, new.arguments.first().map(|it| &it.ty));
        if is_builder(class) {
            let start = first.filter(|ty| ty.is_reference()).map(|ty| spelled(&arguments[0], ty));
            state.write(content(made), Term::concat(start));
            return Some(made.clone());
        }
        let is_of_chars = first.and_then(Type::element).is_some_and(|it| it.as_primitive() == Some(Primitive::Char));
        match arguments {
            _ if !is_of_chars || !is_string(&Type::class(class)) => None,
            [characters] => Some(Term::text_of_length(characters.length())),
            [.., count] => Some(Term::text_of_length(count.clone())),
            [] => None,
        }
    }
}

fn builder_call(name: &str, call: &Call, builder: &Term, arguments: &[Term], state: &mut State) -> Term {
    let text = state.read(&content(builder));
    let changed = match (name, arguments) {
        ("toString", []) => return text,
        ("length", []) => return text.text_length(),
        ("charAt" | "substring" | "indexOf", _) if text.is_known() => return text.call(name, arguments),
        ("substring", [from, to]) => return Term::text_of_length(to.binary(BinaryOp::Subtract, from)),
        ("charAt" | "substring" | "indexOf" | "isEmpty", _) => return Term::unknown(),
        ("append", [tail]) => Term::concat([text, spelled(tail, &call.arguments[0].ty)]),
        ("reverse" | "setCharAt", _) => Term::text_of_length(text.text_length()),
        ("setLength", [length]) => Term::text_of_length(length.clone()),
        _ => Term::unknown(),
    };
    state.write(content(builder), changed);
    builder.clone()
}
