//! Core: Java with no sugar. Every pass after typing reads code in this form, so Java's evaluation is written once.
//!
//! A [`Body`] spells out all that the source leaves implicit: the order of evaluation, run-time checks, erasure's casts,
//! the start of classes, and the calls of `toString`, `iterator`, `close` and record accessors.
//!
//! Core has no expressions of its own. Its operands are typed expressions that neither fail nor write, which is also
//! what specs are made of, so one translator serves code and specs. [`check`] enforces that.

mod captures;
mod check;
mod compiled;
mod generics;
pub mod hierarchy;
mod implied;
mod language;
pub mod members;
mod print;
mod source;
mod walk;

pub use captures::captured_locals;
pub use check::check;
pub use compiled::{MAX_CODE_BYTES, may_have_initializer};
pub use generics::{claims_type_arguments, is_raw, is_upcast};
pub use implied::FIRST_TEMPORARY;
use jvouch_semantics::model::MethodId;
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, MethodKey, OwnerKey};
pub use language::*;
pub use print::print;
pub use walk::{Operands, walk, walk_deep};

/// The code of a member, written or implicit. None if it has none that jvouch can read.
pub fn body(db: &dyn Db, owner: Owner) -> Option<&Body> {
    #[salsa::tracked]
    fn core_body(db: &dyn Db, key: OwnerKey) -> Option<Body> {
        let body = source::desugar(db, key.id(db))?;
        debug_assert_eq!(check(&body), Ok(()), "{}", print(db, &body));
        Some(body)
    }
    core_body(db, owner.key(db)).as_ref()
}

/// The code of a method or constructor in a class file, with erased types and with `Span::NOWHERE` for each span.
///
/// None if it has more than [`MAX_CODE_BYTES`], a handler or a lock, or names a member that is missing or synthetic.
/// A path that jumps back, or reaches an `invokedynamic` other than `+`, ends in [`StmtKind::Unsupported`] and returns.
pub fn compiled_body(db: &dyn Db, id: MethodId) -> Option<&Body> {
    #[salsa::tracked]
    fn compiled_core_body(db: &dyn Db, key: MethodKey) -> Option<Body> {
        let body = compiled::translate(db, key.id(db))?;
        debug_assert_eq!(check(&body), Ok(()), "{}", print(db, &body));
        Some(body)
    }
    compiled_core_body(db, id.key(db)).as_ref()
}
