//! Instructions, jumps, lines and frames.
//!
//! Code that cannot be reached is dropped. A jump to the current offset waits for the next instruction: if that is a
//! `goto`, the jump goes straight to its target, and a `goto` to the very next instruction is taken back.

use super::opcodes::*;
use super::slots::Slots;
use super::state::{CommonType, Frame, State, Value};
use crate::code::{Line, NO_LINE};

/// A jump whose target is not known yet.
pub struct Jump {
    at: u32,
    pub state: State,
}

pub type Jumps = Vec<Jump>;

#[derive(Default)]
pub struct Assembler<'a> {
    common_type: Option<CommonType<'a>>,
    pub bytes: Vec<u8>,
    pub state: State,
    pub slots: Slots,
    pub max_stack: u32,
    pub frames: Vec<Frame>,
    pub lines: Vec<(u32, Line)>,
    /// The line of the next instruction, if that starts one.
    pub line: Line,
    pub has_lines: bool,
    /// Every jump takes a `goto_w`.
    pub is_wide: bool,
    pub has_overflowed: bool,
    /// The last instruction does not go on to the next.
    is_cut: bool,
    /// The jumps to the current offset.
    arriving: Jumps,
    /// Something has recorded the current offset, so the last instruction has to stay.
    is_pinned: bool,
    needs_frame: bool,
}

impl<'a> Assembler<'a> {
    pub fn new(has_lines: bool, is_wide: bool, common_type: CommonType<'a>) -> Self {
        Assembler { has_lines, is_wide, common_type: Some(common_type), ..Assembler::default() }
    }

    pub fn is_reachable(&self) -> bool {
        !self.is_cut || !self.arriving.is_empty()
    }

    pub fn cut(&mut self) {
        self.is_cut = true;
    }

    pub fn at_line(&mut self, line: Line) {
        if line != NO_LINE {
            self.line = line;
        }
    }

    fn offset(&self) -> u32 {
        self.bytes.len() as u32
    }

    /// The current offset, which from now on stays where it is.
    pub fn here(&mut self) -> u32 {
        self.settle();
        self.record_line();
        self.is_pinned = true;
        self.offset()
    }

    pub fn record_line(&mut self) {
        let (line, offset) = (std::mem::take(&mut self.line), self.offset());
        if line != NO_LINE && line <= 0xffff && self.has_lines && !self.is_cut {
            self.lines.pop_if(|last| last.0 == offset);
            if self.lines.last().is_none_or(|last| last.1 != line) {
                self.lines.push((offset, line));
            }
        }
    }

    /// Starts an instruction, and gives its offset if it can be reached.
    pub fn begin(&mut self) -> Option<u32> {
        self.settle();
        if self.is_cut {
            return None;
        }
        self.record_line();
        if std::mem::take(&mut self.needs_frame) {
            let offset = self.offset();
            self.frames.pop_if(|last| last.offset == offset);
            self.frames.push(Frame { offset, locals: self.slots.values(&self.state), stack: self.state.stack.clone() });
        }
        Some(self.offset())
    }

    /// An instruction that takes `taken` values from the stack and may leave one.
    pub fn emit(&mut self, bytes: &[u8], taken: usize, result: Option<Value>) {
        if self.begin().is_some() {
            self.bytes.extend_from_slice(bytes);
            self.state.stack.truncate(self.state.stack.len() - taken);
            self.state.stack.extend(result);
            self.measure_stack();
        }
    }

    pub fn emit_indexed(&mut self, opcode: u8, index: u16, taken: usize, result: Option<Value>) {
        self.emit(&[opcode, (index >> 8) as u8, index as u8], taken, result);
    }

    fn measure_stack(&mut self) {
        self.max_stack = self.max_stack.max(self.state.stack.iter().map(|it| it.width()).sum());
    }

    /// Copies the top `count` values, and puts the copies under the `depth` values that lie below them.
    pub fn duplicate(&mut self, count: usize, depth: usize) {
        if count > 0 && self.begin().is_some() {
            let stack = &mut self.state.stack;
            let (top, bottom) = (stack.len() - count, stack.len() - count - depth);
            let words = |values: &[Value]| values.iter().map(|it| it.width() as u8).sum::<u8>();
            self.bytes.push(DUP + words(&stack[bottom..top]) + 3 * (words(&stack[top..]) - 1));
            stack.extend_from_within(top..);
            stack[bottom..].rotate_right(count);
            self.measure_stack();
        }
    }

    pub fn jump(&mut self, opcode: u8) -> Jumps {
        let mut jumps = if opcode == GOTO { std::mem::take(&mut self.arriving) } else { Jumps::new() };
        if opcode == NEVER || !self.is_reachable() {
            return jumps;
        }
        match (self.is_wide, opcode) {
            (false, _) => self.emit(&[opcode, 0, 0], operands_of(opcode), None),
            (true, GOTO) => self.emit(&[GOTO_W, 0, 0, 0, 0], 0, None),
            (true, _) => {
                self.emit(&[opposite(opcode), 0, 8, GOTO_W, 0, 0, 0, 0], operands_of(opcode), None);
                self.needs_frame = true;
            }
        }
        jumps.push(Jump { at: self.offset() - if self.is_wide { 5 } else { 3 }, state: self.state.clone() });
        (self.is_pinned, self.is_cut) = (self.is_wide, opcode == GOTO);
        jumps
    }

    /// Makes the jumps go to the next instruction.
    pub fn land(&mut self, mut jumps: Jumps) {
        self.arriving.append(&mut jumps);
    }

    /// Makes the jumps go back to an offset that [`Assembler::enter`] gave.
    pub fn land_at(&mut self, jumps: Jumps, mut target: u32) {
        if let Some(&[GOTO, high, low]) = self.bytes.get(target as usize..target as usize + 3) {
            target = target.wrapping_add_signed(i16::from_be_bytes([high, low]).into());
        }
        for jump in jumps {
            self.patch(jump.at, target);
            self.is_pinned = true;
        }
    }

    fn patch(&mut self, at: u32, target: u32) {
        let (distance, operand) = (target.wrapping_sub(at) as i32, at as usize + 1);
        match i16::try_from(distance) {
            _ if self.is_wide => self.bytes[operand..operand + 4].copy_from_slice(&distance.to_be_bytes()),
            Ok(short) => self.bytes[operand..operand + 2].copy_from_slice(&short.to_be_bytes()),
            Err(_) => self.has_overflowed = true,
        }
    }

    /// Fixes the target of the jumps that wait for the next instruction.
    pub fn settle(&mut self) {
        if self.arriving.is_empty() {
            return;
        }
        let mut jumps = std::mem::take(&mut self.arriving);
        jumps.sort_unstable_by_key(|jump| std::cmp::Reverse(jump.at));
        let last = jumps[0].at as usize;
        let is_needless = !self.is_pinned && self.bytes[last] == GOTO && last + 3 == self.bytes.len();
        if is_needless {
            self.bytes.truncate(last);
            if jumps.len() == 1 {
                self.is_cut = false;
                return;
            }
        }
        let mut joined = (!self.is_cut).then(|| self.state.clone());
        for jump in jumps {
            if (jump.at as usize) < self.bytes.len() {
                self.patch(jump.at, self.offset());
            }
            match &mut joined {
                Some(joined) => joined.join(&jump.state, self.common_type.unwrap_or(&|one, _| one)),
                None => joined = Some(jump.state),
            }
        }
        self.is_pinned = true;
        self.adopt(joined.unwrap_or_default());
    }

    fn adopt(&mut self, state: State) {
        (self.is_cut, self.needs_frame) = (false, true);
        if self.slots.follow(&self.state, &state, self.bytes.len() as u32) {
            self.record_line();
        }
        self.state = state;
        self.measure_stack();
    }

    /// Starts code that later jumps may go back to.
    pub fn enter(&mut self) -> u32 {
        let offset = self.here();
        (self.is_cut, self.needs_frame) = (false, true);
        offset
    }

    /// Starts a case of a switch, or with `caught` an exception's handler.
    pub fn enter_with(&mut self, state: &State, caught: Option<Value>) -> u32 {
        let (offset, mut state) = (self.here(), state.clone());
        if let Some(exception) = caught {
            state.stack = vec![exception];
        }
        self.adopt(state);
        offset
    }
}
