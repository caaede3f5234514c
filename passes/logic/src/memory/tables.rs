//! Long lists of constants, as in the initializer of a table or a string literal.

use jvouch_ir::{Sort, Statement, Term};

use super::Memory;

/// Up to this length each entry is a fact of its own, which simplification can use.
const LONGEST_LISTED: usize = 40;

/// The value at `index`, as a binary search in nested conditionals. `first` is the index of `values[0]`.
fn entry(values: &[Term], first: usize, index: &Term) -> Term {
    let (low, high) = values.split_at(values.len() / 2);
    if values.iter().all(|it| *it == values[0]) {
        return values[0].clone();
    }
    let middle = first + low.len();
    index.less(&Term::int(middle)).choose(&entry(low, first, index), &entry(high, middle, index))
}

impl Memory<'_> {
    /// Assumes that `read` gives the values, from index 0 on.
    pub(crate) fn assume_entries(&mut self, values: &[Term], mut read: impl FnMut(&mut Self, &Term) -> Term) {
        if values.len() <= LONGEST_LISTED || values.iter().any(|it| !matches!(it.node(), jvouch_ir::Node::Int(_))) {
            let facts = values.iter().enumerate().map(|(index, it)| read(self, &Term::int(index)).equals(it));
            let facts = Term::all(facts.collect::<Vec<_>>());
            return self.assume(facts);
        }
        let (bound, index) = self.bound(Sort::Int);
        let (element, is_inside) = (read(self, &index), index.within(&Term::int(0), &Term::int(values.len())));
        let fact = is_inside.implies(&element.equals(&entry(values, 0, &index)));
        self.emit(Statement::Background(Term::for_each(vec![bound], &element, fact)));
    }
}
