//! Assembles the erased code of one method.

mod assembler;
mod conditions;
mod expressions;
mod handlers;
pub mod opcodes;
mod places;
mod slots;
mod state;
mod statements;
mod switches;

use itertools::Itertools;
use jvouch_semantics::model::Name;

use assembler::{Assembler, Jumps};
use handlers::Protected;
use slots::Holder;
pub use state::{Frame, Value};

use crate::Refusal;
use crate::code::{Expr, Label, Local, Var};
use crate::jvm::{Ty, access};
use crate::plan::{ClassPlan, Code, MethodPlan, Signature, TypeAnnotation};
use crate::write::{Bytes, Context, Pool};

pub struct Assembled {
    pub bytes: Vec<u8>,
    pub max_stack: u32,
    pub max_locals: u32,
    pub handlers: Vec<Handler>,
    pub lines: Vec<(u32, u32)>,
    pub lifetimes: Vec<Lifetime>,
    /// The locals on entry, which the first frame is told apart from.
    pub parameters: Vec<Value>,
    pub frames: Vec<Frame>,
    pub annotations: Vec<TypeAnnotation>,
}

#[derive(Clone, Copy)]
pub struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    /// An index into the pool, or 0 for every exception.
    pub class: u16,
}

/// A range of code in which a variable has a value.
pub struct Lifetime {
    pub name: Name,
    pub ty: Ty,
    pub signature: Option<Signature>,
    pub slot: u32,
    pub start: u32,
    pub length: u32,
}

struct Emitter<'a> {
    asm: Assembler<'a>,
    pool: &'a mut Pool,
    locals: &'a [Local],
    class: &'a ClassPlan,
    result: Ty,
    /// The statements around this point that a jump may name or must clean up after, outermost first.
    enclosing: Vec<Enclosing<'a>>,
    handlers: Vec<Handler>,
    /// The annotations of each handler that has some.
    handler_annotations: Vec<(Handler, &'a [TypeAnnotation])>,
    /// The calls of record patterns in the innermost block that catches their exceptions.
    pattern_calls: Vec<(u32, u32)>,
    /// The place of each [`crate::code::Kind::Update`] around this point, and how many values lay on the stack at its start.
    updates: Vec<(&'a Expr, usize)>,
    annotations: Vec<(&'a [TypeAnnotation], u32)>,
}

enum Enclosing<'a> {
    Target(Target),
    Protected(Protected<'a>),
}

struct Target {
    label: Label,
    /// With a switch expression as a condition, those where it is true.
    breaks: Jumps,
    /// With a switch expression as a condition, those where it is false.
    continues: Jumps,
    restarts: Jumps,
    yields: switches::Yields,
}

pub fn method(
    context: &Context,
    pool: &mut Pool,
    class: &ClassPlan,
    method: &MethodPlan,
) -> Result<Option<Assembled>, Refusal> {
    let Some(code) = &method.code else { return Ok(None) };
    let mut assemble = |is_wide| {
        let mut emitter = Emitter {
            asm: Assembler::new(context.settings.debug.lines, is_wide, context.common_type),
            pool,
            locals: context.locals,
            class,
            result: code.result,
            enclosing: Vec::new(),
            handlers: Vec::new(),
            handler_annotations: Vec::new(),
            pattern_calls: Vec::new(),
            updates: Vec::new(),
            annotations: Vec::new(),
        };
        let parameters = emitter.method(method, code);
        (!emitter.asm.has_overflowed).then(|| emitter.finish(method, code, parameters))
    };
    let fault = match assemble(false).or_else(|| assemble(true)) {
        Some(code) if code.max_locals > 0xffff => "too many local variables",
        Some(code) if code.max_stack > 0xffff => "code requires too much stack",
        Some(code) if code.bytes.len() <= 0xffff => return Ok(Some(code)),
        _ => "code too large: a method may have 65,535 bytes of it",
    };
    Err(Refusal::error(method.line, fault))
}

impl<'a> Emitter<'a> {
    fn method(&mut self, method: &MethodPlan, code: &'a Code) -> Vec<Value> {
        if method.flags & access::STATIC == 0 {
            let is_early = method.name == "<init>" && self.class.superclass.is_some();
            let this = if is_early { Value::UninitializedThis } else { Value::Object(Ty::class(self.class.name)) };
            let slot = self.asm.allocate(Holder::This, this);
            self.asm.mark_assigned(slot);
        }
        for &parameter in &code.parameters {
            let slot = self.declare(parameter);
            self.asm.mark_assigned(slot);
        }
        let parameters = self.asm.slots.values(&self.asm.state);
        self.asm.at_line(method.line);
        self.catching_failed_matches(&code.body, |emitter| emitter.statements(&code.body.statements));
        if self.asm.is_reachable() {
            self.asm.at_line(code.body.end);
            if code.result == Ty::VOID {
                self.asm.emit(&[opcodes::RETURN], 0, None);
            } else {
                // Java's rules say that this is never reached, but the verifier cannot tell.
                let start = self.asm.enter();
                let again = self.asm.jump(opcodes::GOTO);
                self.asm.land_at(again, start);
            }
            self.asm.cut();
        }
        self.asm.release(0);
        parameters
    }

    fn declare(&mut self, variable: Var) -> u32 {
        self.asm.allocate(Holder::Variable(variable), Value::of(self.locals[variable.0 as usize].ty))
    }

    fn finish(mut self, method: &MethodPlan, code: &Code, parameters: Vec<Value>) -> Assembled {
        let handlers = handlers::simplified(std::mem::take(&mut self.handlers));
        let (lifetimes, annotations) =
            (self.lifetimes(method, code), self.placed_annotations(&handlers, &code.parameters));
        let max_locals = self.asm.slots.count();
        let Assembler { bytes, max_stack, lines, frames, .. } = self.asm;
        Assembled { bytes, max_stack, max_locals, handlers, lines, lifetimes, parameters, frames, annotations }
    }

    fn lifetimes(&self, method: &MethodPlan, code: &Code) -> Vec<Lifetime> {
        let is_lambda = matches!(method.rank, crate::plan::Rank::Lambda(_));
        let lifetime = |range: &slots::Range| {
            let (name, ty, signature) = match range.holder {
                Holder::Temporary => return None,
                Holder::This => ("this".into(), Ty::class(self.class.name), self.class.this_signature.clone()),
                Holder::Variable(variable) => {
                    let local = &self.locals[variable.0 as usize];
                    let is_passed = is_lambda && code.parameters.contains(&variable);
                    (!local.name.is_empty() && (is_lambda || !local.is_hidden)).then_some(())?;
                    (local.name, local.ty, local.signature.clone().filter(|_| !is_passed))
                }
            };
            Some(Lifetime {
                name,
                ty,
                signature,
                slot: range.slot,
                start: range.start,
                length: range.end - range.start,
            })
        };
        self.asm.slots.ranges.iter().filter_map(lifetime).collect()
    }

    /// Notes the offset that annotations name. Of code that is emitted twice, the last copy counts.
    fn place_annotations(&mut self, annotations: &'a [TypeAnnotation]) {
        self.annotations.retain(|known| !std::ptr::eq(known.0, annotations));
        self.annotations.push((annotations, self.asm.bytes.len() as u32));
    }

    fn placed_annotations(&self, handlers: &[Handler], parameters: &[Var]) -> Vec<TypeAnnotation> {
        let mut placed = Vec::new();
        let mut place = |annotations: &[TypeAnnotation], words: &[u32]| {
            for mut annotation in annotations.iter().cloned() {
                let mut target = vec![annotation.target[0]];
                words.iter().for_each(|word| target.u16(*word as u16));
                annotation.target.splice(..1, target);
                placed.push(annotation);
            }
        };
        self.annotations.iter().for_each(|(annotations, offset)| place(annotations, &[*offset]));
        for (handler, annotations) in &self.handler_annotations {
            let index = handlers.iter().position(|it| (it.target, it.class) == (handler.target, handler.class));
            index.into_iter().for_each(|index| place(annotations, &[index as u32]));
        }
        let ranges = &self.asm.slots.ranges;
        let annotated = ranges.iter().filter_map(|range| match range.holder {
            Holder::Variable(it) if !self.locals[it.0 as usize].annotations.is_empty() && !parameters.contains(&it) => {
                Some(it)
            }
            _ => None,
        });
        for variable in annotated.unique() {
            let own = ranges.iter().filter(|it| it.holder == Holder::Variable(variable) && it.start < it.end);
            let mut words: Vec<u32> = own.flat_map(|it| [it.start, it.end - it.start, it.slot]).collect();
            words.insert(0, words.len() as u32 / 3);
            place(&self.locals[variable.0 as usize].annotations, &words);
        }
        placed
    }
}
