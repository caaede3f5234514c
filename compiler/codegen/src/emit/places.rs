//! Reading and changing variables, fields and elements.

use jvouch_semantics::model::{Constant, Primitive};

use super::opcodes::*;
use super::{Emitter, Value};
use crate::code::{Expr, Kind, Var};
use crate::jvm::{Entry, Ty};

/// Like [`Ty::family`], for the instructions on arrays, which tell the small types apart.
pub(super) fn array_family(element: Ty) -> u8 {
    match element.primitive() {
        Some(Primitive::Boolean | Primitive::Byte) => 5,
        Some(Primitive::Char) => 6,
        Some(Primitive::Short) => 7,
        _ => element.family(),
    }
}

/// How many values name the place.
fn operand_count(place: &Expr) -> usize {
    match &place.kind {
        Kind::Element(..) => 2,
        Kind::Field(Some(_), _) => 1,
        _ => 0,
    }
}

impl<'a> Emitter<'a> {
    fn slot(&self, variable: Var) -> u32 {
        self.asm.slots.of(variable).expect("a variable is declared before its use")
    }

    pub(super) fn place_operands(&mut self, place: &'a Expr) {
        match &place.kind {
            Kind::Field(Some(object), _) => self.value(object),
            Kind::Element(array, index) => [array, index].into_iter().for_each(|it| self.value(it)),
            _ => {}
        }
    }

    pub(super) fn read(&mut self, place: &Expr) {
        let (count, result) = (operand_count(place), Some(Value::of(place.ty)));
        match &place.kind {
            Kind::Local(variable) => self.asm.load(self.slot(*variable)),
            Kind::Field(object, field) => {
                let opcode = if object.is_some() { GETFIELD } else { GETSTATIC };
                self.asm.emit_indexed(opcode, self.pool.add(Entry::Field(*field)), count, result);
            }
            _ => self.asm.emit(&[IALOAD + array_family(place.ty)], count, result),
        }
    }

    fn write(&mut self, place: &Expr) {
        let count = operand_count(place) + 1;
        match &place.kind {
            Kind::Local(variable) => self.asm.store(self.slot(*variable)),
            Kind::Field(object, field) => {
                let opcode = if object.is_some() { PUTFIELD } else { PUTSTATIC };
                self.asm.emit_indexed(opcode, self.pool.add(Entry::Field(*field)), count, None);
            }
            _ => self.asm.emit(&[IASTORE + array_family(place.ty)], count, None),
        }
    }

    /// An assignment of any kind. With `is_used` it leaves its value.
    pub(super) fn change(&mut self, expr: &'a Expr, is_used: bool) {
        let place = match &expr.kind {
            _ if !self.asm.is_reachable() => return,
            Kind::Assign(place, value) => {
                self.place_operands(place);
                self.value(value);
                place
            }
            Kind::Update(place, value) => {
                self.asm.settle();
                self.updates.push((place, self.asm.state.stack.len()));
                self.value(value);
                self.updates.pop();
                place
            }
            Kind::Increment { place, by, is_postfix } => {
                return self.increment(place, *by, is_used.then_some(*is_postfix));
            }
            _ => return,
        };
        self.asm.duplicate(is_used.into(), operand_count(place));
        self.write(place);
    }

    /// Reads the place of the innermost update, and leaves its operands under all that the update has pushed.
    pub(super) fn current(&mut self) {
        let Some(&(place, height)) = self.updates.last() else { return };
        let pushed = self.asm.state.stack.len().saturating_sub(height);
        self.place_operands(place);
        self.asm.duplicate(operand_count(place), pushed);
        self.read(place);
    }

    /// `wants_old` is None if no value is wanted.
    fn increment(&mut self, place: &'a Expr, by: i32, wants_old: Option<bool>) {
        let (count, ty) = (operand_count(place), place.ty);
        if let (Kind::Local(variable), 0) = (&place.kind, ty.family()) {
            if wants_old == Some(true) {
                self.read(place);
            }
            match i16::try_from(by) {
                Ok(by) if ty == Ty::INT => self.asm.increment(self.slot(*variable), by),
                _ => {
                    self.read(place);
                    self.add(ty, by);
                    self.write(place);
                }
            }
            if wants_old == Some(false) {
                self.read(place);
            }
            return;
        }
        self.place_operands(place);
        self.asm.duplicate(count, 0);
        self.read(place);
        self.asm.duplicate((wants_old == Some(true)).into(), count);
        self.add(ty, by);
        self.asm.duplicate((wants_old == Some(false)).into(), count);
        self.write(place);
    }

    fn add(&mut self, ty: Ty, by: i32) {
        let amount = match ty.primitive() {
            Some(Primitive::Float) => Constant::Float(1f32.to_bits()),
            Some(Primitive::Double) => Constant::Double(1f64.to_bits()),
            _ => Constant::Integer(by.wrapping_abs().into()),
        };
        self.constant(&amount, ty);
        self.asm.emit(&[if by < 0 { ISUB } else { IADD } + ty.family()], 2, Some(Value::of(ty)));
        if ty.family() == 0 {
            self.convert(Ty::INT, ty);
        }
    }
}
