//! Boolean expressions as jumps.

use jvouch_semantics::model::Constant;
use jvouch_semantics::tree::BinaryOp;

use super::assembler::Jumps;
use super::opcodes::*;
use super::{Emitter, Value};
use crate::code::{Conditional, Expr, Kind};

/// A condition that is emitted up to its last jump, so that its user can choose that jump's sense.
pub(super) struct Test {
    /// Taken where the condition is true.
    pub last: u8,
    pub when_true: Jumps,
    pub when_false: Jumps,
}

impl Test {
    pub fn by(last: u8) -> Test {
        Test { last, when_true: Jumps::new(), when_false: Jumps::new() }
    }

    pub fn negated(self) -> Test {
        Test { last: opposite(self.last), when_true: self.when_false, when_false: self.when_true }
    }

    pub fn is_false(&self) -> bool {
        self.last == NEVER && self.when_true.is_empty()
    }

    fn is_true(&self) -> bool {
        self.last == GOTO && self.when_false.is_empty()
    }
}

impl<'a> Emitter<'a> {
    /// Goes on where the test holds, and gives the jumps of where it does not.
    pub(super) fn unless(&mut self, mut test: Test) -> Jumps {
        test.when_false.extend(self.asm.jump(opposite(test.last)));
        self.asm.land(test.when_true);
        test.when_false
    }

    pub(super) fn test(&mut self, expr: &'a Expr) -> Test {
        match &expr.kind {
            Kind::Constant(Constant::Boolean(value), classes) => {
                classes.iter().for_each(|class| _ = self.pool.class(*class));
                Test::by(if *value { GOTO } else { NEVER })
            }
            Kind::Not(operand) => self.test(operand).negated(),
            Kind::Binary(BinaryOp::And, left, right) => self.conjunction(left, right, |test| test),
            Kind::Binary(BinaryOp::Or, left, right) => self.conjunction(left, right, Test::negated).negated(),
            Kind::Binary(op, left, right) if arithmetic(*op).is_none() => Test::by(self.comparison(*op, left, right)),
            Kind::Conditional(conditional) => self.conditional_test(conditional),
            Kind::Sequence(first, second) => {
                self.effect(first);
                self.test(second)
            }
            Kind::Switch(switch) => self.switch_test(switch),
            Kind::Let(inner) if inner.is_transparent => {
                self.asm.settle();
                let first = self.asm.slots.next;
                self.statements(&inner.statements);
                let mut test = self.test(&inner.value);
                self.asm.release(first);
                test.when_true.iter_mut().chain(&mut test.when_false).for_each(|jump| jump.state.forget_from(first));
                test
            }
            _ => {
                self.value(expr);
                Test::by(IFNE)
            }
        }
    }

    /// `sense(left) && sense(right)`
    fn conjunction(&mut self, left: &'a Expr, right: &'a Expr, sense: fn(Test) -> Test) -> Test {
        let left = sense(self.test(left));
        if left.is_false() {
            return left;
        }
        let failures = self.unless(left);
        let mut right = sense(self.test(right));
        right.when_false.extend(failures);
        right
    }

    fn comparison(&mut self, op: BinaryOp, left: &'a Expr, right: &'a Expr) -> u8 {
        use BinaryOp::*;
        let order = [Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual];
        let relation = order.iter().position(|it| *it == op).unwrap_or_default() as u8;
        self.value(left);
        match (left.ty.family(), &right.kind) {
            (0, Kind::Constant(Constant::Integer(0) | Constant::Boolean(false), _)) => return IFEQ + relation,
            (4, Kind::Null) => return IFNULL + relation,
            _ => self.value(right),
        }
        // NaN must make the comparison false.
        let nan_is_greater = u8::from(matches!(op, Less | LessOrEqual));
        let compare = match left.ty.family() {
            0 => return IF_ICMPEQ + relation,
            1 => LCMP,
            2 => FCMPL + nan_is_greater,
            3 => DCMPL + nan_is_greater,
            _ => return IF_ACMPEQ + relation,
        };
        self.asm.emit(&[compare], 2, Some(Value::Int));
        IFEQ + relation
    }

    fn conditional_test(&mut self, conditional: &'a Conditional) -> Test {
        let [condition, then, otherwise] = &conditional.parts;
        let choice = self.test(condition);
        if choice.is_true() || choice.is_false() {
            let taken = if choice.is_true() { then } else { otherwise };
            self.asm.land(choice.when_true);
            self.asm.land(choice.when_false);
            return self.test(taken);
        }
        let second = self.unless(choice);
        let first = self.test(then);
        let when_false = self.unless(first);
        let when_true = self.asm.jump(GOTO);
        self.asm.land(second);
        let mut test = self.test(otherwise);
        test.when_true.extend(when_true);
        test.when_false.extend(when_false);
        test
    }

    /// Runs `then` where the test holds and `otherwise` where it does not, each only if that can happen.
    pub(super) fn branch(&mut self, test: Test, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let may_hold = !test.is_false();
        let failures = self.unless(test);
        let mut done = Jumps::new();
        if may_hold {
            then(self);
            done = self.asm.jump(GOTO);
        }
        if !failures.is_empty() {
            self.asm.land(failures);
            otherwise(self);
        }
        self.asm.land(done);
    }
}
