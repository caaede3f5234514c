//! Annotations on types, with the targets and paths of JVMS 4.7.20.

use jvouch_semantics::Scope;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::annotations::{Use, parameter_nodes};
use super::*;
use crate::plan::TypeAnnotation;

const CLASS_PARAMETER: u8 = 0x00;
const METHOD_PARAMETER: u8 = 0x01;
const SUPERTYPE: u8 = 0x10;
/// What to add to the target of a type parameter for that of its bounds.
const BOUND: u8 = 0x11;
pub(super) const FIELD: u8 = 0x13;
pub(super) const RESULT: u8 = 0x14;
const RECEIVER: u8 = 0x15;
pub(super) const PARAMETER: u8 = 0x16;
const THROWS: u8 = 0x17;
const LOCAL: u8 = 0x40;
const RESOURCE: u8 = 0x41;
const CAUGHT: u8 = 0x42;
const INSTANCEOF: u8 = 0x43;
const NEW: u8 = 0x44;
const CONSTRUCTOR_REFERENCE: u8 = 0x45;
const METHOD_REFERENCE: u8 = 0x46;
const CAST: u8 = 0x47;
const CONSTRUCTOR_ARGUMENT: u8 = 0x48;
const METHOD_ARGUMENT: u8 = 0x49;
/// What to add to the target of a reference for that of its type arguments.
const REFERENCE_ARGUMENT: u8 = 5;

const INTO_ARRAY: [u8; 2] = [0, 0];
pub(super) const INTO_INNER: [u8; 2] = [1, 0];
const INTO_BOUND: [u8; 2] = [2, 0];
const INTO_ARGUMENT: u8 = 3;

/// Those of a member's code, by the span of the expression, caught type or variable's name that they belong to.
#[derive(Default)]
pub(super) struct InCode(FxHashMap<Span, Vec<TypeAnnotation>>);

impl InCode {
    pub fn has(&self, span: Span) -> bool {
        self.0.contains_key(&span)
    }

    pub fn take(&mut self, span: Span) -> Vec<TypeAnnotation> {
        if self.0.is_empty() { Vec::new() } else { self.0.remove(&span).unwrap_or_default() }
    }
}

pub(super) fn annotated(expr: Expr, annotations: Vec<TypeAnnotation>, names_end: bool) -> Expr {
    let ty = expr.ty;
    if annotations.is_empty() { expr } else { Kind::Annotated(Box::new(expr), annotations, names_end).of(ty) }
}

pub(super) struct Found<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    scope: &'l Scope,
    pub all: Vec<TypeAnnotation>,
}

impl<'l, 'a> Found<'l, 'a> {
    pub fn new(lowerer: &'l Lowerer<'a>, scope: &'l Scope) -> Self {
        Found { lowerer, scope, all: Vec::new() }
    }

    fn has_some(&self, node: &SyntaxNode) -> bool {
        self.lowerer.source.text(self.scope.span(node.text_range())).contains('@')
    }

    fn add(&mut self, node: Option<&SyntaxNode>, mut uses: Vec<Use>, target: &[u8], path: &[u8]) {
        uses.extend(node.into_iter().flat_map(|it| self.lowerer.uses(self.scope, semantics::own_annotations(it))));
        let placed = |annotation| TypeAnnotation { target: target.to_vec(), path: path.to_vec(), annotation };
        self.all.extend(self.lowerer.retained(self.scope, &uses).into_iter().map(placed));
    }

    /// `leading` stand among the modifiers. `named` has the variable's name and the brackets after it.
    pub fn declared_type(&mut self, declaration: &SyntaxNode, named: &SyntaxNode, leading: Vec<Use>, target: &[u8]) {
        match declaration.ty() {
            Some(ty) if ty.has(SyntaxKind::VoidKw) || ty.kind() == SyntaxKind::VarType => {}
            Some(ty) => {
                let ellipsis = declaration.has(SyntaxKind::Ellipsis).then(|| declaration.clone());
                self.array(&ty, named.children_of(SyntaxKind::Dim).collect(), ellipsis, leading, target, &[]);
            }
            // A constructor or an enum constant has the type of its class.
            None if !leading.is_empty() => self.add(None, leading, target, &self.inner_path(self.scope.class)),
            None => {}
        }
    }

    fn ty(&mut self, node: &SyntaxNode, target: &[u8], path: &[u8]) {
        self.array(node, Vec::new(), None, Vec::new(), target, path);
    }

    /// The type `node`, inside the `levels` of arrays and around the `innermost` one.
    fn array(
        &mut self,
        node: &SyntaxNode,
        mut levels: Vec<SyntaxNode>,
        innermost: Option<SyntaxNode>,
        leading: Vec<Use>,
        target: &[u8],
        path: &[u8],
    ) {
        if leading.is_empty() && ![node].into_iter().chain(&levels).chain(&innermost).any(|it| self.has_some(it)) {
            return;
        }
        let (mut element, outer, mut path) = (node.clone(), levels.len(), path.to_vec());
        while let Some(array) = ast::ArrayType::of(&element)
            && let Some(inner) = array.element()
        {
            levels.splice(outer..outer, array.child(SyntaxKind::Dim));
            element = inner.syntax().clone();
        }
        for level in levels.iter().chain(&innermost) {
            self.add(Some(level), Vec::new(), target, &path);
            path.extend(INTO_ARRAY);
        }
        if element.kind() == SyntaxKind::ClassType {
            return self.class_type(&element, leading, target, &path);
        }
        self.add(Some(&element), leading, target, &path);
        element.ty().iter().for_each(|bound| self.ty(bound, target, &[&path[..], &INTO_BOUND].concat()));
    }

    fn class_type(&mut self, node: &SyntaxNode, mut leading: Vec<Use>, target: &[u8], path: &[u8]) {
        let parts: Vec<_> = std::iter::successors(Some(node.clone()), |it| it.child(SyntaxKind::ClassType)).collect();
        let mut class = self.class_named(&parts);
        for (index, part) in parts.iter().enumerate() {
            let path = [path, &self.inner_path(class)].concat();
            let declared = class.map(|it| self.lowerer.types.class(it));
            let is_first = index + 1 == parts.len() || !declared.is_some_and(|it| it.has_outer_instance);
            self.add(Some(part), if is_first { std::mem::take(&mut leading) } else { Vec::new() }, target, &path);
            for (argument, position) in part.child(SyntaxKind::TypeArgs).iter().flat_map(|it| it.types()).zip(0..) {
                self.ty(&argument, target, &[&path[..], &[INTO_ARGUMENT, position]].concat());
            }
            // What qualifies a static class is no type.
            let Some(outer) = declared.filter(|it| it.has_outer_instance).and_then(|it| it.outer) else { break };
            class = Some(outer);
        }
    }

    /// `parts` are those of a qualified name, from the last to the first.
    fn class_named(&self, parts: &[SyntaxNode]) -> Option<ClassId> {
        let path: Vec<_> = parts.iter().rev().filter_map(|it| Some(Name::from(&it.name()?))).collect();
        semantics::class_named(self.lowerer.db, self.scope, &path)
    }

    fn inner_path(&self, class: Option<ClassId>) -> Vec<u8> {
        let outer = |id: &ClassId| Some(self.lowerer.types.class(*id)).filter(|it| it.has_outer_instance)?.outer;
        INTO_INNER.repeat(std::iter::successors(class, outer).count().saturating_sub(1))
    }

    fn each(&mut self, list: Option<SyntaxNode>, target: impl Fn(u8) -> Vec<u8>) {
        list.iter().flat_map(|it| it.types()).zip(0..).for_each(|(ty, index)| self.ty(&ty, &target(index), &[]));
    }

    fn type_parameters(&mut self, declaration: &SyntaxNode, kind: u8) {
        let list = declaration.child(SyntaxKind::TypeParams).filter(|it| self.has_some(it));
        for (parameter, index) in list.iter().flat_map(|it| it.children()).zip(0..) {
            self.add(Some(&parameter), Vec::new(), &[kind, index], &[]);
            let first: Vec<_> = std::iter::successors(parameter.ty(), |it| it.child(SyntaxKind::ClassType)).collect();
            let skipped = u8::from(
                !first.is_empty() && self.class_named(&first).is_some_and(|it| self.lowerer.types.is_interface(it)),
            );
            self.each(Some(parameter), |bound| vec![kind + BOUND, index, bound + skipped]);
        }
    }

    pub fn class_header(&mut self, node: &SyntaxNode) {
        self.type_parameters(node, CLASS_PARAMETER);
        let is_class = node.kind() != SyntaxKind::InterfaceDecl;
        self.each(node.child(SyntaxKind::Extends), |index| {
            if is_class { vec![SUPERTYPE, 0xff, 0xff] } else { vec![SUPERTYPE, 0, index] }
        });
        self.each(node.child(SyntaxKind::Implements), |index| vec![SUPERTYPE, 0, index]);
    }

    /// The supertype in the `new` of an anonymous class.
    pub fn anonymous_supertype(&mut self, new: &SyntaxNode, is_interface: bool) {
        let target = if is_interface { [SUPERTYPE, 0, 0] } else { [SUPERTYPE, 0xff, 0xff] };
        new.ty().iter().for_each(|ty| self.ty(ty, &target, &[]));
    }

    /// All but the result and the parameters.
    pub fn method_header(&mut self, node: &SyntaxNode) {
        self.type_parameters(node, METHOD_PARAMETER);
        self.each(node.child(SyntaxKind::Throws), |index| vec![THROWS, 0, index]);
        if let Some(receiver) = node.child(SyntaxKind::Params).and_then(|it| it.child(SyntaxKind::ReceiverParam)) {
            self.variable(&receiver, &receiver, &[RECEIVER]);
        }
    }

    fn leading(&self, declaration: &SyntaxNode) -> Vec<Use> {
        self.lowerer.applying(&self.lowerer.uses(self.scope, semantics::annotation_nodes(declaration)), "TYPE_USE")
    }

    fn variable(&mut self, declaration: &SyntaxNode, named: &SyntaxNode, target: &[u8]) {
        if declaration.ty().is_some() {
            self.declared_type(declaration, named, self.leading(declaration), target);
        }
    }

    /// Adds those that stand directly in a node of code.
    fn of_code(&mut self, node: &SyntaxNode, found: &mut InCode) {
        use SyntaxKind::*;
        let mut file_under = |this: &mut Self, range| {
            if !this.all.is_empty() {
                found.0.entry(this.scope.span(range)).or_default().append(&mut this.all);
            }
        };
        let name_of = |named: &SyntaxNode| named.name_token().map_or(named.text_range(), |it| it.text_range());
        match (node.kind(), node.parent().map(|it| it.kind())) {
            (LocalDecl, parent) => node.children_of(Declarator).for_each(|named| {
                self.variable(node, &named, &[if parent == Some(Resources) { RESOURCE } else { LOCAL }]);
                file_under(self, name_of(&named));
            }),
            (Param, Some(ForEachStmt)) | (TypePattern, _) => {
                self.variable(node, node, &[LOCAL]);
                file_under(self, name_of(node));
            }
            (Param, Some(CatchClause)) => node.types().enumerate().for_each(|(index, ty)| {
                self.array(
                    &ty,
                    Vec::new(),
                    None,
                    if index == 0 { self.leading(node) } else { Vec::new() },
                    &[CAUGHT],
                    &[],
                );
                file_under(self, ty.text_range());
            }),
            (LambdaExpr, _) => {
                parameter_nodes(node).iter().zip(0..).for_each(|(it, index)| self.variable(it, it, &[PARAMETER, index]))
            }
            (CastExpr, _) => self.each(Some(node.clone()), |index| vec![CAST, index]),
            (InstanceofExpr, _) => self.each(Some(node.clone()), |_| vec![INSTANCEOF]),
            (NewExpr, _) => {
                self.each(Some(node.clone()), |_| vec![NEW]);
                self.each(node.child(TypeArgs), |index| vec![CONSTRUCTOR_ARGUMENT, index]);
            }
            (NewArrayExpr, _) if let Some(element) = node.ty() => {
                self.array(
                    &element,
                    node.children_where(|it| matches!(it, DimExpr | Dim)).collect(),
                    None,
                    Vec::new(),
                    &[NEW],
                    &[],
                );
            }
            (ConstructorCall, _) => self.each(node.child(TypeArgs), |index| vec![CONSTRUCTOR_ARGUMENT, index]),
            (CallExpr, _) => self.each(node.child(TypeArgs), |index| vec![METHOD_ARGUMENT, index]),
            (MethodRef, _) => {
                let kind = if node.has(NewKw) { CONSTRUCTOR_REFERENCE } else { METHOD_REFERENCE };
                self.each(Some(node.clone()), |_| vec![kind]);
                self.each(node.child(TypeArgs), |index| vec![kind + REFERENCE_ARGUMENT, index]);
            }
            _ => {}
        }
        file_under(self, node.text_range());
    }
}

impl Lowerer<'_> {
    pub(super) fn annotations_in_code(&self, owner: Owner, code: &typed::MemberCode) -> InCode {
        let mut found = InCode::default();
        let start = code.block.statements.first().map(|first| first.span.start);
        if start.is_some_and(|start| self.source.text(Span { start, ..code.block.end }).contains('@'))
            && let Some(semantics::MemberSyntax { node: Some(node), scope, .. }) =
                semantics::member_syntax(self.db, owner)
        {
            self.search_code(&node, scope, &mut found);
        }
        found
    }

    fn search_code(&self, node: &SyntaxNode, mut scope: Scope, found: &mut InCode) {
        for child in node.children().filter(|it| !matches!(it.kind(), SyntaxKind::ClassBody | SyntaxKind::Modifiers)) {
            if let Some(name) = child.name().filter(|_| child.kind().is_type_decl()) {
                scope = scope
                    .with_local_class(Name::from(&name), semantics::declare_local_class(self.db, &scope, &child, None));
            } else if self.source.text(scope.span(child.text_range())).contains('@') {
                Found::new(self, &scope).of_code(&child, found);
                self.search_code(&child, scope.clone(), found);
            }
        }
    }
}
