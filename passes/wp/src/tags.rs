//! Proves terms distinct by the values that functions give for them: if `f(x) == 1` and `f(y) == 2`, then `x != y`.

use smallvec::SmallVec;

use crate::{Function, Id, Terms};

/// The value that these functions give for a term, applied one after the other.
#[derive(Clone, PartialEq)]
pub(crate) struct Tag {
    functions: SmallVec<[Function; 2]>,
    value: i128,
}

impl Terms {
    fn unary(&self, term: Id) -> Option<(Function, Id)> {
        let &[argument] = self.operands(term) else { return None };
        self.head(term).filter(|_| self.has_many_updates).map(|function| (function, argument))
    }

    /// Records that the term has this value on the current path.
    pub(crate) fn tag_with_value(&mut self, term: Id, value: i128) {
        if let Some((function, argument)) = self.unary(term) {
            self.facts.add_tag(argument, Tag { functions: smallvec::smallvec![function], value });
        }
    }

    /// Records that the two terms are equal on the current path.
    pub(crate) fn tag_like(&mut self, term: Id, equal: Id) {
        let Some((function, argument)) = self.unary(term) else { return };
        let inherited: Vec<Tag> = self.facts.tags(equal).iter().filter(|it| it.functions.len() == 1).cloned().collect();
        for mut tag in inherited {
            tag.functions.insert(0, function);
            self.facts.add_tag(argument, tag);
        }
    }

    pub(crate) fn have_other_tags(&self, one: Id, other: Id) -> bool {
        let clashes = |a: &Tag| self.facts.tags(other).iter().any(|b| a.functions == b.functions && a.value != b.value);
        self.has_many_updates && self.facts.tags(one).iter().any(clashes)
    }
}
