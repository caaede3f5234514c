//! The *watched* objects, which the search follows, grouped into regions by the path that leads to them from a root.

use std::collections::BTreeSet;

use jvouch_contracts::HeapField;
use jvouch_semantics::model::{FieldId, Span, Type};

use crate::graph::Slot;

/// An index into [`Regions::all`].
pub(crate) type RegionId = usize;

/// Where the path to a watched object starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// A slot of the object that has the invariant, its *holder*, or a static slot.
    Slot(Slot),
    /// The holder itself, as an instance of a library class.
    Holder,
    /// No path is known, as for the variable of a quantifier.
    Anywhere,
}

/// The objects that are reached from one root by paths with the same last step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub root: Root,
    /// The last field on the path, if there is one after the root.
    pub field: Option<FieldId>,
    /// Whether the objects are the contents, such as the elements, of the object in that field or root.
    pub is_content: bool,
    pub ty: Type,
    pub reads: BTreeSet<HeapField>,
    pub edges: Vec<(Slot, RegionId)>,
    /// The first clause that leads here.
    pub clause: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Regions {
    pub all: Vec<Region>,
}

impl Region {
    pub fn at(root: Root, ty: Type, clause: Span) -> Region {
        Region { root, field: None, is_content: false, ty, reads: BTreeSet::new(), edges: Vec::new(), clause }
    }

    pub fn is_root(&self) -> bool {
        self.field.is_none() && !self.is_content
    }
}

impl Regions {
    /// A single region in which all library state counts as read.
    pub fn single(root: Root, ty: Type) -> Regions {
        Regions { all: vec![Region { reads: [HeapField::Hidden].into(), ..Region::at(root, ty, Span::NOWHERE) }] }
    }

    pub fn intern(&mut self, region: Region) -> RegionId {
        let key = |it: &Region| (it.root, it.field, it.is_content, it.ty.clone());
        self.all.iter().position(|it| key(it) == key(&region)).unwrap_or_else(|| {
            self.all.push(region);
            self.all.len() - 1
        })
    }

    pub fn link(&mut self, parent: RegionId, slot: Slot, child: RegionId) {
        if !self.all[parent].edges.contains(&(slot, child)) {
            self.all[parent].edges.push((slot, child));
        }
    }

    /// Adds edges to the contents of contents, since `Slot::Content` covers any depth. Then removes the edges that lead
    /// to nothing that is read.
    pub fn finish(&mut self) {
        for id in 0..self.all.len() {
            for inner in self.reachable(id, |slot| slot == Slot::Content).into_iter().skip(1) {
                self.link(id, Slot::Content, inner);
            }
        }
        let matters: Vec<bool> = (0..self.all.len()).map(|it| self.matters(it)).collect();
        self.all.iter_mut().for_each(|region| region.edges.retain(|(_, child)| matters[*child]));
    }

    /// Whether something is read in the region or below it.
    pub fn matters(&self, id: RegionId) -> bool {
        self.reachable(id, |_| true).into_iter().any(|it| !self.all[it].reads.is_empty())
    }

    /// The regions that are reachable from `start` through the selected slots, with `start` first.
    pub fn reachable(&self, start: RegionId, follows: impl Fn(Slot) -> bool) -> Vec<RegionId> {
        let (mut found, mut next) = (vec![start], 0);
        while let Some(&id) = found.get(next) {
            for &(slot, child) in &self.all[id].edges {
                found.extend((follows(slot) && !found.contains(&child)).then_some(child));
            }
            next += 1;
        }
        found
    }

    pub fn roots(&self) -> impl Iterator<Item = (Root, RegionId)> {
        self.all.iter().enumerate().filter(|(id, it)| it.is_root() && self.matters(*id)).map(|(id, it)| (it.root, id))
    }
}
