//! Maps. A read is pushed through writes and joins, so the solver needs no theory of arrays.

use crate::{Id, Meaning, Op, Sort, Terms};

impl Terms {
    pub fn select(&mut self, map: Id, key: Id) -> Id {
        if let Some(&(entry, path)) = self.reads.get(&(map, key))
            && self.is_on(path)
        {
            return self.settle(entry);
        }
        let operands = self.children(map);
        let entry = match *self.op(map) {
            Op::ConstantMap => return operands[0],
            Op::Store => {
                let is_written = self.equal(key, operands[1]);
                if is_written == Id::TRUE {
                    return self.settle(operands[2]);
                }
                let earlier = self.select(operands[0], key);
                self.choose(is_written, operands[2], earlier)
            }
            Op::IfThenElse => match self.truth(operands[0]) {
                Some(holds) => self.select(operands[if holds { 1 } else { 2 }], key),
                None => {
                    let (then, otherwise) = (self.select(operands[1], key), self.select(operands[2], key));
                    self.choose(operands[0], then, otherwise)
                }
            },
            _ => return self.read(map, key),
        };
        self.reads.insert((map, key), (entry, self.path()));
        self.settle(entry)
    }

    fn read(&mut self, map: Id, key: Id) -> Id {
        let sort = self.entry_sort(self.sort(map)).expect("only maps are read");
        let Some(function) = self.head(map) else { return self.intern(Op::Select, &[map, key], sort) };
        let mut arguments = self.children(map);
        arguments.push(key);
        let entry = self.function(Meaning::Entry(function));
        self.apply(entry, &arguments, sort)
    }

    pub fn store(&mut self, mut map: Id, key: Id, value: Id) -> Id {
        if matches!(self.op(map), Op::Store) && self.operands(map)[1] == key {
            map = self.operands(map)[0];
        }
        self.intern(Op::Store, &[map, key, value], self.sort(map))
    }

    /// Whether `name == update` gives a name to an update of a map, in a procedure that has many such equations.
    pub(crate) fn is_update(&self, name: Id, update: Id) -> bool {
        self.has_many_updates
            && self.head(name).is_some()
            && self.operands(name).is_empty()
            && *self.op(update) == Op::Store
    }

    /// Equality on any sort, which for maps means that all entries are equal. `level` is a level that is free for a new
    /// bound variable.
    pub fn equal_maps(&mut self, one: Id, other: Id, level: u8) -> Id {
        let same_name = self.equal(one, other);
        if same_name == Id::TRUE || self.entry_sort(self.sort(one)).is_none() {
            return same_name;
        }
        let key = self.bound(level, Sort::INT);
        let (left, right) = (self.select(one, key), self.select(other, key));
        let agree = self.equal_maps(left, right, level + 1);
        // Trigger only on reads of the new map. They see through the equation, so reads of the old map need no
        // instance.
        let named = [(one, other, left), (other, one, right)].into_iter().find(|it| self.is_update(it.0, it.1));
        let trigger = named.map(|it| self.trigger(&[it.2]));
        let all_agree = self.for_all(&[key], trigger.as_slice(), agree);
        let (both, one_of) = (self.and(&[same_name, all_agree]), self.or(&[same_name, all_agree]));
        self.either(both, one_of)
    }
}
