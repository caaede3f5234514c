//! What the JVM's verifier knows at a point in a method.

use jvouch_semantics::model::Primitive;
use smallvec::SmallVec;

use crate::jvm::Ty;

/// Gives the nearest type that two reference types both have.
pub type CommonType<'a> = &'a dyn Fn(Ty, Ty) -> Ty;

/// A verification type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Top,
    Int,
    Float,
    Long,
    Double,
    Null,
    UninitializedThis,
    /// With the offset of its `new`.
    Uninitialized(u32),
    Object(Ty),
}

impl Value {
    pub fn of(ty: Ty) -> Value {
        match ty.primitive() {
            Some(Primitive::Long) => Value::Long,
            Some(Primitive::Float) => Value::Float,
            Some(Primitive::Double) => Value::Double,
            Some(_) => Value::Int,
            None if ty == Ty::NULL => Value::Null,
            None => Value::Object(ty),
        }
    }

    pub fn width(self) -> u32 {
        if matches!(self, Value::Long | Value::Double) { 2 } else { 1 }
    }

    /// See [`Ty::family`].
    pub fn family(self) -> u8 {
        match self {
            Value::Int => 0,
            Value::Long => 1,
            Value::Float => 2,
            Value::Double => 3,
            _ => 4,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub stack: Vec<Value>,
    /// A bit for each slot that certainly holds a value.
    assigned: SmallVec<[u64; 2]>,
}

impl State {
    pub fn is_assigned(&self, slot: u32) -> bool {
        self.assigned.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    pub fn set_assigned(&mut self, slot: u32, is_assigned: bool) {
        let index = slot as usize / 64;
        if self.assigned.len() <= index {
            self.assigned.resize(index + 1, 0);
        }
        self.assigned[index] = self.assigned[index] & !(1 << (slot % 64)) | u64::from(is_assigned) << (slot % 64);
    }

    pub fn forget_from(&mut self, first: u32) {
        self.assigned.truncate(first as usize / 64 + 1);
        if let Some(word) = self.assigned.get_mut(first as usize / 64) {
            *word &= (1 << (first % 64)) - 1;
        }
    }

    /// Keeps what holds on both paths.
    pub fn join(&mut self, other: &State, common_type: CommonType) {
        self.assigned.truncate(other.assigned.len());
        self.assigned.iter_mut().zip(&other.assigned).for_each(|(own, theirs)| *own &= theirs);
        for (own, theirs) in self.stack.iter_mut().zip(&other.stack) {
            match (*own, *theirs) {
                (Value::Null, _) => *own = *theirs,
                (Value::Object(one), Value::Object(other)) if one != other => {
                    *own = Value::Object(common_type(other, one))
                }
                _ => {}
            }
        }
    }
}

#[derive(Debug)]
pub struct Frame {
    pub offset: u32,
    /// A `long` or `double` is one entry.
    pub locals: Vec<Value>,
    pub stack: Vec<Value>,
}
