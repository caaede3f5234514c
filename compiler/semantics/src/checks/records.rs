//! The components, accessors and canonical constructor of a record.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::Checker;
use super::inheritance::access_rank;
use crate::declared::*;
use crate::model::*;
use crate::names::Scope;
use crate::tree::Owner;

/// The methods of `Object` that an accessor would collide with.
const RESERVED_NAMES: [&str; 8] =
    ["clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"];

impl Checker<'_, '_> {
    pub(super) fn record(&mut self, node: &ast::TypeDecl, class: &Class) {
        let Some(anchor) = class.anchor else { return };
        let scope = Scope::in_class(self.db, class.id, anchor, false);
        self.parameters(&scope, node, &["RECORD_COMPONENT", "FIELD", "METHOD", "PARAMETER"]);
        let nodes = parameter_nodes(node);
        for component in &nodes {
            self.modifiers(&scope, component, component, Flags::empty());
            if RESERVED_NAMES.contains(&name_of(component).as_str()) {
                self.error_at_name(&scope, component, format!("illegal record component name {}", name_of(component)));
            } else if component.dims().next().is_some() {
                self.error_at_name(&scope, component, "a record component cannot have [] after its name");
            }
        }
        let components: Vec<_> = class.components.iter().map(|&index| &class.fields[index as usize]).collect();
        let is_varargs = nodes.last().is_some_and(|last| last.ellipsis_token().is_some());
        for method in class.methods.iter().filter(|method| method.anchor.is_some()) {
            let fault = match components.iter().find(|it| it.name == method.name && method.parameters.is_empty()) {
                Some(component) => {
                    self.accessor_fault(method, component).map(|it| format!("invalid accessor: it {it}"))
                }
                None if method.is_constructor() => self.constructor_fault(class, method, &components, is_varargs),
                None => None,
            };
            if let Some(message) = fault {
                self.error_at_member(Owner::Method(method.id), method.flags, message);
            }
        }
    }

    fn accessor_fault(&self, accessor: &Method, component: &Field) -> Option<&'static str> {
        Some(match () {
            () if !accessor.flags.contains(Flags::PUBLIC) => "must be public",
            () if accessor.is_static() => "must not be static",
            () if !accessor.type_parameters.is_empty() => "must not be generic",
            () if !accessor.throws.is_empty() => "must not have a throws clause",
            () if !self.types.is_same_type(&accessor.result, &component.ty) => "must return the type of its component",
            () => return None,
        })
    }

    fn constructor_fault(
        &self,
        class: &Class,
        method: &Method,
        components: &[&Field],
        is_varargs: bool,
    ) -> Option<String> {
        let pairs = || method.parameters.iter().zip(components);
        let is_canonical = method.parameters.len() == components.len()
            && pairs().all(|(own, component)| self.types.erasure(&own.ty) == self.types.erasure(&component.ty));
        let node = ast::Callable::cast(current_syntax(self.db, method.anchor?)).filter(|it| it.body().is_some())?;
        let call = node.constructor_call().map(|(_, call)| call);
        if !is_canonical {
            let delegates = call.is_some_and(|call| call.has(SyntaxKind::ThisKw));
            let is_known = pairs().all(|(own, component)| !own.ty.is_error() && !component.ty.is_error());
            let message = "constructor is not canonical, so it must invoke another constructor with this(...)";
            return (!delegates && is_known).then(|| message.to_owned());
        }
        let fault = match () {
            () if access_rank(method.flags) < access_rank(class.flags) => "must be as accessible as the record",
            () if call.is_some() => "must not invoke another constructor",
            () if !method.type_parameters.is_empty() => "must not be generic",
            () if !method.throws.is_empty() => "must not have a throws clause",
            () if pairs().any(|(own, component)| own.name != component.name) => {
                "must name its parameters as the components"
            }
            () if method.flags.contains(Flags::VARARGS) != is_varargs
                || pairs().any(|(own, component)| !self.types.is_same_type(&own.ty, &component.ty)) =>
            {
                "must give its parameters the types of the components"
            }
            () => return None,
        };
        Some(format!("invalid canonical constructor in record {}: it {fault}", class.name))
    }
}
