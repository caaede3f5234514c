//! Tells terms apart by what functions give for them: where `f(x) == 1` and `f(y) == 2`, `x` is not `y`.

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

    /// The current path gives the term this value.
    pub(crate) fn tag_with_value(&mut self, term: Id, value: i128) {
        if let Some((function, argument)) = self.unary(term) {
            self.facts.add_tag(argument, Tag { functions: smallvec::smallvec![function], value });
        }
    }

    /// The current path makes the two terms equal.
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
