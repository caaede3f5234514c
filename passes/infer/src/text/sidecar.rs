//! Proposals as members of sidecars, new or existing.

use std::collections::BTreeMap;

use camino::Utf8Path;
use itertools::Itertools;
use jvouch_contracts::{enclosing_classes, outermost};
use jvouch_semantics::model::{Anchor, ClassId};
use jvouch_semantics::{Db, class, parse, syntax};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind::*, SyntaxNode};

use super::{Line, NULLABLE_MODIFIER, Texts, line_ending};
use crate::proposal::{Proposal, Role};

const INDENT: &str = "    ";

/// What a sidecar must say to name a member.
#[derive(Clone, Debug)]
pub(crate) struct Stub {
    top_level: ClassId,
    /// The package and imports, one a line.
    preamble: Vec<String>,
    /// The names and headers of the classes around it, from the outside in.
    classes: Vec<(String, String)>,
    member: Option<String>,
}

/// A declaration on one line, without its annotations, comments and body.
fn header(node: &SyntaxNode) -> String {
    let is_left_out =
        |it: &SyntaxNode| matches!(it.kind(), Annotation | Block | ClassBody | Contract | StateClause | SpecModifier);
    let tokens = node.descendants_with_tokens().filter_map(|it| it.into_token());
    let kept = tokens.filter(|token| !token.parent_ancestors().take_while(|it| it != node).any(|it| is_left_out(&it)));
    let text: String =
        kept.map(|token| if token.kind().is_trivia() { " ".into() } else { token.text().to_owned() }).collect();
    text.split_whitespace().join(" ")
}

impl Stub {
    pub fn of(db: &dyn Db, id: ClassId, member: Option<Anchor>) -> Option<Stub> {
        let named = |id| class(db, id).and_then(|it| Some((it.name.to_string(), header(&syntax(db, it.anchor?)))));
        let mut classes: Vec<_> = enclosing_classes(db, id).map(named).collect::<Option<_>>()?;
        classes.reverse();
        let root = parse(db, class(db, id)?.anchor?.file()).root();
        let preamble =
            root.children_where(|kind| matches!(kind, PackageDecl | ImportDecl)).map(|it| header(&it)).collect();
        let member = member.map(|anchor| header(&syntax(db, anchor)) + ";");
        Some(Stub { top_level: outermost(db, id), preamble, classes, member })
    }
}

pub(super) fn write<'a>(
    folder: &Utf8Path,
    existing: &Texts,
    proposals: impl Iterator<Item = (&'a Proposal, Vec<(Role, Line)>)>,
) -> Texts {
    let mut by_class = BTreeMap::<_, (&Proposal, Vec<String>)>::new();
    for (proposal, lines) in proposals {
        let stub = &proposal.place.stub;
        let (_, members) = by_class.entry((stub.top_level.0.as_str(), &stub.classes)).or_insert((proposal, Vec::new()));
        members.extend((!members.is_empty()).then(String::new));
        members.extend(lines.iter().map(|(_, (tag, clause))| format!("{tag}//@ {clause}")).chain(stub.member.clone()));
    }
    let mut texts = Texts::new();
    for ((top_level, _), (proposal, members)) in by_class {
        let (path, place) = (folder.join(format!("{top_level}.jml")), &proposal.place);
        let is_first = !texts.contains_key(&path);
        let fresh = || place.stub.preamble.iter().map(|line| format!("{line}\n")).collect::<String>();
        let text = texts.entry(path.clone()).or_insert_with(|| existing.get(&path).cloned().unwrap_or_else(fresh));
        add_members(text, &place.stub, members);
        if is_first && place.nullable_at.is_some() {
            let start = class_in(&root(text), &place.stub.classes[0].0).map_or(0, |it| it.text_range().start().into());
            text.insert_str(start, &format!("//@ {NULLABLE_MODIFIER}{}", line_ending(text)));
        }
    }
    texts
}

fn root(text: &str) -> SyntaxNode {
    jvouch_syntax::parse(text, ParseOptions::default()).root()
}

fn class_in(holder: &SyntaxNode, name: &str) -> Option<SyntaxNode> {
    holder.children_where(|kind| kind.is_type_decl()).find(|it| it.name().as_deref() == Some(name))
}

/// Adds lines at the end of the innermost of the classes, and first declares those that are missing.
fn add_members(text: &mut String, stub: &Stub, mut lines: Vec<String>) {
    let (mut holder, mut depth) = (root(text), 0);
    while let Some(body) = stub.classes.get(depth).and_then(|(name, _)| class_in(&holder, name)?.child(ClassBody)) {
        (holder, depth) = (body, depth + 1);
    }
    let indented = |line: &String, depth| if line.is_empty() { String::new() } else { INDENT.repeat(depth) + line };
    for (_, header) in stub.classes[depth..].iter().rev() {
        let constants = header.split(' ').contains(&"enum").then(|| ";".to_owned());
        let body = constants.iter().chain(&lines).map(|line| indented(line, 1));
        lines = [format!("{header} {{")].into_iter().chain(body).chain(["}".to_owned()]).collect();
    }
    let end = holder.token(RBrace).filter(|_| depth > 0).map_or(text.len(), |brace| brace.text_range().start().into());
    let (ending, end) = (line_ending(text), text[..end].trim_end_matches([' ', '\t']).len());
    let gap = if end == 0 { "" } else { ending };
    text.insert_str(end, &format!("{gap}{}{ending}", lines.iter().map(|line| indented(line, depth)).join(ending)));
}
