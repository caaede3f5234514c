//! Typed views of nodes. `java.ungram` gives the shape of each.
//!
//! A typed node is its [`SyntaxNode`] and nothing more, and dereferences to it. Since broken code has a tree too, every
//! part of a node may be missing.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::{SyntaxKind, SyntaxNode};

/// A struct for the nodes of some kinds.
macro_rules! node {
    ($name:ident: $($kind:ident)|+) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name(SyntaxNode);

        impl AstNode for $name {
            fn can_cast(kind: Kind) -> bool {
                matches!(kind, $(Kind::$kind)|+)
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                Self::can_cast(node.kind()).then_some(Self(node))
            }
        }

        impl std::ops::Deref for $name {
            type Target = SyntaxNode;

            fn deref(&self) -> &SyntaxNode {
                &self.0
            }
        }
    };
}

/// An enum of typed nodes.
macro_rules! choice {
    ($name:ident { $($variant:ident($node:ident): $($kind:ident)|+,)+ }) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant($node),)+
        }

        impl AstNode for $name {
            fn can_cast(kind: Kind) -> bool {
                matches!(kind, $($(Kind::$kind)|+)|+)
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                match node.kind() {
                    $($(Kind::$kind)|+ => $node::cast(node).map(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::ops::Deref for $name {
            type Target = SyntaxNode;

            fn deref(&self) -> &SyntaxNode {
                match self {
                    $(Self::$variant(node) => node,)+
                }
            }
        }
    };
}

mod extensions;
#[rustfmt::skip]
mod generated;

pub use generated::*;

pub trait AstNode: Deref<Target = SyntaxNode> + Sized {
    fn can_cast(kind: SyntaxKind) -> bool;
    fn cast(node: SyntaxNode) -> Option<Self>;

    /// [`AstNode::cast`] of a borrowed node.
    fn of(node: &SyntaxNode) -> Option<Self> {
        Self::can_cast(node.kind()).then(|| Self::cast(node.clone()))?
    }

    fn syntax(&self) -> &SyntaxNode {
        self
    }
}

/// The children of a node that have one type.
#[derive(Clone)]
pub struct Children<N> {
    next: Option<SyntaxNode>,
    node: PhantomData<N>,
}

impl<N: AstNode> Iterator for Children<N> {
    type Item = N;

    fn next(&mut self) -> Option<N> {
        let node = self.next.take()?;
        self.next = node.next_sibling_by_kind(&N::can_cast);
        N::cast(node)
    }
}

mod support {
    use super::{AstNode, Children, PhantomData};
    use crate::{SyntaxKind, SyntaxNode, SyntaxToken};

    pub fn child<N: AstNode>(parent: &SyntaxNode) -> Option<N> {
        N::cast(parent.first_child_by_kind(&N::can_cast)?)
    }

    pub fn child_of_kind<N: AstNode>(parent: &SyntaxNode, kind: SyntaxKind) -> Option<N> {
        N::cast(parent.first_child_by_kind(&|it| it == kind)?)
    }

    pub fn children<N: AstNode>(parent: &SyntaxNode, skipped: usize) -> Children<N> {
        let first = parent.first_child_by_kind(&N::can_cast);
        let next = (0..skipped).fold(first, |node, _| node?.next_sibling_by_kind(&N::can_cast));
        Children { next, node: PhantomData }
    }

    pub fn token(parent: &SyntaxNode, kinds: &[SyntaxKind]) -> Option<SyntaxToken> {
        parent.first_child_or_token_by_kind(&|it| kinds.contains(&it))?.into_token()
    }
}
