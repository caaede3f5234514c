//! `@Contract`, `@RequiresNonNull` and `@EnsuresNonNull`, by their simple names.

use jvouch_classfile::{Constant, ElementValue};
use jvouch_core::hierarchy::supertypes;
use jvouch_semantics::model::{FieldId, MethodId};
use jvouch_semantics::{Db, MethodKey, class, method, overridden_methods, syntax};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, literal};

use super::written::{annotation_name, annotations_on};
use super::{class_file, has_annotation, stub};

/// What a `@Contract` clause requires of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Null,
    NonNull,
    Is(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Fails,
    NonNull,
    Is(bool),
}

/// A `@Contract` clause, such as `_, null -> fail`. Each condition is paired with the index of its argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clause {
    pub conditions: Vec<(usize, Condition)>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Promises {
    pub clauses: Vec<Clause>,
    pub requires: Vec<FieldId>,
    /// The fields in its `@EnsuresNonNull`, and in those of the methods that it overrides.
    pub ensures: Vec<FieldId>,
    /// The result holds only those elements of the receiver that the predicate accepts.
    pub filters: bool,
    /// The method throws if an element of its receiver is null.
    pub refuses_null: bool,
    /// The method may store null in an array that it is given.
    pub overwrites: bool,
    /// Whether its result is null depends on the receiver alone.
    pub is_constant: bool,
}

pub(crate) fn promises(db: &dyn Db, id: MethodId) -> &Promises {
    #[salsa::tracked]
    fn promises_query(db: &dyn Db, key: MethodKey) -> Promises {
        let id = key.id(db);
        let family = || [id].into_iter().chain(overridden_methods(db, id).iter().copied());
        let fields = |id: MethodId, name: &str| {
            values(db, id, name).unwrap_or_default().iter().filter_map(|it| named_field(db, id, it)).collect::<Vec<_>>()
        };
        let (contract, count) = (values(db, id, "Contract").unwrap_or_default(), method(db, id).parameters.len());
        Promises {
            clauses: contract.iter().flat_map(|it| it.split(';')).filter_map(|it| clause(it, count)).collect(),
            requires: fields(id, "RequiresNonNull"),
            ensures: family().flat_map(|it| fields(it, "EnsuresNonNull")).collect(),
            filters: values(db, id, "Filters").is_some() && stub(db, id).is_some(),
            refuses_null: stub(db, id).is_some() && values(db, id, "RefusesNull").is_some(),
            is_constant: stub(db, id).is_some() && values(db, id, "Constant").is_some(),
            overwrites: family().any(|it| stub(db, it).is_some() && values(db, it, "Overwrites").is_some()),
        }
    }
    promises_query(db, id.key(db))
}

/// The string literals in a node.
pub(super) fn strings_in(node: &SyntaxNode) -> Vec<String> {
    let literals = node.descendants().filter_map(|it| literal::string(it.token(SyntaxKind::StringLiteral)?.text()));
    literals.map(|it| String::from_utf16_lossy(&it)).collect()
}

/// The strings in the method's annotation of this name, if it has one.
fn values(db: &dyn Db, id: MethodId, name: &str) -> Option<Vec<String>> {
    let declared = method(db, id);
    let is_annotated = has_annotation(&declared.annotations, name);
    if let Some(node) = stub(db, id).or_else(|| declared.anchor.filter(|_| is_annotated).map(|it| syntax(db, it))) {
        return annotations_on(&node)
            .find(|it| annotation_name(it).is_some_and(|it| it == name))
            .map(|it| strings_in(&it));
    }
    let compiled = is_annotated.then(|| class_file(db, id.class))??.written_methods().nth(id.index as usize)?;
    let annotation = compiled.annotations.iter().find(|it| it.class.rsplit(['/', '$']).next() == Some(name))?;
    let all = annotation.elements.iter().flat_map(|(_, value)| match value {
        ElementValue::Array(values) => &values[..],
        value => std::slice::from_ref(value),
    });
    let text = |value: &ElementValue| match value {
        ElementValue::Constant(Constant::String(units)) => Some(String::from_utf16_lossy(units)),
        _ => None,
    };
    Some(all.filter_map(text).collect())
}

fn named_field(db: &dyn Db, id: MethodId, name: &str) -> Option<FieldId> {
    let name = name.strip_prefix("this.").unwrap_or(name);
    supertypes(db, id.class).iter().find_map(|owner| {
        Some(FieldId { class: *owner, index: class(db, *owner)?.fields.iter().position(|it| it.name == name)? as u32 })
    })
}

/// None for a clause that says nothing of use here, or that does not parse.
fn clause(text: &str, parameters: usize) -> Option<Clause> {
    let (arguments, outcome) = text.split_once("->")?;
    let arguments: Vec<&str> = arguments.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
    let condition = |(index, word): (usize, &&str)| match *word {
        "null" => Some((index, Condition::Null)),
        "!null" => Some((index, Condition::NonNull)),
        word => Some((index, Condition::Is(word.parse().ok()?))),
    };
    let conditions = arguments.iter().enumerate().filter(|it| *it.1 != "_").map(condition).collect::<Option<_>>()?;
    let outcome = match outcome.trim() {
        "fail" => Outcome::Fails,
        "!null" | "new" | "this" => Outcome::NonNull,
        word => Outcome::Is(word.parse().ok()?),
    };
    (arguments.len() == parameters).then_some(Clause { conditions, outcome })
}
