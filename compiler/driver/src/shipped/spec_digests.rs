//! Digests of the specs of each member, from the sidecars that a class ships. Layout and comments do not count.

use std::collections::BTreeMap;

use jvouch_semantics::model::Name;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{ClauseKind, NodeExt, ParseOptions, SyntaxKind::*, SyntaxNode, SyntaxToken};

use super::member::{self, ALL_MEMBERS, Aspect, CLASS_CLAUSES, CONSTRUCTORS};
use super::resource::short;

/// The specs of a top-level class and of the classes in it, by class and member.
#[derive(Default)]
pub(crate) struct SpecDigests(BTreeMap<String, BTreeMap<Name, Specs>>);

#[derive(Default)]
struct Specs {
    /// The tokens that bind its users.
    precondition: String,
    contract: String,
    /// Whether it says anything of what its code does.
    promises: bool,
}

/// What the declarations of one sidecar have in common.
struct Sidecar {
    imports: Vec<SyntaxNode>,
    /// Whether its references are non-null unless they say otherwise.
    is_non_null: bool,
}

impl SpecDigests {
    pub fn of(top_level: &str, sidecars: &[String], nullable_by_default: bool) -> SpecDigests {
        let roots: Vec<_> =
            sidecars.iter().map(|text| jvouch_syntax::parse(text, ParseOptions::default()).root()).collect();
        let mut markers = roots.iter().flat_map(|root| root.descendants_with_tokens().filter_map(|it| it.into_token()));
        let is_non_null = !nullable_by_default && markers.any(|it| it.kind() == SpecMarker && it.text().contains('@'));
        let simple_name = top_level.rsplit('/').next();
        let mut digests = SpecDigests::default();
        for root in &roots {
            let sidecar = Sidecar { imports: root.children_of(ImportDecl).collect(), is_non_null };
            let is_compact = root.has(MethodDecl) || root.has(FieldDecl);
            let own = root.children().filter(|it| it.kind().is_type_decl() && it.name().as_deref() == simple_name);
            for class in own.chain(is_compact.then(|| root.clone())) {
                digests.add_class(top_level, &class, &sidecar);
            }
        }
        digests
    }

    fn add_class(&mut self, class: &str, declaration: &SyntaxNode, sidecar: &Sidecar) {
        // The modifiers of a class, such as `nullable_by_default`, hold for the classes in it too.
        let headers = declaration.ancestors().filter(|it| it.kind().is_type_decl()).flat_map(|it| it.children());
        for header in headers.filter(|it| matches!(it.kind(), Modifiers | Params)) {
            self.add(class, CLASS_CLAUSES.into(), &header, sidecar);
        }
        for node in declaration.child(ClassBody).unwrap_or_else(|| declaration.clone()).children() {
            let name = node.name().unwrap_or_default();
            let arity = node.child(Params).map(|parameters| parameters.children_of(Param).count());
            match node.kind() {
                kind if kind.is_type_decl() => self.add_class(&format!("{class}${name}"), &node, sidecar),
                MethodDecl => self.add(class, member::key(&name, arity), &node, sidecar),
                ConstructorDecl => self.add(class, CONSTRUCTORS.into(), &node, sidecar),
                FieldDecl => node.children_of(Declarator).for_each(|field| {
                    self.add(class, member::key(&field.name().unwrap_or_default(), None), &node, sidecar);
                }),
                _ => self.add(class, CLASS_CLAUSES.into(), &node, sidecar),
            }
        }
    }

    fn add(&mut self, class: &str, name: Name, node: &SyntaxNode, sidecar: &Sidecar) {
        let is_reference = |it: &SyntaxNode| matches!(it.kind(), ClassType | ArrayType | Dim) || it.has(Ellipsis);
        let has_references = |node: &SyntaxNode| node.descendants().any(|it| is_reference(&it));
        let has_specs = node.descendants().any(|it| is_spec(&it));
        if !(has_specs || (sidecar.is_non_null && has_references(node))) {
            return;
        }
        let specs = self.0.entry(class.to_owned()).or_default().entry(name).or_default();
        let is_of_method = matches!(node.kind(), MethodDecl | ConstructorDecl);
        specs.precondition += &sidecar.words(node, |it| is_of_method && is_promise(it));
        specs.contract += &sidecar.words(node, |_| false);
        let is_modifier =
            |it: &SyntaxNode| it.kind() == SpecModifier || (it.kind() == SpecCase && it.spec_word().is_some());
        specs.promises |= (!is_of_method && has_specs)
            || node.descendants().any(|it| is_promise(&it) || is_modifier(&it))
            || (node.kind() != ConstructorDecl && (node.has(Dim) || node.ty().is_some_and(|it| has_references(&it))));
    }

    /// The clauses of its class count for each member.
    fn specs<'a>(&'a self, class: &str, member: &'a str) -> impl Iterator<Item = (&'a Name, &'a Specs)> {
        let all = self.0.get(class).into_iter().flatten();
        all.filter(move |(name, _)| member == ALL_MEMBERS || **name == member || **name == CLASS_CLAUSES)
    }

    /// Empty if no spec applies to the member.
    pub fn digest(&self, class: &str, member: &str, aspect: Aspect) -> String {
        let mut digest = blake3::Hasher::new();
        for (_, specs) in self.specs(class, member) {
            digest
                .update(if aspect == Aspect::Precondition { &specs.precondition } else { &specs.contract }.as_bytes());
        }
        if digest.count() == 0 { String::new() } else { short(digest.finalize()) }
    }

    pub fn promises(&self, class: &str, member: &str) -> bool {
        self.specs(class, member).any(|(_, specs)| specs.promises)
    }
}

impl Sidecar {
    /// The tokens of a declaration outside the `skipped` nodes, and the imports that may give them their meaning.
    fn words(&self, node: &SyntaxNode, skipped: impl Fn(&SyntaxNode) -> bool) -> String {
        let own: Vec<_> = tokens(node).filter(|token| !token.parent_ancestors().any(|it| skipped(&it))).collect();
        let is_used = |import: &&SyntaxNode| {
            let last = tokens(import).filter(|token| token.kind() == Ident).last();
            import.has(Star)
                || import.has(ModuleKw)
                || own.iter().any(|it| Some(it.text()) == last.as_ref().map(|it| it.text()))
        };
        let all = self.imports.iter().filter(is_used).flat_map(tokens).chain(own.iter().cloned());
        all.fold(format!("{} ", self.is_non_null), |text, token| text + token.text() + " ")
    }
}

pub(crate) fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens().filter_map(|it| it.into_token()).filter(|token| !token.kind().is_trivia())
}

fn is_spec(node: &SyntaxNode) -> bool {
    match node.kind() {
        Contract | StateClause | StateDecl | SpecModifier | ClassClause | Represents | InClause | MapsClause => true,
        Annotation => {
            let name = ast::Annotation::of(node).and_then(|it| it.path()).map(|it| it.dotted()).unwrap_or_default();
            !["Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "FunctionalInterface"].contains(&&*name)
        }
        _ => false,
    }
}

/// A clause of a method that asks nothing of its callers.
fn is_promise(node: &SyntaxNode) -> bool {
    use ClauseKind::*;
    let kind = matches!(node.kind(), Clause | StateClause).then(|| ClauseKind::of(node.spec_word()?)).flatten();
    matches!(kind, Some(Ensures | Signals | SignalsOnly | Assignable | Accessible | MeasuredBy | Diverges))
}
