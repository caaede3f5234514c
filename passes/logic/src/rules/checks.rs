//! The JVM's run-time checks, and the unchecked casts that it does not verify.

mod nullness;

use jvouch_contracts::has_unchecked_casts;
use jvouch_core::{Check, Unchecked};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, Span, Type};

use crate::emitter::{is_null, null};
use crate::{Emit, Logic, Obligation, non_null};

pub(super) const CLASS_CAST: &str = "java/lang/ClassCastException";

impl Logic<'_> {
    pub fn run_time_check(&mut self, check: &Check, span: Span) {
        let (is_safe, code, message) = match check {
            Check::NonNull(value) => (non_null(&self.operand(value)), Code::Null, "`{}` may be null"),
            Check::InBounds { array, index } => {
                let (array, index) = (self.operand(array), self.operand(index));
                let length = self.length(&array);
                self.assume(crate::Memory::length_range(&length));
                (index.within(&null(), &length), Code::Bounds, "the index in `{}` may be out of bounds")
            }
            Check::NonNegative(size) => {
                (null().at_most(&self.operand(size)), Code::Bounds, "the array size `{}` may be negative")
            }
            Check::NonZero(divisor) => {
                (self.operand(divisor).differs(&null()), Code::Division, "`{}` may divide by zero")
            }
            Check::Instance(value, ty) => {
                let value = self.operand(value);
                let fits = is_null(&value).or(&self.is_instance(&value, ty));
                let failure = Obligation::new(Code::Cast, span, "the cast `{}` may fail").quoting(span);
                self.fault(fits, check.exception(), failure);
                let typed = self.has_type(&value, ty);
                return self.assume(typed);
            }
            Check::Erased { value, ty, origin } => {
                let value = self.operand(value);
                return self.erased_cast(&value, ty, has_unchecked_casts(self.db, *origin), span);
            }
            Check::Storable { array, value } => {
                let (array, value) = (self.operand(array), self.operand(value));
                let message = "the array's run-time class may not accept the value in `{}`";
                (self.may_hold(&array, &value), Code::Cast, message)
            }
            Check::Matched => {
                (Term::bool(false), Code::Null, "no case of this switch may match, as when a component is null")
            }
        };
        let failure = Obligation::new(code, span, message);
        self.fault(is_safe, check.exception(), if *check == Check::Matched { failure } else { failure.quoting(span) });
    }

    /// Handles a cast that erasure inserts. It is assumed to succeed, unless unchecked code may have produced the
    /// value.
    pub(crate) fn erased_cast(&mut self, value: &Term, ty: &Type, is_suspect: bool, span: Span) {
        let exception = ClassId::named(CLASS_CAST);
        if is_suspect || self.vocabulary.is_polluted {
            let fits = is_null(value).or(&self.is_instance(value, ty));
            if !self.forbids(exception) {
                // javac leaves the cast out where the value's next use does not need it.
                let cause = "this may throw ClassCastException".to_owned();
                return self.when(fits.not(), |this| this.may_throw_any(vec![exception], span, cause));
            }
            // Replayed code was proved without knowing of this unit's heap pollution, so the cast cannot be assumed to
            // succeed.
            if self.is_replaying && !is_suspect {
                return;
            }
            let message =
                "`{}` may have another class than its type says, after an unchecked cast or a use of a raw type";
            self.prove(fits, Obligation::new(Code::Cast, span, message).quoting(span));
        }
        let typed = self.has_type(value, ty);
        self.assume(typed);
    }

    pub fn unchecked(&mut self, claim: &Unchecked, span: Span) {
        match claim {
            Unchecked::TypeArguments(value) if self.frame.is_specified => {
                let message = "the JVM does not check the type arguments in `{}`, so a later use may fail with a ClassCastException";
                let is_absent = is_null(&self.operand(value));
                self.check(is_absent, Obligation::new(Code::Cast, span, message).quoting(span));
            }
            // A cast to a type variable is erased, so it can mislead only callers. That matters only in an inlined
            // body.
            Unchecked::TypeVariable if self.frame.calls.is_empty() => {}
            _ => self.vocabulary.is_polluted = true,
        }
    }
}
