//! What javac warns of by default.

mod code;
mod deprecation;
mod unchecked;

use jvouch_semantics::model::{Class, ClassId, Span};
use jvouch_semantics::tree::{Body, Owner};
use jvouch_semantics::types::Types;
use jvouch_semantics::{self as semantics, Sightings, Spelling};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use crate::Refusal;
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lint {
    /// javac only notes which files have these.
    Deprecation,
    /// javac only notes which files have these.
    Unchecked,
    Removal,
    MissingDeprecatedAnnotation,
    Strictfp,
    Identity,
    /// It has no name, and cannot be suppressed.
    Other,
}

impl Lint {
    /// As `@SuppressWarnings` and `-Xlint` have it.
    pub fn name(self) -> Option<&'static str> {
        ["deprecation", "unchecked", "removal", "dep-ann", "strictfp", "identity"].get(self as usize).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    pub line: u32,
    pub lint: Lint,
    pub message: String,
}

struct Linter<'a> {
    source: &'a Source<'a>,
    types: Types<'a>,
    found: Vec<Warning>,
    /// Something that only javac can judge.
    refusal: Option<Refusal>,
}

pub fn find<'a>(
    source: &'a Source,
    bodies: impl Iterator<Item = &'a (Body, Spelling)>,
    sightings: &Sightings,
) -> Result<Vec<Warning>, Refusal> {
    let mut linter = Linter { source, types: Types::new(source.db), found: Vec::new(), refusal: None };
    sightings
        .classes
        .iter()
        .filter(|it| it.0.anchor.file() == source.file)
        .for_each(|&(span, class)| linter.class_use(class, span));
    let mut classes = semantics::named_classes_in(source.db, source.file).to_vec();
    for (body, spelling) in bodies {
        body.members.iter().for_each(|member| linter.member(member, spelling));
        spelling.constants.iter().for_each(|&(span, field)| linter.member_use(Owner::Field(field), span));
        classes.extend(&body.classes);
    }
    classes.into_iter().for_each(|class| linter.declarations(linter.types.class(class)));
    linter.found.sort();
    linter.found.dedup();
    linter.refusal.map_or(Ok(linter.found), Err)
}

impl Linter<'_> {
    fn declarations(&mut self, class: &Class) {
        self.deprecated_declarations(class);
        self.unchecked_declarations(class);
        let is_strict = |flags: semantics::model::Flags| flags.contains(semantics::model::Flags::STRICTFP);
        let methods =
            class.methods.iter().filter(|it| is_strict(it.flags)).filter_map(|it| self.name_of(Owner::Method(it.id)));
        let spans: Vec<_> = methods.chain(self.name_of_class(class.id).filter(|_| is_strict(class.flags))).collect();
        for span in spans.into_iter().filter(|_| semantics::source_level(self.source.db) >= 17) {
            self.warn(Lint::Strictfp, span, || "strictfp has no effect from Java 17 on".into());
        }
    }

    fn name_of(&self, member: Owner) -> Option<Span> {
        semantics::name_span(self.source.db, member)
    }

    fn name_of_class(&self, class: ClassId) -> Option<Span> {
        semantics::class_name_span(self.source.db, class)
    }

    /// The nodes around a place, from the innermost to the whole file.
    fn around(&self, span: Span) -> impl Iterator<Item = SyntaxNode> + use<> {
        let root = semantics::parse(self.source.db, self.source.file).root();
        let token = root.token_at_offset((self.source.origin(span.anchor) + span.start).into()).right_biased();
        token.into_iter().flat_map(|it| it.parent_ancestors())
    }

    /// Whether one more warning of this kind would tell the user nothing.
    fn is_settled(&self, lint: Lint) -> bool {
        lint <= Lint::Unchecked && self.found.iter().any(|it| it.lint == lint)
    }

    fn warn(&mut self, lint: Lint, span: Span, message: impl FnOnce() -> String) {
        let quoted = lint.name().map(|name| format!("\"{name}\""));
        let suppresses = |node: SyntaxNode| {
            let text = annotation_text(&node, "SuppressWarnings").unwrap_or_default();
            let is_deprecated = || annotation_text(&node, "Deprecated").is_some() || self.has_tag(&node);
            quoted.as_ref().is_some_and(|it| text.contains(it))
                || (lint == Lint::Identity && text.contains("\"synchronization\""))
                || (lint == Lint::Deprecation && (node.kind() == SyntaxKind::ImportDecl || is_deprecated()))
                || (lint == Lint::Removal && node.kind() == SyntaxKind::ImportDecl)
        };
        if !self.is_settled(lint) && !self.around(span).any(suppresses) {
            self.found.push(Warning { line: self.source.start(span), lint, message: message() });
        }
    }

    /// `node` is in the tree of the whole file.
    fn has_tag(&self, node: &SyntaxNode) -> bool {
        let is_declaration =
            node.kind().is_type_decl() || node.parent().is_some_and(|it| it.kind() == SyntaxKind::ClassBody);
        is_declaration && self.source.has_deprecated_tag(self.source.file.anchor(0), node)
    }

    fn refuse(&mut self, span: Span, what: &str) {
        self.refusal.get_or_insert_with(|| Refusal::unsupported(self.source.start(span), what));
    }
}

/// The text of a declaration's annotation that has this simple name.
fn annotation_text(declaration: &SyntaxNode, name: &str) -> Option<String> {
    let mut all =
        declaration.child(SyntaxKind::Modifiers).map(|_| semantics::annotation_nodes(declaration))?.into_iter();
    let found = all.find(|it| it.path().and_then(|path| path.last_token()).is_some_and(|last| last.text() == name))?;
    Some(found.text().to_string())
}
