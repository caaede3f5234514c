//! Core: Java with no sugar. Every pass after typing reads code in this form, so Java's evaluation is written once.
//!
//! A [`Body`] spells out all that the source leaves implicit: the order of evaluation, run-time checks, erasure's casts,
//! the start of classes, and the calls of `toString`, `iterator`, `close` and record accessors.
//!
//! Core has no expressions of its own. Its operands are typed expressions that neither fail nor write, which is also
//! what specs are made of, so one translator serves code and specs. [`check`] enforces that.

mod check;
mod generics;
pub mod hierarchy;
mod language;
pub mod members;
mod print;
mod source;
mod walk;

pub use check::check;
pub use generics::{claims_type_arguments, is_raw, is_upcast};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, OwnerKey};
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
