//! Builds the green tree bottom up, sharing equal tokens and one-token nodes.

use rowan::{GreenNode, GreenToken, Language, NodeOrToken};
use rustc_hash::FxHashMap;

use crate::unicode::Decoded;
use crate::{Java, SyntaxKind};

/// Where a node starts. One marker may finish several nodes, each around the one before.
#[derive(Clone, Copy)]
pub(super) struct Marker(usize);

pub(super) struct Builder<'a> {
    written: &'a str,
    decoded: Option<&'a Decoded>,
    trivia: std::slice::Iter<'a, (SyntaxKind, u32)>,
    /// How much of the decoded text is in the tree.
    offset: u32,
    children: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// The position in `children` and the height of each node there.
    heights: Vec<(usize, usize)>,
    fixed_tokens: Vec<Option<GreenToken>>,
    tokens: FxHashMap<(SyntaxKind, &'a str), GreenToken>,
    leaves: FxHashMap<(SyntaxKind, *const u8), GreenNode>,
}

impl<'a> Builder<'a> {
    pub fn new(written: &'a str, decoded: Option<&'a Decoded>, trivia: &'a [(SyntaxKind, u32)]) -> Self {
        let capacity = (trivia.len() / 8).min(2048);
        Self {
            written,
            decoded,
            trivia: trivia.iter(),
            offset: 0,
            children: Vec::new(),
            heights: Vec::new(),
            fixed_tokens: vec![None; SyntaxKind::SourceFile as usize],
            tokens: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
            leaves: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
        }
    }

    pub fn written_offset(&self, offset: u32) -> u32 {
        self.decoded.map_or(offset, |decoded| decoded.written_offset(offset))
    }

    /// The written text between two offsets of the decoded text.
    pub fn written(&self, start: u32, end: u32) -> &'a str {
        &self.written[self.written_offset(start) as usize..self.written_offset(end) as usize]
    }

    pub fn trivia_until(&mut self, offset: u32) {
        while self.offset < offset {
            let Some(&(kind, end)) = self.trivia.next() else { return };
            self.token(kind, end);
        }
    }

    pub fn token(&mut self, kind: SyntaxKind, end: u32) {
        let text = self.written(self.offset, end);
        self.offset = end;
        let make = || GreenToken::new(Java::kind_to_raw(kind), text);
        let is_fixed = text == " " || kind.fixed_text().is_some_and(|fixed| fixed.len() == text.len());
        let token = match kind {
            SyntaxKind::LineComment | SyntaxKind::BlockComment | SyntaxKind::DocComment => make(),
            _ if is_fixed => self.fixed_tokens[kind as usize].get_or_insert_with(make).clone(),
            _ => self.tokens.entry((kind, text)).or_insert_with(make).clone(),
        };
        self.children.push(token.into());
    }

    pub fn marker(&self) -> Marker {
        Marker(self.children.len())
    }

    /// Wraps everything since `marker` in a node, and returns the node's height.
    pub fn finish(&mut self, Marker(first): Marker, kind: SyntaxKind) -> usize {
        let mut height = 1;
        while let Some((_, below)) = self.heights.pop_if(|(position, _)| *position >= first) {
            height = height.max(below + 1);
        }
        self.heights.push((first, height));
        let only_token = match &self.children[first..] {
            [NodeOrToken::Token(token)] => Some(token.text().as_ptr()),
            _ => None,
        };
        let children = self.children.drain(first..);
        let make = || GreenNode::new(Java::kind_to_raw(kind), children);
        let node = match only_token {
            Some(token) => self.leaves.entry((kind, token)).or_insert_with(make).clone(),
            None => make(),
        };
        self.children.push(node.into());
        height
    }

    pub fn into_root(self) -> GreenNode {
        GreenNode::new(Java::kind_to_raw(SyntaxKind::SourceFile), self.children)
    }
}
