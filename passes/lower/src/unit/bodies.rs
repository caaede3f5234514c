//! The frame around each kind of unit: its entry, its code and its exit.

use jvouch_contracts::*;
use jvouch_effects::{CallSite, is_unforeseen_method, standing};
use jvouch_semantics::method;
use jvouch_semantics::model::{Flags, MethodId, Span};
use jvouch_semantics::tree::{MemberCode, Owner};

use super::Unit;
use crate::builder::null;
use crate::code::{Activation, Invocation, Kind};
use crate::lowerer::Lowerer;
use crate::memory::Region;

impl<'db> Lowerer<'db> {
    pub(super) fn unit(&mut self, unit: Unit, span: Span) {
        let kind = match unit {
            Unit::Method(id) if method(self.db, id).is_constructor() => Kind::Constructor,
            Unit::Method(_) | Unit::Inherited { .. } => Kind::Method,
            Unit::InstanceInitializers(_) => Kind::Constructor,
            Unit::StaticInitializers(_) => Kind::StaticInitializer,
            Unit::Clauses(_) => Kind::Clauses,
        };
        self.activation = Activation {
            kind,
            span: Some(span),
            is_specified: unit.is_specified(self.db),
            ..Activation::outside(self.db, self.class)
        };
        self.vocabulary.is_polluted |= pollutes_through_raw_types(self.db, self.class);
        self.start_sites();
        self.start_sub_lists();
        self.show_statics();
        match unit {
            Unit::Method(id) => self.method(id, span),
            Unit::Inherited { method, required, .. } => self.inherited_method(method, required, span),
            Unit::Clauses(_) => self.class_clauses(),
            Unit::StaticInitializers(_) => {
                self.start_class();
                self.mark_entry();
                self.take_on_contract(None, None, &[]);
                self.start_supertypes(span);
                self.run_initializers(true);
                self.leave(None, span);
            }
            Unit::InstanceInitializers(_) => self.anonymous_initializers(span),
        }
    }

    fn adopt(&mut self, id: MethodId) {
        let (declared, called) = (method(self.db, id), contract(self.db, id));
        self.activation.contracts = vec![called];
        self.activation.result = declared.result.clone();
        if !declared.is_static() && !declared.is_constructor() {
            self.receive_this();
        }
    }

    fn method(&mut self, id: MethodId, span: Span) {
        let called = contract(self.db, id);
        self.activation.method = Some(id);
        self.activation.is_helper = called.is_helper;
        self.activation.is_relied_on = self.activation.is_specified && standing(self.db, id).is_relied_on;
        self.activation.arithmetic = arithmetic(self.db, id.class, Some(id));
        for modelled in called.modelled.iter().filter(|_| called.by_user) {
            self.trust(span, format!("this method keeps the JDK's contract of `{}`", method(self.db, *modelled).name));
        }
        if !called.unguarded.is_empty() {
            self.trust(
                span,
                "inherited code and libraries that call this method through a supertype meet its precondition",
            );
        }
        if is_unforeseen_method(self.db, id) {
            self.trust(span, "no proof in a dependency relies on what this overrider leaves alone");
        }
        self.adopt(id);
        match code_of(self.db, Owner::Method(id)) {
            Some(code) => self.method_body(id, code),
            None => self.bare_contract(id, span),
        }
    }

    fn method_body(&mut self, id: MethodId, code: &'db MemberCode) {
        self.activation.confined = confined_locals(self.db, &code.block);
        if self.activation.is_specified && self.activation.kind == Kind::Method {
            self.activation.null_free = null_free_containers(self.db, &code.block);
        }
        self.vocabulary.views |= jvouch_effects::views_made(self.db, &code.block);
        let arguments = self.receive(&code.parameters, &code.block);
        self.mark_entry();
        if self.activation.kind == Kind::Constructor {
            self.start_instance(delegation(self.db, id).is_none_or(|it| it.class != id.class));
        }
        let this = self.activation.this.clone();
        self.take_on_contract(Some(id), this.as_ref(), &arguments);
        self.block(&code.block);
        for ((component, parameter), this) in
            implicitly_assigned(self.db, id).into_iter().zip(&code.parameters).zip(this.iter().cycle())
        {
            let value = self.local(parameter.id, &parameter.ty);
            self.write_field(component, this, id.class, value, parameter.span);
        }
        if self.activation.result.is_void() { self.leave(None, code.block.end) } else { self.stop() }
    }

    fn anonymous_initializers(&mut self, span: Span) {
        self.mark_entry();
        self.start_instance(true);
        self.let_this_escape();
        self.take_on_contract(None, None, &[]);
        let Some(this) = self.activation.this.clone() else { return };
        // The superclass's constructor has run, and may have called this class's methods.
        self.havoc(&Region::Everything, &[], None);
        self.allocate_some();
        let superclass = jvouch_semantics::class(self.db, self.class).and_then(|it| it.superclass.as_ref());
        for &owner in superclass.map_or(&[][..], |it| invariant_owners(self.db, it.class)) {
            let holds = self.invariant(&self.code_scope(), owner, false, &this);
            self.assume(holds);
        }
        self.run_initializers(false);
        self.leave(None, span);
    }

    fn inherited_method(&mut self, id: MethodId, required: MethodId, span: Span) {
        self.adopt(required);
        self.activation.is_helper = contract(self.db, id).is_helper;
        let arguments = self.receive_declared(required);
        self.mark_entry();
        let this = self.activation.this.clone();
        self.take_on_contract(None, this.as_ref(), &arguments);
        // Of a record's implicit `toString` and its kin, no more is known than of `Object`'s.
        let is_implicit =
            method(self.db, id).flags.contains(Flags::IMPLICIT) && accessed_component(self.db, id).is_none();
        let of_object = jvouch_semantics::overridden_methods(self.db, id).iter().find(|it| it.class.0 == OBJECT);
        let id = of_object.filter(|_| is_implicit).map_or(id, |it| *it);
        let declared = method(self.db, id);
        let site = CallSite {
            written: None,
            method: id,
            dispatch: None,
            arguments: declared.parameters.iter().map(|it| &it.ty).collect(),
        };
        let call = Invocation::implicit(site, this.unwrap_or_else(null), span);
        let result = self.invoke(Invocation { arguments, throws: &declared.throws, ..call });
        self.leave((!declared.result.is_void()).then_some(result), span);
    }
}
