//! JML's functions. A `\seq` is an array that is never written.

use jvouch_contracts::{class_of, invariant_owners};
use jvouch_semantics::Arith;
use jvouch_semantics::model::{Primitive, Type};
use jvouch_semantics::tree::{BuiltIn, Expr};

use super::{Outcome, Translator, Value, refuse};
use crate::java::{OBJECT, member_name};

impl Translator<'_> {
    pub(super) fn built_in(&mut self, function: BuiltIn, operands: &[Expr], ty: &Type) -> Outcome<Value> {
        use BuiltIn::*;
        let support = self.support.clone();
        let text = match (function, operands) {
            (JavaMath | SafeMath | BigIntMath, [operand]) => {
                let outer =
                    std::mem::replace(&mut self.arith, if function == JavaMath { Arith::Java } else { Arith::Math });
                let value = self.value(operand);
                self.arith = outer;
                return value;
            }
            (InvariantFor, [object]) if !self.in_old => self.invariant_for(object)?,
            (NonNullElements, [array]) if !self.in_old && array.ty.element().is_some_and(Type::is_reference) => {
                format!("{support}.hasNoNull({})", self.cast(array)?)
            }
            (TypeOf, [operand]) if operand.ty.is_reference() => format!("{}.getClass()", self.cast(operand)?),
            (ElemType, [operand]) => format!("{}.getComponentType()", self.exact(operand)?),
            (Subtype, [lower, upper]) => format!("{}.isAssignableFrom({})", self.cast(upper)?, self.exact(lower)?),
            (SeqEmpty, []) => format!("(new {OBJECT}[0])"),
            (SeqSingleton, [element]) => format!("(new {OBJECT}[] {{{}}})", self.exact(element)?),
            (SeqConcat, [left, right]) => {
                format!("{support}.concatenation({}, {})", self.exact(left)?, self.exact(right)?)
            }
            (SeqReverse, [all]) => format!("{support}.reversal({})", self.exact(all)?),
            (SeqLength, [all]) => return Ok(Value::of(self.exact(all)? + ".length", &Type::Primitive(Primitive::Int))),
            (SeqGet, [all, index]) => format!("{}[{}]", self.exact(all)?, self.index(index)?),
            (SeqSub, [all, from, to]) => {
                format!("{support}.subsequence({}, {}, {})", self.exact(all)?, self.index(from)?, self.index(to)?)
            }
            (SeqPut, [all, index, element]) => {
                format!("{support}.replacing({}, {}, {})", self.exact(all)?, self.index(index)?, self.exact(element)?)
            }
            (Fresh | NewElemsFresh, _) => return refuse("\\fresh"),
            (MapGet | MapPut | MapOf | Key, _) => return refuse("a \\map"),
            (AllFields | SetUnion | SetMinus | Intersect | Disjoint | Subset, _) => {
                return refuse("a set of locations");
            }
            _ => return refuse("this function"),
        };
        Ok(Value::of(text, ty))
    }

    fn invariant_for(&mut self, object: &Expr) -> Outcome<String> {
        let receiver = self.exact(object)?;
        let Some(class) = class_of(self.db, &object.ty).filter(|it| !invariant_owners(self.db, *it).is_empty()) else {
            return refuse("an invariant that only a subclass can have");
        };
        let check = self.added_member(Some(&receiver), class, &member_name("invariant", class))?;
        let (holds, thrown) = (self.variable("boolean"), self.fresh("e"));
        self.fragment.makes_calls = true;
        self.emit(format!(
            "try {{ {check}(\"\"); {holds} = true; }} catch (java.lang.AssertionError {thrown}) {{ {holds} = false; }}"
        ));
        Ok(holds)
    }
}
