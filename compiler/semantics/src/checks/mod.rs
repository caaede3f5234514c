//! Java's rules for declarations.
#![allow(unused)]

use jvouch_syntax::SyntaxNode;

use crate::db::{Db, File};
use crate::model::{ClassId, Diagnostic};
use crate::names::Scope;

/// Every error of a source file or sidecar that needs no proof.
pub fn file_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    return Vec::new();
}
/// The errors in the declarations of a class and of its member classes. Typing a body adds those of its local classes.
pub fn class_diagnostics(db: &dyn Db, class: ClassId) -> Vec<Diagnostic> {
    return Vec::new();
}
/// Checks the modifiers and annotations of a LocalDecl, Param or TypePattern.
pub fn check_variable_modifiers(db: &dyn Db, scope: &Scope, node: &SyntaxNode, errors: &mut Vec<Diagnostic>) {}
pub(crate) fn check_type_annotations(db: &dyn Db, scope: &Scope, node: &SyntaxNode, errors: &mut Vec<Diagnostic>) {}
pub(crate) fn check_type_arguments(
    db: &dyn Db,
    scope: &Scope,
    ty: &crate::model::ClassType,
    nodes: &[SyntaxNode],
    errors: &mut Vec<Diagnostic>,
) {
}
