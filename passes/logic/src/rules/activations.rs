//! How each kind of unit starts.

use jvouch_contracts::*;
use jvouch_core::Body;
use jvouch_effects::standing;
use jvouch_escape::confined_locals;
use jvouch_semantics::model::{Flags, MethodId, Span, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner};
use jvouch_semantics::{Arith, class, method, options, overridden_methods};

use crate::memory::Region;
use crate::{Activation, Frame, Kind, Logic};

impl Logic<'_> {
    pub(crate) fn enter(&mut self, kind: Kind, method: Option<MethodId>, span: Span, is_specified: bool) {
        self.vocabulary.is_polluted = self.vocabulary.is_polluted || pollutes_through_raw_types(self.db, self.class);
        self.activation = Activation { method, ..Activation::new(kind, Some(span)) };
        self.frame = Frame { is_specified, ..Frame::of(self.db, self.class, method) };
        self.is_bounded = options(self.db).arith != Arith::Math && self.frame.arithmetic.code != Arith::Math;
        self.start_sites();
        self.show_statics();
    }

    fn adopt_contract(&mut self, id: MethodId) {
        let declared = method(self.db, id);
        self.activation.contracts = vec![contract(self.db, id)];
        self.activation.result = declared.result.clone();
        if !declared.is_static() && !declared.is_constructor() {
            self.receive_this();
        }
    }

    pub(crate) fn adopt_method(&mut self, id: MethodId, span: Span) {
        let (called, is_specified) = (contract(self.db, id), is_specified(self.db, id));
        let kind = if method(self.db, id).is_constructor() { Kind::Constructor } else { Kind::Method };
        self.enter(kind, Some(id), span, is_specified);
        self.activation.is_helper = called.is_helper;
        self.activation.is_relied_on = is_specified && standing(self.db, id).is_relied_on;
        if !called.unguarded.is_empty() {
            self.trust(span, "code that jvouch did not compile meets this overrider's precondition");
        }
        self.adopt_contract(id);
    }

    /// Starts the proof of a method or constructor. `is_blank` says that a constructor's fields start with their
    /// defaults, because it does not call `this(...)` or that call is inlined.
    pub fn enter_method(&mut self, id: MethodId, body: &Body, span: Span, is_blank: bool) {
        self.adopt_method(id, span);
        self.frame.non_escaping = confined_locals(self.db, Owner::Method(id));
        let arguments = self.receive(body);
        self.mark_entry();
        if self.activation.kind == Kind::Constructor {
            self.start_instance(is_blank);
        }
        let this = self.activation.this.clone();
        self.take_on_contract(Some(id), this.as_ref(), &arguments);
    }

    /// Starts from an arbitrary point in a run of a method or of one of its lambdas, for the proof of a slice. The code
    /// must have no spec and unpack no object.
    pub fn enter_midway(&mut self, own: Option<MethodId>, is_static: bool, span: Span) {
        let kind = match (self.is_starting, is_static) {
            (false, _) => Kind::Method,
            (true, false) => Kind::Constructor,
            (true, true) => Kind::StaticInitializer,
        };
        self.vocabulary.is_polluted = true;
        self.enter(kind, own, span, false);
        if !is_static {
            self.receive_this();
        }
        self.mark_entry();
    }

    pub fn enter_class_initializer(&mut self, span: Span, is_specified: bool) {
        self.enter(Kind::StaticInitializer, None, span, is_specified);
        self.start_class();
        self.mark_entry();
        self.take_on_contract(None, None, &[]);
        self.start_supertypes(span);
    }

    /// Starts the proof of the instance initializers of an anonymous class, which has no constructor.
    pub fn enter_anonymous_class(&mut self, span: Span, is_specified: bool) {
        self.enter(Kind::Constructor, None, span, is_specified);
        self.mark_entry();
        self.start_instance(true);
        self.let_this_escape(true);
        self.take_on_contract(None, None, &[]);
        // The superclass's constructor has run, and may have called this class's methods.
        self.havoc(&Region::Everything, &[], None);
        self.allocate_some();
        let superclass = class(self.db, self.class).and_then(|it| it.superclass.as_ref());
        let Some((superclass, this)) = superclass.zip(self.activation.this.clone()) else { return };
        for &owner in invariant_owners(self.db, superclass.class) {
            let scope = self.code_scope();
            let holds = self.invariant(&scope, owner, false, &this);
            self.assume(holds);
        }
    }

    /// Proves that an inherited method keeps this class's invariants, and meets the contract of `required`.
    pub fn inherited_method(&mut self, id: MethodId, required: MethodId, span: Span) {
        self.enter(Kind::Method, None, span, true);
        self.adopt_contract(required);
        self.activation.is_helper = contract(self.db, id).is_helper;
        let arguments = self.receive_declared(required);
        self.mark_entry();
        let this = self.activation.this.clone();
        self.take_on_contract(None, this.as_ref(), &arguments);
        // For a record's implicit `toString`, `equals` and `hashCode`, only the contract in `Object` is known.
        let is_implicit =
            method(self.db, id).flags.contains(Flags::IMPLICIT) && accessed_component(self.db, id).is_none();
        let of_object = overridden_methods(self.db, id).iter().find(|it| it.class.0 == OBJECT);
        let declared = method(self.db, of_object.filter(|_| is_implicit).map_or(id, |it| *it));
        let operand = |ty: &Type| Expr::new(ExprKind::Error, ty.clone(), span);
        let call = jvouch_core::Call {
            method: declared.id,
            dispatch: None,
            receiver: Some(Expr::new(ExprKind::This(self.class), Type::class(self.class), span)),
            arguments: declared.parameters.iter().map(|it| operand(&it.ty)).collect(),
            throws: declared.throws.clone(),
            span,
        };
        let invocation = self.invocation_of(&call, this, &arguments);
        let result = self.call(&invocation);
        self.leave((!declared.result.is_void()).then_some(result), span);
    }
}
