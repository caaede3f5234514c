//! SMT-LIB: formulas out, models in. The solver sees no quantifier, map or nonlinear term unless it has to.

mod model;
mod native;
mod preamble;
mod printer;
mod reply;

pub use model::Model;
pub use native::{Theories, float_literal};
pub use preamble::preamble;
pub use printer::{Printer, is_abstracted, is_opaque, numeral};
