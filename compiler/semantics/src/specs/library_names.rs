//! The names that OpenJML's users know for the state of the JDK's objects, in terms of the built-in specs.

use jvouch_syntax::{NodeExt, SyntaxNode};

use super::{BOOLEAN, LOC_SET, spec};
use crate::model::{ClassId, Name, Span};
use crate::tree::{Expr, ExprKind, Location, LocationKind, SpecExpr, UnaryOp};
use crate::typer::Typer;
use crate::types::FieldLookup;

impl Typer<'_> {
    /// Whether `receiver.name`, which names no field, is one of these.
    pub(crate) fn is_library_name(&self, receiver: &Expr, name: Name) -> bool {
        let has = |field| matches!(self.types.field_of(&receiver.ty, Name::from(field), true), FieldLookup::Found(_));
        let is = |class| self.types.inherits(&receiver.ty, ClassId::named(class));
        self.is_in_spec()
            && match name.as_str() {
                "values" => is("java/util/Collection") && has("items"),
                "isOpen" => has("isClosed"),
                "outputText" => is("java/io/PrintStream"),
                "toStringDefined" => true,
                other => other == "objectState",
            }
    }

    pub(crate) fn library_name(&mut self, receiver: Expr, name: Name, span: Span) -> Expr {
        let locations = match name.as_str() {
            "values" => return self.select(receiver, Name::from("items"), span),
            "isOpen" => {
                let is_closed = self.select(receiver, Name::from("isClosed"), span);
                return Expr::new(ExprKind::Unary(UnaryOp::Not, Box::new(is_closed)), BOOLEAN, span);
            }
            // Any object's `toString` may be called.
            "toStringDefined" => return super::constant(true, span),
            "objectState" => vec![Location { kind: LocationKind::AllFields(receiver), span }],
            // What is printed is not modelled, so printing writes nothing.
            _ => Vec::new(),
        };
        spec(SpecExpr::Locations(locations), LOC_SET, span)
    }

    /// A frame that names a collection's `values` allows any change to it.
    pub(super) fn is_whole_collection(&self, node: &SyntaxNode, variable: &Expr) -> bool {
        let is_items =
            matches!(variable.kind, ExprKind::Field { field, .. } if self.types.field(field).name == "items");
        is_items && node.name().is_some_and(|name| name == "values")
    }
}
