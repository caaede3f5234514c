//! The JVM's operand stack and local variables at one point of the code.

use jvouch_classfile::BaseType;

use super::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Value(Operand),
    /// What the `new` at this offset pushed. Core makes the object where its constructor is called.
    Unconstructed(ClassId, u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub stack: Vec<Entry>,
    pub locals: BTreeMap<u16, Entry>,
}

impl Entry {
    pub fn value(&self) -> Option<&Operand> {
        if let Entry::Value(operand) = self { Some(operand) } else { None }
    }

    pub fn into_value(self) -> Option<Operand> {
        if let Entry::Value(operand) = self { Some(operand) } else { None }
    }

    pub fn has_kind(&self, kind: Kind) -> bool {
        self.value().and_then(|it| kind_of(&it.expr.ty)) == kind
    }

    pub fn words(&self) -> u8 {
        1 + u8::from(self.has_kind(Some(BaseType::Long)) || self.has_kind(Some(BaseType::Double)))
    }
}

impl Frame {
    /// A `long` or `double` takes two locals, and a store into either ends it.
    pub fn store(&mut self, index: u16, entry: Entry) {
        let end = |index: u16, entry: &Entry| u32::from(index) + u32::from(entry.words());
        self.locals.retain(|other, old| end(*other, old) <= index.into() || end(index, &entry) <= (*other).into());
        self.locals.insert(index, entry);
    }

    /// The entries that make up the top words of the stack, lowest first.
    pub fn pop_words(&mut self, mut words: u8) -> Option<Vec<Entry>> {
        let mut popped = Vec::new();
        while words > 0 {
            popped.insert(0, self.stack.pop()?);
            words = words.checked_sub(popped[0].words())?;
        }
        Some(popped)
    }

    pub fn replace(&mut self, old: &Entry, new: &Entry) {
        let all = self.stack.iter_mut().chain(self.locals.values_mut());
        all.filter(|it| *it == old).for_each(|it| it.clone_from(new));
    }
}
