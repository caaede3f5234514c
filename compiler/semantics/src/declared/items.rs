//! The declarations of a file by number, which is what an [`Anchor`] holds.

use std::ops::Range;

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{GreenNode, Java, Parse, ParseOptions, SyntaxKind, SyntaxKind::*, SyntaxNode, TextRange, TextSize};
use rowan::{GreenNodeData, Language};

use crate::db::{AnchorKey, Db, File, options};
use crate::model::{Anchor, Span};
use crate::processors::{Expanded, expand};

/// The first item is the root: a whole file, or the member that holds local classes.
#[derive(PartialEq, Eq)]
struct Item {
    green: GreenNode,
    /// From the start of the root.
    offset: u32,
    parent: u32,
    /// The members of a class, or the classes that a member's code declares.
    children: Range<u32>,
}

#[derive(PartialEq, Eq)]
struct ParsedFile {
    parse: Parse,
    /// The items, and so all spans but those of the whole file, are those of the expansion if there is one.
    expanded: Option<Box<Expanded>>,
    items: Vec<Item>,
}

#[salsa::tracked(no_eq)]
fn parsed_file(db: &dyn Db, file: File) -> ParsedFile {
    let parse = jvouch_syntax::parse(file.text(db), ParseOptions { spec_comments: options(db).read_specs });
    let expanded = expand(db, file, &parse).map(Box::new);
    let items = number_items(&expanded.as_ref().map_or(&parse, |it| &it.parse).green, false);
    ParsedFile { parse, expanded, items }
}

/// The file as the user has written it.
pub fn parse(db: &dyn Db, file: File) -> &Parse {
    &parsed_file(db, file).parse
}

pub(crate) fn expansion(db: &dyn Db, file: File) -> Option<&Expanded> {
    parsed_file(db, file).expanded.as_deref()
}

/// The file with what Lombok generates. Each line keeps its number.
pub fn expanded_parse(db: &dyn Db, file: File) -> &Parse {
    expansion(db, file).map_or_else(|| parse(db, file), |it| &it.parse)
}

#[salsa::tracked(returns(deref))]
fn nested_items(db: &dyn Db, member: AnchorKey) -> Vec<Item> {
    anchor_green(db, member).as_ref().map_or_else(Vec::new, |green| number_items(green, true))
}

fn number_items(root: &GreenNode, enter_code: bool) -> Vec<Item> {
    let mut items = vec![Item { green: root.clone(), offset: 0, parent: 0, children: 0..0 }];
    let mut parent = 0;
    while let Some(item) = items.get(parent) {
        let (green, offset, first) = (item.green.clone(), item.offset, items.len() as u32);
        let found = match kind(&green) {
            SourceFile | ClassBody => child_nodes(&green, offset).filter(|(_, node)| is_item(kind(node))).collect(),
            declaration if declaration.is_type_decl() => child_nodes(&green, offset)
                .filter(|(_, node)| kind(node) == ClassBody)
                .flat_map(|(offset, body)| child_nodes(body, offset))
                .filter(|(_, node)| is_item(kind(node)))
                .collect(),
            _ if enter_code => classes_in_code(&green, offset),
            _ => Vec::new(),
        };
        let item = |(offset, green): (u32, &GreenNodeData)| Item {
            green: green.to_owned(),
            offset,
            parent: parent as u32,
            children: 0..0,
        };
        items.extend(found.into_iter().map(item));
        items[parent].children = first..items.len() as u32;
        parent += 1;
    }
    items.shrink_to_fit();
    items
}

fn kind(green: &GreenNodeData) -> SyntaxKind {
    Java::kind_from_raw(green.kind())
}

fn is_item(kind: SyntaxKind) -> bool {
    !matches!(kind, Error | PackageDecl | ImportDecl | EmptyStmt)
}

fn child_nodes(green: &GreenNodeData, mut offset: u32) -> impl Iterator<Item = (u32, &GreenNodeData)> {
    green.children().filter_map(move |child| {
        let start = offset;
        offset += u32::from(child.text_len());
        Some((start, child.into_node()?))
    })
}

/// The outermost class declarations and anonymous bodies under a member, in the order of the text.
fn classes_in_code(member: &GreenNodeData, offset: u32) -> Vec<(u32, &GreenNodeData)> {
    let mut found = Vec::new();
    let mut pending = vec![(offset, member)];
    while let Some((offset, node)) = pending.pop() {
        if kind(node) == ClassBody || kind(node).is_type_decl() {
            found.push((offset, node));
        } else {
            pending.extend(child_nodes(node, offset));
        }
    }
    found.sort_by_key(|&(offset, _)| offset);
    found
}

fn outermost(anchor: Anchor) -> Anchor {
    Anchor { nested: 0, ..anchor }
}

fn item(db: &dyn Db, anchor: Anchor) -> Option<&Item> {
    match anchor.nested {
        0 => parsed_file(db, anchor.file()).items.get(anchor.item as usize),
        nested => nested_items(db, outermost(anchor).key(db)).get(nested as usize),
    }
}

/// Stops an edit to one member from reaching the readers of another.
#[salsa::tracked]
fn anchor_green(db: &dyn Db, anchor: AnchorKey) -> Option<GreenNode> {
    item(db, anchor.id(db)).map(|item| item.green.clone())
}

fn tree(green: Option<GreenNode>) -> SyntaxNode {
    SyntaxNode::new_root(green.unwrap_or_else(|| GreenNode::new(Java::kind_to_raw(Error), [])))
}

/// The declaration as a tree of its own, so that its offsets are those of a [`Span`].
pub fn syntax(db: &dyn Db, anchor: Anchor) -> SyntaxNode {
    if anchor.nested == 0 { tree(anchor_green(db, anchor.key(db)).clone()) } else { current_syntax(db, anchor) }
}

/// Like [`syntax`], for queries that may run again on any edit to the file.
pub(crate) fn current_syntax(db: &dyn Db, anchor: Anchor) -> SyntaxNode {
    tree(item(db, anchor).map(|item| item.green.clone()))
}

/// Like [`current_syntax`], for a whole file.
pub(crate) fn file_syntax(db: &dyn Db, file: File) -> ast::SourceFile {
    ast::SourceFile::cast(current_syntax(db, file.anchor(0))).expect("the root of a parse is a SourceFile")
}

/// The members of the class or file at `anchor`, each as a tree of its own.
pub(crate) fn member_items(db: &dyn Db, anchor: Anchor) -> Vec<(Anchor, ast::Item)> {
    let children = item(db, anchor).map_or(0..0, |item| item.children.clone());
    let child = |index| match anchor.nested {
        0 => Anchor { item: index, ..anchor },
        _ => Anchor { nested: index, ..anchor },
    };
    children.map(child).filter_map(|anchor| Some((anchor, ast::Item::cast(current_syntax(db, anchor))?))).collect()
}

/// The classes that the code of a member declares, outside other classes, with their offsets in the member.
pub(crate) fn local_items(db: &dyn Db, member: Anchor) -> Vec<(Anchor, u32)> {
    let items = nested_items(db, outermost(member).key(db));
    let Some(parent) = items.get(member.nested as usize) else { return Vec::new() };
    let local = |nested: u32| (Anchor { nested, ..member }, items[nested as usize].offset - parent.offset);
    parent.children.clone().map(local).collect()
}

/// Whether [`local_items`] is worth asking.
pub(crate) fn declares_classes(member: &SyntaxNode) -> bool {
    !classes_in_code(&member.green(), 0).is_empty()
}

/// The nested declaration that `node`, in the tree of `root`, is.
pub(crate) fn nested_anchor(db: &dyn Db, root: Anchor, node: &SyntaxNode) -> Option<Anchor> {
    let items = nested_items(db, outermost(root).key(db));
    let offset = items.get(root.nested as usize)?.offset + u32::from(node.text_range().start());
    let index = items.iter().position(|item| item.offset == offset && kind(&item.green) == node.kind())?;
    Some(Anchor { nested: index as u32, ..root })
}

/// What holds a nested declaration, and the declaration as a node of that one's tree.
pub(crate) fn nested_context(db: &dyn Db, anchor: Anchor) -> Option<(Anchor, SyntaxNode)> {
    let items = nested_items(db, outermost(anchor).key(db));
    let item = items.get(anchor.nested as usize)?;
    let parent = &items[item.parent as usize];
    let range = TextRange::at((item.offset - parent.offset).into(), item.green.text_len());
    let inside = SyntaxNode::new_root(parent.green.clone()).covering_element(range);
    let node = inside.ancestors().find(|node| node.kind() == kind(&item.green))?;
    Some((Anchor { nested: item.parent, ..anchor }, node))
}

/// Where a span lies in its file as that is now. Generated code lies at the annotation or field that asks for it.
pub fn locate(db: &dyn Db, span: Span) -> (File, TextRange) {
    let (file, (expanded, range)) = (span.anchor.file(), range_in_expansion(db, span));
    let range = expanded.map_or(range, |it| it.map.written(range));
    let length = TextSize::of(file.text(db));
    (file, TextRange::new(range.start().min(length), range.end().min(length)))
}

/// The text of a span on one line, without comments and the margins of specs. That of generated code is the code.
pub fn quote(db: &dyn Db, span: Span) -> String {
    let (expanded, range) = range_in_expansion(db, span);
    let parse = expanded.map_or_else(|| parse(db, span.anchor.file()), |it| &it.parse);
    range.intersect(parse.root().text_range()).map(|range| parse.quote(range)).unwrap_or_default()
}

/// Whether Lombok writes this code, so that it has no place in the user's text.
pub fn is_generated(db: &dyn Db, span: Span) -> bool {
    let (expanded, range) = range_in_expansion(db, span);
    expanded.is_some_and(|it| it.map.is_generated(range))
}

/// The whole of a declaration.
pub fn declaration_span(db: &dyn Db, anchor: Anchor) -> Span {
    Span::new(anchor, syntax(db, anchor).text_range())
}

fn range_in_expansion(db: &dyn Db, span: Span) -> (Option<&Expanded>, TextRange) {
    let start = item(db, outermost(span.anchor)).map_or(0, |item| item.offset) + offset_in_member(db, span.anchor);
    let range = TextRange::new((start + span.start).into(), (start + span.end.max(span.start)).into());
    (expansion(db, span.anchor.file()).filter(|_| span.anchor.item != 0), range)
}

impl File {
    /// A range of the whole file.
    pub fn span(self, range: TextRange) -> Span {
        Span::new(self.anchor(0), range)
    }
}

/// Where a nested declaration starts in the member of a class outside all code.
pub(super) fn offset_in_member(db: &dyn Db, anchor: Anchor) -> u32 {
    item(db, anchor).filter(|_| anchor.nested != 0).map_or(0, |item| item.offset)
}
