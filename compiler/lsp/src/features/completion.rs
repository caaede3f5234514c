//! Completion inside specs. It reads the text before the cursor, since a clause that is being typed does not parse.

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Name, Type};
use jvouch_semantics::{self as semantics, Db};
use jvouch_syntax::{NodeExt, SyntaxKind, TextRange, TextSize, words};
use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionParams, CompletionTextEdit, InsertTextFormat, TextEdit,
};

use super::Context;
use crate::code::{self, Code, Dialect};

pub const BUILT_IN_STATES: [&str; 6] = ["pos", "neg", "zero", "null", "true", "false"];
const JML_OPERATORS: &str = r"\result \old \forall \exists \sum \max \min \num_of \nothing \everything \fresh \count
    \invariant_for \nonnullelements \typeof \type \bigint \locset \all_fields \set_union \disjoint \subset
    \new_elems_fresh \seq \seq_empty \seq_singleton \seq_concat \seq_sub \seq_reverse";

/// Labels, and snippets in the protocol's syntax.
const JML_TEMPLATES: [(&str, &str); 7] = [
    ("requires index in bounds", r"requires 0 <= ${1:index} && ${1:index} < ${2:array}.length;"),
    ("requires not null", r"requires ${1:value} != null;"),
    (
        "requires sorted",
        r"requires (\\forall int i, j; 0 <= i && i <= j && j < ${1:array}.length; ${1:array}[i] <= ${1:array}[j]);",
    ),
    ("ensures result", r"ensures \\result == ${1:value};"),
    ("ensures field changed", r"ensures ${1:field} == \\old(${1:field}) + ${2:1};"),
    ("ensures all elements", r"ensures (\\forall int k; 0 <= k && k < ${1:array}.length; ${2:condition});"),
    ("loop_invariant visited part", r"loop_invariant (\\forall int k; 0 <= k && k < ${1:i}; ${2:condition});"),
];
const TYPE_LIKE_TEMPLATES: [(&str, &str); 4] = [
    ("requires not null", "requires !${1:value}:null"),
    ("requires positive", "requires ${1:value}:pos"),
    ("requires state, ensures its end", "requires + ${1:open} ensures + !${1:open}"),
    ("requires distinct objects", "requires + ${1:first}:${2:open} * ${3:second}:${2:open}"),
];

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_$\\".contains(letter)
}

fn item(label: &str, kind: Kind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..Default::default() }
}

pub fn complete(Context { code, .. }: &Context, parameters: CompletionParams) -> Option<Vec<CompletionItem>> {
    let offset = code.offset(parameters.text_document_position.position);
    let (dialect, line) = (dialect_at(code, offset)?, code.line_before(offset));
    let before = line.trim_end_matches(is_name_letter);
    let receiver = |text: &str| {
        let path = text.rsplit(|letter| !is_name_letter(letter) && letter != '.').next()?;
        type_of_path(code, offset, path)
    };
    let starts_clause = ["@", "//:", "/*:", "// :", "/* :"].iter().any(|mark| before.trim_end().ends_with(mark));
    let mut items = match (dialect, before.strip_suffix(['.', ':'])) {
        _ if starts_clause || before.trim().is_empty() && dialect == Dialect::Jml => clause_starts(dialect),
        (Dialect::Jml, Some(qualifier)) if before.ends_with('.') => members(code.db, &receiver(qualifier)?, true),
        (Dialect::TypeLike, Some(target)) => states(code.db, receiver(target).as_ref(), &BUILT_IN_STATES),
        _ => names(code, offset, dialect),
    };
    if before.trim().is_empty() || before.trim_end().ends_with(';') && dialect == Dialect::Jml {
        items.extend(names(code, offset, dialect).into_iter().chain(clause_starts(dialect)));
    }
    // Editors do not take a backslash to be part of a word.
    let replaced = code.range(TextRange::new(offset - TextSize::of(&line[before.len()..]), offset));
    let with_edit = |mut item: CompletionItem| {
        let text = item.insert_text.take().unwrap_or(item.label.clone());
        CompletionItem { text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(replaced, text))), ..item }
    };
    Some(items.into_iter().unique_by(|item| item.label.clone()).map(with_edit).collect())
}

/// A comment that starts like a spec counts too, since it has no spec word yet.
fn dialect_at(code: &Code, offset: TextSize) -> Option<Dialect> {
    let token = code.root.token_at_offset(offset).left_biased()?;
    if matches!(token.kind(), SyntaxKind::LineComment | SyntaxKind::BlockComment) {
        return jvouch_syntax::marked_dialect(token.text());
    }
    // An inline clause that is not finished ends before the cursor.
    let unfinished = || code.region_at(token.text_range().start()).filter(|region| !region.is_comment);
    code.region_at(offset).or_else(unfinished).map(|region| region.dialect)
}

fn clause_starts(dialect: Dialect) -> Vec<CompletionItem> {
    let (words, templates): (Vec<_>, &[_]) = match dialect {
        Dialect::Jml => (words::jml_words().collect(), &JML_TEMPLATES),
        Dialect::TypeLike => (words::TYPE_LIKE_WORDS.into(), &TYPE_LIKE_TEMPLATES),
    };
    let template = |&(label, snippet): &(&str, &str)| CompletionItem {
        insert_text: Some(snippet.into()),
        insert_text_format: Some(InsertTextFormat::SNIPPET),
        ..item(label, Kind::SNIPPET)
    };
    words.into_iter().map(|word| item(word, Kind::KEYWORD)).chain(templates.iter().map(template)).collect()
}

fn names(code: &Code, offset: TextSize, dialect: Dialect) -> Vec<CompletionItem> {
    let locals = code::visible_locals(&code.node_at(TextRange::empty(offset)), offset);
    let mut items: Vec<_> = locals.iter().filter_map(|local| Some(item(&local.name()?, Kind::VARIABLE))).collect();
    let classes: Vec<_> = code.outline.classes_at(offset).map(Type::class).collect();
    items.extend(classes.iter().flat_map(|class| members(code.db, class, dialect == Dialect::Jml)));
    let words = match dialect {
        Dialect::Jml => JML_OPERATORS,
        Dialect::TypeLike => {
            items.extend(states(code.db, classes.first(), &[]));
            "return ensures"
        }
    };
    items.extend(words.split_whitespace().chain(["this"]).map(|word| item(word, Kind::KEYWORD)));
    items
}

fn supertypes<'db>(db: &'db dyn Db, ty: &Type) -> &'db [ClassId] {
    jvouch_contracts::class_of(db, ty).map_or(&[], |class| jvouch_contracts::supertypes(db, class))
}

/// The fields, and the methods that a spec may call. A library's private members are left out.
fn members(db: &dyn Db, ty: &Type, with_methods: bool) -> Vec<CompletionItem> {
    let typed = |name: Name, kind, ty| CompletionItem { detail: Some(semantics::display(db, ty)), ..item(&name, kind) };
    let mut items = Vec::from_iter(ty.element().map(|_| item("length", Kind::FIELD)));
    for class in supertypes(db, ty).iter().filter_map(|&class| semantics::class(db, class)) {
        use semantics::model::{Flags, Origin};
        let is_open = |flags: Flags| {
            class.origin == Origin::Source || flags.intersects(Flags::PUBLIC | Flags::GHOST | Flags::MODEL)
        };
        items.extend(class.fields.iter().filter(|it| is_open(it.flags)).map(|it| typed(it.name, Kind::FIELD, &it.ty)));
        let methods = class.methods.iter().filter(|it| with_methods && is_open(it.flags) && !it.is_constructor());
        items.extend(
            methods.filter(|it| semantics::is_pure(db, it.id)).map(|it| typed(it.name, Kind::METHOD, &it.result)),
        );
    }
    items
}

fn states(db: &dyn Db, ty: Option<&Type>, built_in: &[&str]) -> Vec<CompletionItem> {
    let declared =
        ty.into_iter().flat_map(|ty| supertypes(db, ty)).flat_map(|&class| semantics::declared_states(db, class));
    declared
        .map(|name| name.as_str())
        .chain(built_in.iter().copied())
        .map(|name| item(name, Kind::ENUM_MEMBER))
        .collect()
}

/// The type of names joined by dots, such as `\result.next`.
fn type_of_path(code: &Code, offset: TextSize, path: &str) -> Option<Type> {
    let (mut names, here) = (path.split('.').map(Name::from), TextRange::empty(offset));
    let first = names.next()?;
    let start = match first.as_str() {
        "this" => code.outline.classes_at(offset).next().map(Type::class),
        "return" | "\\result" => code.type_of(code::Symbol::Method(code.outline.method_at(offset)?.1)),
        _ => match code.variable(&code.node_at(here), offset, first) {
            Some(variable) => code.type_of(variable),
            None => code.class_at(here, &[first]).map(Type::class),
        },
    };
    names.try_fold(start?, |ty, name| code.type_of(code.field_in(jvouch_contracts::class_of(code.db, &ty)?, name)?))
}
