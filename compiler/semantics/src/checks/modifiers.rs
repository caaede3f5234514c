//! Which modifiers a declaration may have.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::Checker;
use crate::declared::{MODIFIERS, written_flags};
use crate::model::*;
use crate::names::Scope;

const SPEC_ONLY: Flags = Flags::GHOST.union(Flags::MODEL);

/// No declaration has a modifier of the first set with one of the second.
const EXCLUSIVE: [(Flags, Flags); 5] = [
    (Flags::PUBLIC, Flags::PRIVATE.union(Flags::PROTECTED)),
    (Flags::PRIVATE, Flags::PROTECTED),
    (Flags::FINAL, Flags::ABSTRACT.union(Flags::VOLATILE).union(Flags::SEALED).union(Flags::NON_SEALED)),
    (Flags::SEALED, Flags::NON_SEALED),
    (Flags::DEFAULT, Flags::STATIC.union(Flags::PRIVATE).union(Flags::ABSTRACT)),
];

const EXCLUSIVE_ON_METHODS: [(Flags, Flags); 3] = [
    (Flags::ABSTRACT, Flags::PRIVATE.union(Flags::STATIC)),
    (Flags::ABSTRACT, Flags::NATIVE.union(Flags::SYNCHRONIZED)),
    (Flags::STRICTFP, Flags::ABSTRACT.union(Flags::NATIVE)),
];

fn spell(flags: Flags) -> String {
    let words = MODIFIERS.iter().filter(|entry| flags.contains(entry.1)).filter_map(|entry| entry.0.fixed_text());
    itertools::join(words, ", ")
}

impl Checker<'_, '_> {
    pub(super) fn class_modifiers(&mut self, scope: &Scope, node: &SyntaxNode, class: &Class) {
        let sealing = Flags::SEALED | Flags::NON_SEALED;
        let of_kind = match class.kind {
            ClassKind::Class => Flags::ABSTRACT | Flags::FINAL | sealing,
            ClassKind::Interface => Flags::ABSTRACT | sealing,
            ClassKind::Annotation => Flags::ABSTRACT,
            ClassKind::Record => Flags::FINAL,
            ClassKind::Enum => Flags::empty(),
        };
        let in_interface = class.outer.is_some_and(|outer| self.types.is_interface(outer));
        let allowed = match class.nesting {
            Nesting::TopLevel => of_kind | Flags::PUBLIC,
            Nesting::Member if in_interface => of_kind | Flags::PUBLIC | Flags::STATIC,
            Nesting::Member => of_kind | Flags::ACCESS | Flags::STATIC,
            Nesting::Local | Nesting::Anonymous => of_kind - sealing,
        };
        self.modifiers(scope, node, node, allowed | Flags::STRICTFP);
    }

    pub(super) fn method_modifiers(&mut self, scope: &Scope, node: &SyntaxNode, class: &Class) {
        let of_all = Flags::ABSTRACT | Flags::STATIC | Flags::STRICTFP;
        let of_classes = of_all | Flags::ACCESS | Flags::FINAL | Flags::SYNCHRONIZED;
        let allowed = match (node.kind(), class.kind) {
            (SyntaxKind::ConstructorDecl, ClassKind::Enum) => Flags::PRIVATE,
            (SyntaxKind::ConstructorDecl, _) => Flags::ACCESS,
            (_, ClassKind::Annotation) => Flags::PUBLIC | Flags::ABSTRACT,
            (_, ClassKind::Interface) => of_all | Flags::PUBLIC | Flags::PRIVATE | Flags::DEFAULT,
            (_, ClassKind::Record) => of_classes,
            _ => of_classes | Flags::NATIVE,
        };
        self.modifiers(scope, node, node, allowed);
    }

    pub(super) fn field_modifiers(&mut self, scope: &Scope, node: &SyntaxNode, class: &Class) {
        let of_all = Flags::PUBLIC | Flags::STATIC | Flags::FINAL;
        let is_constant = class.is_interface() && !written_flags(node).intersects(SPEC_ONLY);
        let allowed = if is_constant { of_all } else { of_all | Flags::ACCESS | Flags::VOLATILE | Flags::TRANSIENT };
        self.modifiers(scope, node, &node.child(SyntaxKind::Declarator).unwrap_or(node.clone()), allowed);
    }

    pub(super) fn local_modifiers(&mut self, scope: &Scope, node: &SyntaxNode) {
        self.modifiers(scope, node, node, Flags::FINAL);
    }

    /// Reports at the name of `named`.
    pub(super) fn modifiers(&mut self, scope: &Scope, node: &SyntaxNode, named: &SyntaxNode, allowed: Flags) {
        let written = written_flags(node) - SPEC_ONLY;
        if !allowed.contains(written) {
            return self.error_at_name(scope, named, format!("modifier {} not allowed here", spell(written - allowed)));
        }
        let on_methods = EXCLUSIVE_ON_METHODS.iter().filter(|_| node.kind() == SyntaxKind::MethodDecl);
        if let Some(pair) =
            EXCLUSIVE.iter().chain(on_methods).find(|it| written.intersects(it.0) && written.intersects(it.1))
        {
            let (first, second) = (spell(written & pair.0), spell(written & pair.1));
            self.error_at_name(scope, named, format!("illegal combination of modifiers: {first} and {second}"));
        }
    }
}
