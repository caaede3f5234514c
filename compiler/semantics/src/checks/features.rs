//! Syntax that is newer than the release being compiled for.

use jvouch_syntax::{NodeExt, SyntaxKind::*, SyntaxNode};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::db::{LATEST_RELEASE, options, source_level};
use crate::names::Scope;

struct Feature {
    name: &'static str,
    /// The release that made it final.
    release: u32,
    /// The first release that has it under `--enable-preview`.
    preview: u32,
}

impl Checker<'_, '_> {
    pub(super) fn features(&mut self, scope: &Scope, root: &SyntaxNode) {
        let level = source_level(self.db);
        if level >= LATEST_RELEASE {
            return;
        }
        let with_preview = options(self.db).enable_preview;
        let mut reported = FxHashSet::default();
        for node in root.descendants() {
            let Some(Feature { name, release, preview }) = feature_of(&node) else { continue };
            let is_java = || !node.ancestors().any(|it| is_spec(&it));
            if level < if with_preview { preview } else { release } && is_java() && reported.insert(name) {
                self.error_at_name(
                    scope,
                    &node,
                    format!("{name} are not supported in release {level}; they need {release}"),
                );
            }
        }
    }
}

fn is_spec(node: &SyntaxNode) -> bool {
    node.has(SpecWord) || node.has_spec_modifier("ghost") || node.has_spec_modifier("model")
}

/// A constant does not count.
fn is_static_in_inner_class(node: &SyntaxNode) -> bool {
    let is_static = match node.kind() {
        EnumDecl | InterfaceDecl | AnnotationDecl => true,
        ClassDecl | MethodDecl | Initializer => node.has_modifier(StaticKw),
        FieldDecl if node.has_modifier(StaticKw) => {
            let is_constant = |it: SyntaxNode| it.expr().is_some_and(|value| value.may_be_constant());
            let has_constants =
                |ty: SyntaxNode| ty.kind() == PrimitiveType || ty.name().is_some_and(|it| it == "String");
            !(node.has_modifier(FinalKw)
                && node.ty().is_some_and(has_constants)
                && node.children_of(Declarator).all(is_constant))
        }
        _ => false,
    };
    let is_inner = |class: SyntaxNode| match class.kind() {
        ClassDecl if class.has_modifier(StaticKw) => false,
        ClassDecl => {
            let around = class.ancestors().nth(2).map(|it| it.kind());
            class.parent().is_some_and(|it| it.kind() != SourceFile)
                && !matches!(around, Some(InterfaceDecl | AnnotationDecl))
        }
        kind => !kind.is_type_decl(),
    };
    is_static && node.parent().filter(|it| it.kind() == ClassBody).and_then(|it| it.parent()).is_some_and(is_inner)
}

fn feature_of(node: &SyntaxNode) -> Option<Feature> {
    let parent = || node.parent().map(|parent| parent.kind());
    let owner = || node.parent().filter(|body| body.kind() == ClassBody)?.parent().map(|owner| owner.kind());
    let (name, release, preview) = match node.kind() {
        _ if is_static_in_inner_class(node) => ("static members of inner classes", 16, 16),
        ModuleDecl => ("modules", 9, 9),
        MethodDecl if owner() == Some(InterfaceDecl) && node.has_modifier(PrivateKw) => {
            ("private interface methods", 9, 9)
        }
        Resources if node.expr().is_some() => ("variables in try-with-resources", 9, 9),
        NewExpr if node.has(ClassBody) && node.ty()?.child(TypeArgs)?.ty().is_none() => ("anonymous diamonds", 9, 9),
        VarType if node.ancestors().nth(2)?.kind() == Params => ("'var' lambda parameters", 11, 11),
        VarType => ("'var' declarations", 10, 10),
        SwitchExpr => ("switch expressions", 14, 12),
        SwitchCase if node.has(Arrow) => ("switch rules", 14, 12),
        CaseLabels if node.has(Comma) => ("multiple case labels", 14, 12),
        Literal if node.has(TextBlock) => ("text blocks", 15, 13),
        RecordDecl => ("records", 16, 14),
        EnumDecl | InterfaceDecl if parent() == Some(Block) => ("local enums and interfaces", 16, 15),
        TypePattern if parent() == Some(InstanceofExpr) => ("patterns in instanceof", 16, 14),
        Modifiers if node.has(SealedKw) || node.has(NonSealedKw) => ("sealed classes", 17, 15),
        TypePattern if parent() == Some(CaseLabels) => ("patterns in switch", 21, 17),
        Literal if node.has(NullKw) && parent() == Some(CaseLabels) => ("null cases", 21, 17),
        RecordPattern => ("record patterns", 21, 19),
        Declarator | Param | TypePattern if node.name().is_some_and(|it| it == "_") => ("unnamed variables", 22, 21),
        Literal if node.first_token().is_some_and(|it| it.text().replace("\\\\", "").contains("\\s")) => {
            ("\\s escapes", 15, 13)
        }
        AnyPattern => ("unnamed patterns", 22, 21),
        ImportDecl if node.has(ModuleKw) => ("module imports", 25, 23),
        MethodDecl | FieldDecl if parent() == Some(SourceFile) => ("compact source files", 25, 21),
        ConstructorCall
            if node.parent()?.prev_sibling().is_some_and(|it| !matches!(it.kind(), SpecStmt) && !is_spec(&it)) =>
        {
            ("statements before this(...) or super(...)", 25, 22)
        }
        _ => return None,
    };
    Some(Feature { name, release, preview })
}
