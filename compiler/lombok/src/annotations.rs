//! Lombok's annotations as they stand in a file.

use itertools::Itertools;
use jvouch_syntax::ast::{self, AnnotationValue, AstNode, Expr};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, literal};

use crate::Expander;
use crate::catalog::{self, Argument, Entry, Place};

#[derive(Clone)]
pub(crate) struct Annotation {
    /// Below the package `lombok`, such as `Builder.Default`.
    pub path: String,
    pub node: ast::Annotation,
}

/// Those of one declaration.
#[derive(Clone, Default)]
pub(crate) struct Annotations(pub Vec<Annotation>);

impl Annotations {
    pub fn get(&self, path: &str) -> Option<&Annotation> {
        debug_assert!(catalog::MODELLED.iter().any(|it| it.path == path), "{path} is not in the catalog");
        self.0.iter().find(|it| it.path == path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.get(path).is_some()
    }
}

impl Annotation {
    pub fn range(&self) -> TextRange {
        self.node.text_range()
    }

    /// As in "Lombok's `@Builder.Default`".
    pub fn title(&self) -> String {
        let name = self.path.split('.').skip_while(|it| it.starts_with(char::is_lowercase)).join(".");
        format!("Lombok's `@{name}`")
    }

    pub fn argument(&self, name: &str) -> Option<AnnotationValue> {
        self.node.args().find(|it| argument_name(it) == name)?.value()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        flag(self.argument(name)?.syntax())
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn number(&self, name: &str) -> Option<i32> {
        number(self.argument(name)?.syntax())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        text(self.argument(name)?.syntax())
    }

    /// None for the empty text too, which stands for the default.
    pub fn name(&self, name: &str) -> Option<String> {
        self.text(name).filter(|it| !it.is_empty())
    }

    pub fn texts(&self, name: &str) -> Option<Vec<String>> {
        texts(self.argument(name)?.syntax())
    }

    pub fn constant(&self, name: &str) -> Option<String> {
        constant(self.argument(name)?.syntax())
    }

    /// The modifier for an `AccessLevel`. None for `NONE`, which switches the member off.
    pub fn access(&self, name: &str, default: &'static str) -> Option<&'static str> {
        match self.constant(name).as_deref() {
            None => Some(default),
            Some("PUBLIC") => Some("public"),
            Some("PROTECTED") => Some("protected"),
            Some("PRIVATE") => Some("private"),
            Some("NONE") => None,
            Some(_) => Some(""),
        }
    }
}

fn argument_name(argument: &ast::AnnotationArg) -> String {
    argument.name().map_or("value".into(), |name| name.trim_end_matches('_').to_owned())
}

fn flag(value: &SyntaxNode) -> Option<bool> {
    ast::Literal::of(value)?.value_token()?.text().parse().ok()
}

fn number(value: &SyntaxNode) -> Option<i32> {
    match Expr::of(value)? {
        Expr::PrefixExpr(it) if it.operator() == Some(SyntaxKind::Minus) => {
            number(it.operand()?.syntax())?.checked_neg()
        }
        it => literal::int(it.token(SyntaxKind::IntLiteral)?.text()),
    }
}

fn text(value: &SyntaxNode) -> Option<String> {
    String::from_utf16(&literal::string(value.token(SyntaxKind::StringLiteral)?.text())?).ok()
}

fn texts(value: &SyntaxNode) -> Option<Vec<String>> {
    ast::ArrayInit::of(value).map_or_else(|| Some(vec![text(value)?]), |all| all.exprs().map(|it| text(&it)).collect())
}

fn constant(value: &SyntaxNode) -> Option<String> {
    Some(ast::Name::of(value)?.name()?.into_owned())
}

fn place(annotation: &ast::Annotation) -> Place {
    let owner = annotation.parent().and_then(ast::Modifiers::cast).and_then(|it| it.parent());
    let around = owner.as_ref().and_then(|it| it.ancestors().nth(2)).map(|it| it.kind());
    match (owner.map(|it| it.kind()), around) {
        (Some(SyntaxKind::ClassDecl), _) => Place::Class,
        (Some(SyntaxKind::EnumDecl), _) => Place::Enum,
        (Some(SyntaxKind::RecordDecl), _) => Place::Record,
        (Some(SyntaxKind::LocalDecl), _) => Place::Local,
        (Some(SyntaxKind::Param), Some(SyntaxKind::RecordDecl)) => Place::Component,
        (Some(SyntaxKind::Param), _) => Place::Parameter,
        // The members of a compact source file are in no class body.
        (_, None) => Place::Elsewhere,
        (Some(SyntaxKind::FieldDecl), Some(SyntaxKind::InterfaceDecl | SyntaxKind::AnnotationDecl)) => Place::Elsewhere,
        (Some(SyntaxKind::FieldDecl), _) => Place::Field,
        (Some(SyntaxKind::MethodDecl), _) => Place::Method,
        (Some(SyntaxKind::ConstructorDecl), _) => Place::Constructor,
        _ => Place::Elsewhere,
    }
}

impl Expander<'_> {
    /// None for an annotation that is not Lombok's.
    pub(crate) fn annotation(&self, node: &ast::Annotation) -> Option<Annotation> {
        let candidates = self.imports.candidates(&node.path()?.dotted());
        let is_known = |path| catalog::UNMODELLED.contains(&path) || catalog::MODELLED.iter().any(|it| it.path == path);
        let mut paths =
            candidates.iter().enumerate().filter_map(|(index, it)| Some((index, it.strip_prefix("lombok.")?)));
        let (_, path) = paths.find(|&(index, path)| index == 0 || is_known(path))?;
        Some(Annotation { path: path.to_owned(), node: node.clone() })
    }

    pub(crate) fn annotations(&self, modifiers: Option<ast::Modifiers>) -> Annotations {
        Annotations(modifiers.iter().flat_map(|it| it.annotations()).filter_map(|it| self.annotation(&it)).collect())
    }

    /// Gives up on each use that is not in the catalog, and says whether the file has any annotation of Lombok's.
    pub(crate) fn check_annotations(&mut self, root: &SyntaxNode) -> bool {
        let all: Vec<_> = root.descendants().filter_map(|it| self.annotation(&ast::Annotation::cast(it)?)).collect();
        for annotation in &all {
            let (node, title) = (&annotation.node, annotation.title());
            match catalog::MODELLED.iter().find(|it| it.path == annotation.path) {
                None => self.give_up(node, title).delegates = annotation.path.ends_with("Delegate"),
                Some(entry) if !entry.places.contains(&place(node)) => _ = self.give_up(node, title + " in this place"),
                Some(entry) => self.check_arguments(annotation, entry),
            }
        }
        !all.is_empty()
    }

    fn check_arguments(&mut self, annotation: &Annotation, entry: &Entry) {
        let kind_of =
            |it: &ast::AnnotationArg| Some(entry.arguments.iter().find(|known| known.0 == argument_name(it))?.1);
        for argument in annotation.node.args() {
            let is_modelled = kind_of(&argument).zip(argument.value()).is_some_and(|(kind, value)| match kind {
                Argument::Flag => flag(&value).is_some(),
                Argument::Number => number(&value).is_some(),
                Argument::Text => text(&value).is_some(),
                Argument::Texts => texts(&value).is_some(),
                Argument::Constant(known) => constant(&value).is_some_and(|it| known.contains(&it.as_str())),
                // Lombok acts on its own annotations there too.
                Argument::Annotations => copied(&value).all(|it| self.annotation(&it).is_none()),
                Argument::Any => true,
            });
            if !is_modelled {
                self.give_up(&argument, format!("`{}` in {}", self.java(&argument), annotation.title()));
            }
        }
        // `onMethod_ = @A` is no Java until Lombok has taken it out.
        let (dropped, kept): (Vec<_>, Vec<_>) =
            annotation.node.args().partition(|it| kind_of(it) == Some(Argument::Annotations));
        let list = annotation.node.args().map(|it| it.text_range()).reduce(TextRange::cover);
        if let Some(list) = list.filter(|_| !dropped.is_empty()) {
            self.edits.replace(list, kept.iter().map(|it| self.java(it)).join(", "), annotation.range());
        }
    }

    /// The annotations that `onMethod` or its like asks for.
    pub(crate) fn extra_annotations(&self, annotation: &Annotation, name: &str) -> String {
        annotation.argument(name).iter().flat_map(|it| copied(it)).map(|it| self.java(&it)).join(" ")
    }
}

/// `@A` and `@B` of `{@A, @B}` and of `@__({@A, @B})`.
fn copied(value: &SyntaxNode) -> impl Iterator<Item = ast::Annotation> + use<> {
    let is_wrapper =
        |it: &ast::Annotation| it.path().is_some_and(|it| it.dotted().chars().all(|it| "_xX".contains(it)));
    let inner = ast::Annotation::of(value).filter(is_wrapper).map(|it| it.args().next().and_then(|it| it.value()));
    let value = inner.map_or(Some(value.clone()), |it| Some(it?.syntax().clone()));
    let list = value.clone().and_then(ast::ArrayInit::cast);
    value.and_then(ast::Annotation::cast).into_iter().chain(list.into_iter().flat_map(|it| it.annotations()))
}
