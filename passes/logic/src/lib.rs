//! The program logic: the model of the heap, and the rules for what code may assume and must prove.
//!
//! This is the only crate that adds an assumption to a proof. `docs/soundness.md` gives each rule with its argument.
//! The crate has four layers. Each wraps the one before it in this table, and cannot call the one after it.
//!
//! | Layer | Knows |
//! | --- | --- |
//! | [`Emitter`] | Statements of the IR, variables and obligations |
//! | [`Memory`] | Heap variables, run-time classes, regions and havoc |
//! | [`Translator`] | Operands of core and specs as terms, and which objects are unpacked |
//! | [`Logic`] | The rules for entry, exit, writes, calls, throws and loops |

mod emitter;
mod memory;
mod report;
mod rules;
mod terms;
mod vocabulary;

pub use emitter::{Code, Emit, Emitter, non_null};
pub use memory::{Memory, sort_of};
pub use report::{Obligation, Proof, Shown, Subject, ValueKind, Valued};
pub use rules::*;
pub(crate) use terms::{Activation, Kind};
pub use terms::{Checking, Closure, Frame, HeldLock, Task, Translator};

/// Makes a layer give access to the one that it wraps.
macro_rules! wraps {
    ($layer:ident.$field:ident: $inner:ty) => {
        impl<'db> std::ops::Deref for $layer<'db> {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.$field
            }
        }

        impl<'db> std::ops::DerefMut for $layer<'db> {
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.$field
            }
        }

        impl crate::Emit for $layer<'_> {
            fn out(&mut self) -> &mut crate::Emitter {
                self
            }
        }
    };
}
use wraps;
