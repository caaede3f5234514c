//! On a method, its whole contract with the origin of each clause. On a state, its definition.

use itertools::Itertools;
use jvouch_contracts::{Contract, HeapField};
use jvouch_effects::{Node, Object, Root, Traits};
use jvouch_semantics::model::{ClassId, MethodId, Span, StateId};
use jvouch_semantics::tree::{Behavior, ClassClauseKind, ClauseKind, SpecModifiers};
use jvouch_semantics::types::Types;
use jvouch_semantics::{self as semantics, Db, File, FileRole};
use jvouch_syntax::{SyntaxKind, TextRange};
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use super::Context;
use crate::code::{self, Symbol};

/// A clause, and where it comes from.
type Line = (String, String);

pub fn hover(Context { code, .. }: &Context, parameters: HoverParams) -> Option<Hover> {
    let (db, offset) = (code.db, code.offset(parameters.text_document_position_params.position));
    let token = code.name_at(offset)?;
    let lines = match code.resolve(&token)? {
        Symbol::Method(method) => method_lines(db, method),
        Symbol::State(state) => state_lines(db, state),
        Symbol::Class(class) => class_lines(db, class, |_| true),
        variable => {
            let ty = code.region_at(offset).and(code.type_of(variable))?;
            vec![(format!("{} {}", semantics::display(db, &ty), token.text()), String::new())]
        }
    };
    let with_origin =
        |(text, origin): &Line| if origin.is_empty() { text.clone() } else { format!("{text}  // {origin}") };
    let text = Some(lines.iter().map(with_origin).join("\n")).filter(|text| !text.is_empty())?;
    // No run of backticks in a string literal can end this fence.
    let fence = "`".repeat(3 + text.matches('`').count());
    let content = MarkupContent { kind: MarkupKind::Markdown, value: format!("{fence}java\n{text}\n{fence}") };
    Some(Hover { contents: HoverContents::Markup(content), range: Some(code.range(token.text_range())) })
}

/// A spec on one line, without the delimiters of the comments that it spans.
pub fn quote(db: &dyn Db, file: File, range: TextRange) -> String {
    semantics::parse(db, file).quote(range)
}

fn line(db: &dyn Db, span: Span, inherited_from: Option<ClassId>) -> Line {
    let (file, range) = semantics::locate(db, span);
    (quote(db, file, range), origin(db, file, inherited_from))
}

fn origin(db: &dyn Db, file: File, inherited_from: Option<ClassId>) -> String {
    let place = match file.role(db) {
        FileRole::Source | FileRole::SourcePath(_) => "written",
        FileRole::Sidecar(_) => "sidecar",
        FileRole::DependencySidecar(_) => "dependency",
        FileRole::BuiltInSidecar(_) => "JDK",
    };
    let inherited = |class| format!("inherited from {}, {place}", Types::new(db).display_class(class));
    inherited_from.map_or(place.into(), inherited)
}

fn method_lines(db: &dyn Db, id: MethodId) -> Vec<Line> {
    let (contract, method) = (jvouch_contracts::contract(db, id), semantics::method(db, id));
    let inherited_from = |owner: MethodId| Some(owner.class).filter(|_| owner != id);
    let mut lines = Vec::new();
    for (index, case) in contract.cases.iter().enumerate() {
        let behavior = match case.spec.behavior {
            Behavior::Any => "",
            Behavior::Normal => "normal_behavior",
            Behavior::Exceptional => "exceptional_behavior",
        };
        let heading = [if index > 0 { "also" } else { "" }, behavior].join(" ").trim().to_owned();
        lines.extend((!heading.is_empty()).then(|| (heading, String::new())));
        lines.extend(case.spec.clauses.iter().map(|clause| line(db, clause.span, inherited_from(case.owner))));
    }
    let mut family = [id].into_iter().chain(semantics::overridden_methods(db, id).iter().copied());
    let is_marked = |it: &MethodId| semantics::method_modifiers(db, *it).contains(SpecModifiers::PURE);
    if let Some(owner) = family.find(is_marked).filter(|_| contract.is_pure) {
        let says_pure = |it: &&semantics::Declaration| {
            code::tokens(&semantics::syntax(db, it.anchor))
                .any(|it| it.kind() == SyntaxKind::SpecWord && it.text().ends_with("pure"))
        };
        let declarations = semantics::method_declarations(db, owner);
        let file = declarations.iter().find(says_pure).or(declarations.last()).map(|it| it.anchor.file());
        lines.push(("pure".into(), file.map(|file| origin(db, file, inherited_from(owner))).unwrap_or_default()));
    }
    if !method.is_static() && !contract.is_helper {
        lines.extend(class_lines(db, id.class, |kind| {
            matches!(kind, ClassClauseKind::Invariant(_) | ClassClauseKind::Constraint(_))
        }));
    }
    if jvouch_contracts::is_source(db, id.class) || !lines.is_empty() {
        lines.extend(inferred(db, id, contract).into_iter().map(|text| (text, "inferred".into())));
        lines.insert(0, (Types::new(db).display_method(method), String::new()));
    }
    lines
}

fn class_lines(db: &dyn Db, class: ClassId, is_wanted: impl Fn(&ClassClauseKind) -> bool) -> Vec<Line> {
    let of_class =
        |&owner: &ClassId| semantics::class_specs(db, owner).clauses.iter().map(move |clause| (owner, clause));
    let clauses =
        jvouch_contracts::supertypes(db, class).iter().flat_map(of_class).filter(|(_, it)| is_wanted(&it.kind));
    clauses.map(|(owner, clause)| line(db, clause.span, Some(owner).filter(|&it| it != class))).collect()
}

fn state_lines(db: &dyn Db, wanted: StateId) -> Vec<Line> {
    class_lines(db, wanted.class, |kind| matches!(kind, ClassClauseKind::Define { state, .. } if *state == wanted))
}

/// The frame and the exceptions, where the contract is silent on them.
fn inferred(db: &dyn Db, id: MethodId, contract: &Contract) -> Vec<String> {
    let clauses = || contract.cases.iter().flat_map(|case| &case.spec.clauses);
    let summary = jvouch_effects::summary(db, Node::Method(id));
    let mut found = Vec::new();
    if !contract.is_pure && !clauses().any(|clause| matches!(clause.kind, ClauseKind::Assignable(_))) {
        let written =
            summary.writes.iter().flat_map(|(&slot, objects)| objects.iter().map(move |it| location(db, id, slot, it)));
        let opaque = summary.traits.contains(Traits::OPAQUE).then(|| "(* what library code can reach *)".into());
        let wide = summary.traits.contains(Traits::WRITES_WIDELY).then(|| "(* fields of files with no specs *)".into());
        let frame = match written.chain(opaque).chain(wide).join(", ") {
            _ if summary.traits.contains(Traits::WRITES_ANYTHING) => "\\everything".into(),
            list if list.is_empty() => "\\nothing".into(),
            list => list,
        };
        found.push(format!("assignable {frame};"));
    }
    if !summary.throws.is_empty() && !clauses().any(|clause| matches!(clause.kind, ClauseKind::SignalsOnly(_))) {
        let declared = semantics::method(db, id).throws.iter().map(|it| semantics::display(db, it));
        let thrown = summary.throws.iter().map(|&class| Types::new(db).display_class(class));
        found.push(format!("signals_only {};", declared.chain(thrown).unique().join(", ")));
    }
    found
}

fn location(db: &dyn Db, method: MethodId, slot: HeapField, object: &Object) -> String {
    let name = |field| semantics::field(db, field).name.to_string();
    let owner = match object {
        Object::Any | Object::Fresh => "(* any object *)".into(),
        Object::Path(root, fields) => {
            let first_field =
                fields.first().copied().or(if let HeapField::Declared(field) = slot { Some(field) } else { None });
            let root = match *root {
                Root::This => "this".into(),
                Root::Parameter(index) => semantics::method(db, method).parameters[index as usize].name.to_string(),
                Root::Statics => first_field.map(|it| Types::new(db).display_class(it.class)).unwrap_or_default(),
            };
            [root].into_iter().chain(fields.iter().copied().map(name)).join(".")
        }
    };
    match slot {
        HeapField::Declared(field) => format!("{owner}.{}", name(field)),
        HeapField::Elements(_) => format!("{owner}[*]"),
        HeapField::State(state) => format!("{owner}:{}", state.name),
        HeapField::AllStates => format!("{owner}:*"),
        HeapField::Hidden => format!("{owner}.*"),
    }
}
