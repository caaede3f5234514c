//! Where the checks go in a file.

mod checks;
mod class;
mod contract;
mod invariants;
mod loops;
mod method;
mod statements;

use std::cell::{Cell, RefCell};

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::{self as semantics, Db, File};
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TextSize};
use rustc_hash::FxHashMap;

use crate::edits::Edits;
use crate::java::Viewpoint;
use crate::translate::{Shared, Translator};
use crate::{Doubt, Instrumented, Untracked, support};

/// The `-Xlint` warnings that generated code would cause.
const SILENCED: &str =
    r#""unchecked", "rawtypes", "cast", "static", "divzero", "this-escape", "empty", "serial", "exports""#;

struct Weaver<'a> {
    db: &'a dyn Db,
    file: File,
    root: SyntaxNode,
    shared: &'a Shared<'a>,
    doubt: Doubt,
    edits: Edits,
    /// The name of the class that the checks of the present top-level class call.
    support: String,
    lines: FxHashMap<File, jvouch_diagnostics::LineIndex>,
    skipped: Vec<(Span, String)>,
    unguarded: Vec<MethodId>,
}

pub(crate) fn file(db: &dyn Db, file: File, untracked: &Untracked, doubt: Doubt) -> Instrumented {
    let parse = semantics::parse(db, file);
    let (root, fields) = (parse.root(), semantics::define_fields(db, file));
    let erased = jvouch_syntax::erase(&root, |node| fields.iter().any(|it| node.text_range().contains((*it).into())));
    if !parse.errors.is_empty() {
        return Instrumented { text: parse.has_inline_specs.then_some(erased), ..Instrumented::default() };
    }
    let shared = Shared { untracked, names: Cell::new(0), lost: RefCell::default() };
    let edits = Edits::without_specs(parse, file.text(db), &erased);
    let (lines, skipped, unguarded) = Default::default();
    let mut weaver =
        Weaver { db, file, root, shared: &shared, doubt, edits, support: String::new(), lines, skipped, unguarded };
    let classes = semantics::classes_in(db, file);
    let top_level = |id: ClassId| Viewpoint { db, class: id }.top_level(id);
    for &top in classes.iter().filter(|it| top_level(**it) == **it) {
        weaver.top_level_class(top, classes.iter().copied().filter(|it| top_level(*it) == top));
    }
    let text = if weaver.edits.inserted_since(0).is_empty() {
        parse.has_inline_specs.then_some(erased)
    } else {
        Some(weaver.edits.finish())
    };
    let skipped = weaver.skipped.into_iter().sorted().dedup_by(|one, other| one.0 == other.0).collect();
    Instrumented { text, skipped, unguarded: weaver.unguarded, lost: shared.lost.take() }
}

impl<'a> Weaver<'a> {
    fn top_level_class(&mut self, top: ClassId, nest: impl Iterator<Item = ClassId>) {
        let (Some(declared), Some(node)) = (semantics::class(self.db, top), self.class_node(top)) else { return };
        self.support = format!("{}$Checks", declared.name);
        let before = self.edits.count();
        nest.for_each(|class| self.class(class));
        let code = self.edits.inserted_since(before);
        if !code.is_empty() {
            self.add_members(&node, &support::declaration(&self.support, &code, declared.is_interface()));
            self.silence_lint(&node);
        }
    }

    fn silence_lint(&mut self, class: &SyntaxNode) {
        let is_suppression = |it: &SyntaxNode| {
            ast::Annotation::of(it)
                .and_then(|it| it.path())
                .is_some_and(|name| name.dotted().ends_with("SuppressWarnings"))
        };
        let annotations =
            class.child(SyntaxKind::Modifiers).map(|it| it.children_of(SyntaxKind::Annotation).collect_vec());
        let written = annotations.into_iter().flatten().find(is_suppression);
        let tokens = written.iter().flat_map(SyntaxNode::descendants_with_tokens).filter_map(|it| it.into_token());
        let kept: String =
            tokens.filter(|it| it.kind() == SyntaxKind::StringLiteral).map(|it| format!(", {it}")).collect();
        if class.kind() != SyntaxKind::SourceFile {
            let range = written.map_or(TextRange::empty(class.text_range().start()), |it| it.text_range());
            self.edits.replace(range, format!("@java.lang.SuppressWarnings({{{SILENCED}{kept}}}) "));
        }
    }

    /// The declaration of a class, if it is one of the Java program.
    fn class_node(&self, id: ClassId) -> Option<SyntaxNode> {
        let has_body = |node: &SyntaxNode| node.has(SyntaxKind::ClassBody) || node.kind() == SyntaxKind::SourceFile;
        let name = self.range(semantics::class_name_span(self.db, id)?)?;
        let node = self.root.covering_element(name).ancestors().find(has_body)?;
        (!node.ancestors().any(|it| it.has_spec_modifier("model"))).then_some(node)
    }

    fn add_members(&mut self, class: &SyntaxNode, members: &str) {
        if members.is_empty() {
            return;
        }
        // An enum's constants need a semicolon after them, and a file may end in a comment.
        match class.child(SyntaxKind::ClassBody) {
            Some(body) => self.edits.insert(body.text_range().end() - TextSize::new(1), format!("; {members}")),
            None => self.edits.insert(class.text_range().end(), format!("\n{members}")),
        };
    }

    /// Where a span lies, if it is in the text of this file.
    fn range(&self, span: Span) -> Option<TextRange> {
        let (file, range) = semantics::locate(self.db, span);
        (file == self.file && !semantics::is_generated(self.db, span)).then_some(range)
    }

    /// The innermost node of some kind that holds the span.
    fn node(&self, span: Span, is_wanted: impl Fn(SyntaxKind) -> bool) -> Option<SyntaxNode> {
        self.root.covering_element(self.range(span)?).ancestors().find(|it| is_wanted(it.kind()))
    }

    fn translator(&self, class: ClassId, method: Option<MethodId>) -> Translator<'a> {
        let arith = jvouch_contracts::arithmetic(self.db, class, method).spec;
        Translator::new(Viewpoint { db: self.db, class }, self.support.clone(), self.shared, arith)
    }

    fn skip(&mut self, span: Span, reason: impl Into<String>) {
        self.skipped.push((span, reason.into()));
    }
}
