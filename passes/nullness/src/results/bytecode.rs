//! Follows the references in a class file's method to its `areturn` instructions.

use jvouch_classfile::code::{Instruction, Invocation, Member, Relation};
use jvouch_classfile::{BaseType, Constant, MethodSignature, TypeSignature};
use jvouch_core::hierarchy::supertypes;
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{Db, MethodKey, method};

use crate::View;
use crate::declared::{class_file, promises, signature};
use crate::types::{Level, Nullness};

const MOST_CODE_BYTES: usize = 2_000;
/// How many calls deep a returned value is followed.
const DEEPEST: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shown {
    #[default]
    Object,
    Unknown,
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arguments {
    Unknown,
    /// One bit for each parameter that may be null. The others are not.
    Nullable(u32),
}

/// One word of the stack or of the locals.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Word {
    shown: Shown,
    /// One bit for each call whose result it may be.
    calls: u64,
    /// The local that is not null if this word is neither null nor zero.
    local: Option<u16>,
}

const UNKNOWN: Word = Word { shown: Shown::Unknown, calls: 0, local: None };

#[derive(Clone, Default, PartialEq, Eq)]
struct Frame {
    stack: Vec<Word>,
    locals: Vec<Word>,
}

pub(super) fn shown(db: &dyn Db, id: MethodId, arguments: Arguments, depth: u8) -> Shown {
    #[salsa::tracked(returns(copy))]
    fn shown_query(db: &dyn Db, key: MethodKey, arguments: Arguments, depth: u8) -> Shown {
        follow(db, key.id(db), arguments, depth).unwrap_or(Shown::Unknown)
    }
    if depth > DEEPEST { Shown::Unknown } else { shown_query(db, id.key(db), arguments, depth) }
}

fn follow(db: &dyn Db, id: MethodId, arguments: Arguments, depth: u8) -> Option<Shown> {
    let file = class_file(db, id.class)?;
    let compiled = file.written_methods().nth(id.index as usize)?;
    let (code, handlers) =
        file.code_with_handlers(file.methods.iter().position(|it| std::ptr::eq(it, compiled))?, MOST_CODE_BYTES)?;
    let code = code.instructions;
    let mut locals = Vec::from_iter((!method(db, id).is_static()).then_some(Word::default()));
    for (index, ty) in compiled.descriptor.parameters.iter().enumerate() {
        let shown = match arguments {
            Arguments::Unknown => Shown::Unknown,
            Arguments::Nullable(bits) if bits.checked_shr(index as u32).is_some_and(|it| it & 1 == 1) => Shown::Null,
            Arguments::Nullable(_) => Shown::Object,
        };
        locals.extend(std::iter::repeat_n(Word { shown, ..Word::default() }, width(ty)));
    }
    let returns_reference = |at: &usize| matches!(&code[*at].1, Instruction::Invoke(_, it) if !matches!(it.descriptor.result, None | Some(TypeSignature::Base(_))));
    let calls: Vec<usize> = (0..code.len()).filter(returns_reference).rev().take(u64::BITS as usize).collect();
    let mut frames: Vec<Option<Frame>> = vec![None; code.len()];
    *frames.first_mut()? = Some(Frame { stack: Vec::new(), locals });
    let (mut pending, mut result) = (vec![0], Word::default());
    while let Some(at) = pending.pop() {
        let ((offset, instruction), mut frame) = (&code[at], frames[at].clone()?);
        let thrown = handlers.iter().filter(|it| it.covered.contains(offset));
        let mut next: Vec<(u32, Frame)> =
            thrown.map(|it| (it.target, Frame { stack: vec![Word::default()], ..frame.clone() })).collect();
        if *instruction == Instruction::Return(None) {
            result = result.join(*frame.stack.last()?);
        }
        let called =
            calls.iter().position(|it| *it == at).map_or(UNKNOWN, |bit| Word { calls: 1 << bit, ..Word::default() });
        let is_copy = at > 0 && code[at - 1].1 == Instruction::Duplicate { words: 1, under: 0 };
        if frame.step(instruction, called, is_copy, &mut next)? {
            next.push((code.get(at + 1)?.0, frame));
        }
        for (target, frame) in next {
            let at = code.binary_search_by_key(&target, |it| it.0).ok()?;
            let joined = Some(frames[at].as_ref().map_or(Some(frame.clone()), |it| it.join(&frame))?);
            if joined != frames[at] {
                frames[at] = joined;
                pending.push(at);
            }
        }
    }
    let returned =
        calls.iter().enumerate().filter(|it| result.calls >> it.0 & 1 == 1).map(|(_, at)| match &code[*at].1 {
            Instruction::Invoke(invocation, member) => {
                of_callee(db, id.class, *invocation, member, arguments, depth).unwrap_or(Shown::Unknown)
            }
            _ => Shown::Unknown,
        });
    Some(returned.fold(result.shown, Shown::max))
}

fn of_callee(
    db: &dyn Db,
    caller: ClassId,
    invocation: Invocation,
    member: &Member<MethodSignature>,
    arguments: Arguments,
    depth: u8,
) -> Option<Shown> {
    // The only method of an array that returns a reference to it is `clone`.
    let TypeSignature::Class(owner) = &member.owner else { return Some(Shown::Object) };
    let owner = ClassId::named(&owner.name);
    let id = supertypes(db, owner).iter().find_map(|class| {
        let index = class_file(db, *class)?
            .written_methods()
            .position(|it| it.name == member.name && it.descriptor == member.descriptor)?;
        Some(MethodId { class: *class, index: index as u32 })
    })?;
    let is_exact = invocation == Invocation::Special && owner == caller || !super::is_overridable(db, id);
    let declared = signature(db, id, View::Lenient).result.nullness;
    let shown = match arguments {
        _ if declared == Nullness::NON_NULL => Shown::Object,
        _ if declared.level == Level::Nullable && promises(db, id).clauses.is_empty() => Shown::Null,
        Arguments::Unknown if !is_exact => Shown::Unknown,
        Arguments::Unknown => shown(db, id, arguments, depth + 1),
        Arguments::Nullable(_) => shown(db, id, Arguments::Nullable(0), depth + 1),
    };
    Some(if is_exact { shown } else { shown.max(Shown::Unknown) })
}

fn width(ty: &TypeSignature) -> usize {
    if let TypeSignature::Base(base) = ty { width_of(Some(*base)) } else { 1 }
}

fn width_of(kind: Option<BaseType>) -> usize {
    if matches!(kind, Some(BaseType::Long | BaseType::Double)) { 2 } else { 1 }
}

impl Word {
    fn join(self, other: Word) -> Word {
        Word {
            shown: self.shown.max(other.shown),
            calls: self.calls | other.calls,
            local: self.local.filter(|_| self.local == other.local),
        }
    }
}

impl Frame {
    fn join(&self, other: &Frame) -> Option<Frame> {
        let both = |one: &[Word], other: &[Word]| one.iter().zip(other).map(|(one, other)| one.join(*other)).collect();
        (self.stack.len() == other.stack.len())
            .then(|| Frame { stack: both(&self.stack, &other.stack), locals: both(&self.locals, &other.locals) })
    }

    fn pop(&mut self, words: usize) -> Option<Vec<Word>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(words)?))
    }

    fn replace(&mut self, popped: usize, pushed: usize, word: Word) -> Option<()> {
        self.pop(popped)?;
        self.stack.extend(std::iter::repeat_n(word, pushed));
        Some(())
    }

    fn learn_is_object(&mut self, word: Word) {
        if let Some(local) = word.local.and_then(|it| self.locals.get_mut(usize::from(it))) {
            *local = Word::default();
        }
    }

    /// Interprets an instruction, adds its jumps to `next`, and returns whether it may fall through. Returns `None` for
    /// malformed code.
    fn step(
        &mut self,
        instruction: &Instruction,
        called: Word,
        is_copy: bool,
        next: &mut Vec<(u32, Frame)>,
    ) -> Option<bool> {
        use {Instruction as I, jvouch_classfile::code::Arithmetic::*};
        let object = Word::default();
        match instruction {
            I::Nop | I::Increment(..) | I::Negate(_) | I::Cast(_) => {}
            I::Null => self.stack.push(Word { shown: Shown::Null, ..object }),
            I::Constant(Constant::Long(_) | Constant::DoubleBits(_)) => self.replace(0, 2, object)?,
            I::Constant(_) | I::ClassLiteral(_) | I::New(_) => self.stack.push(object),
            I::Load(None, index) => {
                self.stack.push(Word { local: Some(*index), ..*self.locals.get(usize::from(*index))? })
            }
            I::Load(kind, _) => self.replace(0, width_of(*kind), object)?,
            I::Store(kind, index) => {
                let (words, at) = (self.pop(width_of(*kind))?, usize::from(*index));
                self.locals.resize(self.locals.len().max(at + words.len()), UNKNOWN);
                self.locals[at] = Word { local: None, ..words[0] };
                self.stack.iter_mut().filter(|it| it.local == Some(*index)).for_each(|it| it.local = None);
                self.stack
                    .last_mut()
                    .filter(|_| is_copy && kind.is_none())
                    .into_iter()
                    .for_each(|it| it.local = Some(*index));
            }
            I::LoadElement(kind) => self.replace(2, width_of(*kind), UNKNOWN)?,
            I::StoreElement(kind) => self.replace(2 + width_of(*kind), 0, object)?,
            I::Pop(words) => self.replace((*words).into(), 0, object)?,
            I::Duplicate { words, under } => {
                let (top, under) = (self.pop((*words).into())?, self.pop((*under).into())?);
                self.stack.extend([&top[..], &under, &top].concat());
            }
            I::Swap => self.pop(2).map(|it| self.stack.extend([it[1], it[0]]))?,
            I::Arithmetic(kind, ShiftLeft | ShiftRight | ShiftRightUnsigned) => {
                self.replace(1 + width_of(Some(*kind)), width_of(Some(*kind)), object)?
            }
            I::Arithmetic(kind, _) => self.replace(2 * width_of(Some(*kind)), width_of(Some(*kind)), object)?,
            I::Convert { from, to } => self.replace(width_of(Some(*from)), width_of(Some(*to)), object)?,
            I::Compare { kind, .. } => self.replace(2 * width_of(Some(*kind)), 1, object)?,
            I::If(kind, relation, target) => {
                let (tested, mut taken) = (self.stack.pop()?, self.clone());
                let is_object = kind.is_none() && tested.shown == Shown::Object && tested.calls == 0;
                match relation {
                    Relation::Equal => self.learn_is_object(tested),
                    Relation::NotEqual => taken.learn_is_object(tested),
                    _ => {}
                }
                next.extend((!is_object || *relation == Relation::NotEqual).then_some((*target, taken)));
                return Some(!is_object || *relation == Relation::Equal);
            }
            I::IfCompare(_, _, target) => self.pop(2).map(|_| next.push((*target, self.clone())))?,
            I::Goto(target) => next.push((*target, self.clone())),
            I::Switch { cases, default } => {
                self.pop(1)?;
                next.extend(cases.iter().map(|it| it.1).chain([*default]).map(|it| (it, self.clone())));
            }
            I::Return(_) | I::ReturnVoid | I::Throw => {}
            I::Get(access) => self.replace((!access.is_static).into(), width(&access.field.descriptor), UNKNOWN)?,
            I::Put(access) => {
                self.replace(usize::from(!access.is_static) + width(&access.field.descriptor), 0, object)?
            }
            I::Invoke(invocation, Member { descriptor, .. }) => {
                self.pop(descriptor.parameters.iter().map(width).sum())?;
                if *invocation != Invocation::Static {
                    self.stack.pop().map(|receiver| self.learn_is_object(receiver))?;
                }
                self.replace(0, descriptor.result.as_ref().map_or(0, width), called)?;
            }
            I::InvokeDynamic(site) => {
                let is_known =
                    matches!(&*site.bootstrap.name, "metafactory" | "altMetafactory" | "makeConcatWithConstants");
                let (popped, pushed) = (
                    site.descriptor.parameters.iter().map(width).sum(),
                    site.descriptor.result.as_ref().map_or(0, width),
                );
                self.replace(popped, pushed, if is_known { object } else { UNKNOWN })?;
            }
            I::NewArray(_, lengths) => self.replace((*lengths).into(), 1, object)?,
            I::ArrayLength => self.replace(1, 1, object)?,
            I::InstanceOf(_) => self.stack.last_mut().map(|it| *it = Word { local: it.local, ..object })?,
        }
        Some(!matches!(instruction, I::Goto(_) | I::Switch { .. } | I::Return(_) | I::ReturnVoid | I::Throw))
    }
}
