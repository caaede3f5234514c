//! Java's rules for declarations. Each error stands on the line where javac puts it.

mod annotation_interfaces;
mod annotations;
mod classes;
mod features;
mod files;
mod generics;
mod inheritance;
mod members;
mod modifiers;
mod modules;
mod records;

use jvouch_syntax::{NodeExt, Parse, SyntaxError, SyntaxKind, SyntaxNode};

pub use annotations::type_element_value;
pub(crate) use annotations::{check_dimension_annotations, check_type_annotations};
pub(crate) use generics::check_type_arguments;

use crate::db::{Db, File, FileRole};
use crate::declared::{class, classes_in, has_specs, header, named_classes_in, owners, parse};
use crate::model::*;
use crate::names::{Scope, name_span_of};
use crate::types::Types;

/// Every error of a source file or sidecar that needs no proof.
///
/// A file whose Java does not parse gets only its syntax errors, since the rest would follow from them.
pub fn file_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut errors = declaration_diagnostics(db, file).to_vec();
    let syntax_errors = &parse(db, file).errors;
    if syntax_errors.iter().any(|error| !error.in_spec) {
        return errors;
    }
    for &class in named_classes_in(db, file) {
        let is_here = |owner| crate::name_span(db, owner).is_some_and(|span| span.anchor.file() == file);
        let has_sidecar = crate::class_declarations(db, class).len() > 1 || file.role(db).is_sidecar();
        if !file.role(db).is_sidecar() {
            errors.extend(crate::flow::class_diagnostics(db, class));
        }
        for member in owners(db, class).iter().filter(|member| !has_sidecar || is_here(member.owner)) {
            errors.extend_from_slice(crate::body_diagnostics(db, member.owner));
        }
    }
    for &class in classes_with_specs(db, file) {
        errors.extend(crate::specs::diagnostics(db, class).into_iter().filter(|it| it.span.anchor.file() == file));
    }
    let is_in_doubt = |error: &Diagnostic| {
        let (file, range) = crate::locate(db, error.span);
        error.code == Code::Java && crate::processors::is_in_unmodelled_class(db, file, range)
    };
    errors.retain(|error| !is_in_doubt(error));
    if !crate::options(db).read_specs {
        // An inline clause may name what an unread comment declares. To be erased, it need only parse.
        let is_of_syntax = |error: &Diagnostic| syntax_errors.iter().any(|it| file.span(it.range) == error.span);
        errors.retain(|error| error.code == Code::Java || is_of_syntax(error));
    }
    errors.sort_by_cached_key(|error| crate::locate(db, error.span).1.start());
    errors.dedup();
    errors
}

fn classes_with_specs(db: &dyn Db, file: File) -> &[ClassId] {
    match file.role(db) {
        FileRole::Source | FileRole::SourcePath(_) if has_specs(db, file) => classes_in(db, file),
        FileRole::Source | FileRole::SourcePath(_) => &[],
        _ => named_classes_in(db, file),
    }
}

/// The errors of a file's syntax, and of its declarations outside all code.
#[salsa::tracked(returns(deref))]
pub fn declaration_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    check_declarations(db, file)
}

/// Like [`declaration_diagnostics`], but never cached.
pub fn check_declarations(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let syntax_errors = &parse(db, file).errors;
    let is_sidecar = file.role(db).is_sidecar();
    let mut errors: Vec<_> = (independent_errors(parse(db, file)).into_iter())
        .map(|error| {
            let code = if error.in_spec || is_sidecar { Code::Spec } else { Code::Java };
            Diagnostic::new(code, file.span(error.range), &error.message)
        })
        .collect();
    if syntax_errors.iter().all(|error| error.in_spec) {
        let mut checker = Checker::new(db, &mut errors);
        if is_sidecar { checker.in_spec(true, |checker| checker.sidecar(file)) } else { checker.source_file(file) }
    }
    errors
}

/// After an unclosed comment, or a brace too few or too many, the parser misreads the rest, so one error says it all.
fn independent_errors(parse: &Parse) -> Vec<&SyntaxError> {
    let last_comment = parse.root().last_token().filter(|token| token.kind().is_trivia());
    let is_unclosed =
        |error: &&SyntaxError| last_comment.as_ref().is_some_and(|it| it.text_range().start() == error.range.start());
    if let Some(unclosed) =
        parse.errors.iter().find(|error| !error.in_spec && !error.range.is_empty() && is_unclosed(error))
    {
        return vec![unclosed];
    }
    let first = parse.errors.iter().position(|error| !error.in_spec);
    let count = |kind| parse.root().descendants_with_tokens().filter(|element| element.kind() == kind).count();
    let last = first.filter(|_| count(SyntaxKind::LBrace) != count(SyntaxKind::RBrace));
    parse.errors.iter().take(last.map_or(usize::MAX, |last| last + 1)).collect()
}

/// The errors in the declarations of a class and of its member classes.
pub fn class_diagnostics(db: &dyn Db, id: ClassId) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    if let Some(class) = class(db, id) {
        Checker::new(db, &mut errors).class(class);
    }
    errors
}

/// Checks the modifiers and annotations of a LocalDecl, Param or TypePattern.
pub fn check_variable_modifiers(db: &dyn Db, scope: &Scope, node: &SyntaxNode, errors: &mut Vec<Diagnostic>) {
    if node.has(SyntaxKind::Modifiers) {
        let mut checker = Checker::new(db, errors);
        let is_lambda_parameter = node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::Params);
        let is_catch_parameter = node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::CatchClause);
        let place = if is_lambda_parameter || is_catch_parameter { "PARAMETER" } else { "LOCAL_VARIABLE" };
        checker.local_modifiers(scope, node);
        checker.declaration_annotations(scope, node, &[place]);
    }
}

struct Checker<'a, 'db> {
    db: &'db dyn Db,
    types: Types<'db>,
    errors: &'a mut Vec<Diagnostic>,
}

impl<'a, 'db> Checker<'a, 'db> {
    fn new(db: &'db dyn Db, errors: &'a mut Vec<Diagnostic>) -> Self {
        Checker { db, types: Types::new(db), errors }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Diagnostic::new(Code::Java, span, message));
    }

    fn error_at(&mut self, scope: &Scope, node: &SyntaxNode, message: impl Into<String>) {
        self.error(scope.span(node.text_range()), message);
    }

    fn error_at_name(&mut self, scope: &Scope, node: &SyntaxNode, message: impl Into<String>) {
        self.error(name_span_of(scope, node), message);
    }

    fn resolve(&mut self, scope: &Scope, node: &SyntaxNode) -> Type {
        crate::resolve_type(self.db, scope, node, self.errors)
    }

    /// Runs checks whose errors, if `is_spec`, are in text that javac never sees.
    fn in_spec(&mut self, is_spec: bool, check: impl FnOnce(&mut Self)) {
        let known = self.errors.len();
        check(self);
        for error in self.errors[known..].iter_mut().filter(|error| is_spec && error.code == Code::Java) {
            error.code = Code::Spec;
        }
    }

    fn name(&self, class: ClassId) -> String {
        self.types.display_class(class)
    }

    /// A method with its class, as in `size() in List`.
    fn describe(&self, method: &Method) -> String {
        format!("{} in {}", self.types.display_method(method), self.name(method.id.class))
    }

    fn module_of(&self, class: ClassId) -> Option<Name> {
        header(self.db, class)?.module
    }
}
