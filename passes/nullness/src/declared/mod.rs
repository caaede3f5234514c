//! What declarations say about null, in source, in class files, and in the stubs for the JDK.

mod annotate;
mod compiled;
mod inheritance;
mod marks;
mod promises;
mod signatures;
mod stubs;
mod written;

pub(crate) use annotate::{Defaults, annotate};
pub(crate) use compiled::class_file;
pub(crate) use marks::{has_annotation, simple_name};
pub use marks::{injection, is_marked, suppression_at};
pub(crate) use promises::{Condition, Outcome, promises};
pub use signatures::is_non_null_variable;
pub(crate) use signatures::{Signature, field_type, header, inherited_signature, parameter_span, signature};
pub(crate) use stubs::{null_test, rejects_null, stub};
pub(crate) use written::{Mark, Written};
