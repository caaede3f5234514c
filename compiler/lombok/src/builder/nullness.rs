//! Which values of a builder may not be null.
//!
//! This only decides what `build()` requires. Its body is checked against the real rule, so a mistake here loses a
//! proof and never gains one.

use itertools::Itertools;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{Dialect, NodeExt, SyntaxNode};

use crate::class::{Class, Generics};
use crate::variable::Variable;
use crate::{Expander, jml};

fn has_annotation(declaration: &SyntaxNode, names: &[&str]) -> Option<ast::Annotation> {
    let mut all = declaration.children().filter_map(ast::Modifiers::cast).flat_map(|it| it.annotations());
    all.find(|it| it.path().is_some_and(|it| names.contains(&it.dotted().rsplit('.').next().unwrap_or_default())))
}

impl Expander<'_> {
    pub(super) fn is_non_null(
        &self,
        class: &Class,
        method: Option<&ast::Callable>,
        variable: &Variable,
        generics: &Generics,
    ) -> bool {
        if !self.context.is_specified || variable.ty.primitive().is_some() {
            return false;
        }
        let scopes = method.map_or(class.body.syntax(), |it| it.syntax()).ancestors().collect_vec();
        let top_level =
            scopes.iter().rfind(|it| it.kind().is_type_decl()).map(|it| it.text_range()).unwrap_or_default();
        let has_jml = self
            .parse
            .spec_comments
            .iter()
            .any(|it| it.dialect == Dialect::Jml && top_level.intersect(it.range).is_some());
        let says =
            |scope: &SyntaxNode, word, names| scope.has_spec_modifier(word) || has_annotation(scope, names).is_some();
        let default_of = |scope| {
            let is_non_null = says(scope, "non_null_by_default", &["NullMarked", "NonNullByDefault"]);
            (is_non_null || says(scope, "nullable_by_default", &["NullUnmarked", "NullableByDefault"]))
                .then_some(is_non_null)
        };
        let marked = scopes.iter().find_map(default_of).or(self.context.is_null_marked.then_some(true));
        // Under JSpecify, a type variable is as nullable as its argument.
        let is_variable = variable.ty.dimensions == 0 && generics.names.contains(&variable.ty.element);
        let default =
            marked.map_or(has_jml && !self.context.is_nullable_by_default, |it| it && (has_jml || !is_variable));
        variable.stated_non_null.unwrap_or(default)
    }

    /// What says that a method's result may be null, for a `build()` that calls it.
    pub(super) fn result_nullness(&self, method: &ast::Callable) -> String {
        let is_nullable =
            method.has_spec_modifier("nullable") || has_annotation(method, &["Nullable", "CheckForNull"]).is_some();
        if is_nullable { self.nullable() } else { String::new() }
    }

    /// For a method's parameter or result. Where there are no specs, it must not give the method one.
    pub(super) fn nullable(&self) -> String {
        if self.context.is_specified { jml("nullable") } else { String::new() }
    }
}
