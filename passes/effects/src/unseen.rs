//! The facts of a method with no body, from its contract and its signature.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, class, field, method};

use crate::collect::Collector;
use crate::facts::{Edge, Fact, Value};
use crate::library;
use crate::node::{Binding, Carry, Node, Step};
use crate::summary::{Root, Traits};

/// Whether a method with no body may return a new object on each call. Its overriders are analysed separately.
fn may_make_result(db: &dyn Db, id: MethodId, is_own: bool) -> bool {
    let (declared, called) = (method(db, id), contract(db, id));

    let is_class = declared.result.is_class(ClassId::named("java/lang/Class"));
    let is_element = called.built_in && matches!(declared.result, Type::Variable(_));
    let is_computed = |it: &Expr| {
        is_immutable(&declared.result) && Part::Expr(it).has_expr(&mut |it| matches!(&it.kind, jvouch_semantics::tree::ExprKind::Call(call) if !method(db, call.method).flags.contains(Flags::MODEL)))
    };
    let is_kept = called.ensures().filter_map(defining_value).any(|it| !is_computed(it))
        || is_class
        || is_element
        || declared.flags.contains(Flags::MODEL);
    is_reference(&declared.result) && !is_kept && (!is_own || is_immutable(&declared.result))
}

fn names_state(promise: &Expr) -> bool {
    use jvouch_semantics::tree::ExprKind::{Call, Field};
    Part::Expr(promise).has_expr(&mut |it| matches!(it.kind, Field { .. } | Call(_)))
}

impl Collector<'_> {
    pub(crate) fn missing_body(&mut self, id: MethodId) {
        let (db, declared, called) = (self.db, method(self.db, id), contract(self.db, id));
        let is_own = is_source(db, id.class) && !declared.flags.contains(Flags::NATIVE);
        let is_implicit = is_own && declared.flags.contains(Flags::IMPLICIT);

        let returns_this = called.sure_result().is_some_and(is_this);
        // A write to a new view may change an older object.
        let is_view = called.built_in && !shared_by_result(db, id).is_empty();
        let is_fresh = is_implicit && matches!(declared.result, Type::Array(_))
            || called.ensures().any(promises_fresh_result) && !is_view;
        if !(is_own && declared.flags.contains(Flags::ABSTRACT)) || called.by_user {
            self.push(Fact::Return(if is_fresh {
                Value::Fresh
            } else if returns_this {
                self.this
            } else {
                Value::Any
            }));
        }
        if is_fresh || !returns_this && may_make_result(db, id, is_own) {
            self.out.traits |= Traits::MAKES_OBJECTS;
        }
        let written: Vec<HeapField> = self
            .out
            .facts
            .iter()
            .filter_map(|it| if let Fact::Write { slot, .. } = it { Some(*slot) } else { None })
            .collect();
        written.into_iter().for_each(|slot| self.push(Fact::Store { slot, value: Value::Any }));
        if is_fresh || is_implicit || !called.has_frame() && !is_own {
            self.push(Fact::Store { slot: HeapField::Elements(ElementKind::Reference), value: Value::Any });
        }
        if is_implicit {
            self.throws_anything(declared.name == "valueOf");
            return self.implicit_member(id);
        }
        if declared.is_constructor() && library::calls_new_object(db, id) {
            self.out.traits |= Traits::LEAKS_THIS;
        }
        if is_own && !called.by_user && is_closed(db, id.class) {
            return;
        }
        let are_throws_known = called.built_in && called.has_frame() || is_own && is_specified(db, id);
        self.throws_anything(!are_throws_known);
        if called.is_pure {
            return self.reads_of_unseen_code(id, is_own);
        }

        self.out.traits |= Traits::VARIES;
        // No clause says what such a pure method reads.
        if called.built_in
            && !declared.is_static()
            && declared.result.is_primitive()
            && !called.ensures().any(names_state)
        {
            self.out.traits |= Traits::READS_ANYTHING;
        }
        if !called.has_frame() {
            called.ensures().for_each(|it| self.writes_what_it_promises(it, declared.parameters.len()));
        }
        if is_own
            && !declared.is_static()
            && !(called.has_frame() && self.out.facts.iter().all(|it| !matches!(it, Fact::Write { .. })))
        {
            self.push(Fact::Write { object: self.this, slot: HeapField::Hidden });
        }
        if !is_own && !called.has_frame() {
            self.out.traits |= Traits::OPAQUE | Traits::READS_ANYTHING | Traits::LEAKS_THIS;
            if !library::narrows_callbacks(db, id) {
                self.refer(Node::Callbacks, Value::Any, Carry::all(), Edge::Indirect);
            }
        }
    }

    /// A record's `equals`, `hashCode` and `toString` call those of its components.
    fn implicit_member(&mut self, id: MethodId) {
        if !method(self.db, id).is_static() {
            self.out.traits |= Traits::READS_ANYTHING;
            let fields = class(self.db, id.class).into_iter().flat_map(|it| &it.fields);
            for component in fields.filter(|it| !it.flags.contains(Flags::STATIC)) {
                let steps = library::run_on_contents(self.db, id.class, &component.ty);
                self.take_steps(steps.into_iter().map(|it| Step { binding: Binding::Any, ..it }));
            }
        }
    }

    /// Treats the state in the postcondition as written, since a method with no frame and no body may change any of it.
    fn writes_what_it_promises(&mut self, postcondition: &Expr, parameters: usize) {
        let mut promised = Collector::new(self.db, self.class);
        promised.locals = (0..parameters as u32).map(|it| (LocalId(it), Value::Root(Root::Parameter(it)))).collect();
        promised.out.temporaries = self.out.temporaries;
        promised.spec(postcondition);
        self.out.temporaries = promised.out.temporaries;
        let by_user = is_source(self.db, self.class);
        for fact in promised.out.facts {
            match fact {
                Fact::Read { object, slot }
                    if by_user && !slot.is_final(self.db) && !matches!(slot, HeapField::State(_)) =>
                {
                    let is_model = matches!(slot, HeapField::Declared(id) if field(self.db, id).flags.intersects(Flags::MODEL | Flags::GHOST));
                    let mentions_old =
                        Part::Expr(postcondition).has_expr(&mut |it| matches!(as_spec(it), Some(SpecExpr::Old(_))));
                    if is_model || mentions_old || object != Value::Any {
                        self.push(Fact::Write { object, slot });
                        self.push(Fact::Store { slot, value: Value::Any });
                    }
                }
                Fact::Load { .. } | Fact::Copy { .. } => self.push(fact),
                _ => {}
            }
        }
    }

    fn reads_what_is_accessible(&mut self, id: MethodId) {
        let (mut listed, parameters) =
            (Collector::new(self.db, self.class), method(self.db, id).parameters.len() as u32);
        listed.locals = (0..parameters).map(|it| (LocalId(it), Value::Root(Root::Parameter(it)))).collect();
        (listed.out.temporaries, listed.in_spec) = (self.out.temporaries, true);
        contract(self.db, id)
            .cases
            .iter()
            .filter_map(|it| it.accessible())
            .flatten()
            .for_each(|it| listed.location(it));
        self.out.temporaries = listed.out.temporaries;
        if listed.out.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST) {
            self.out.traits |= Traits::READS_ANYTHING;
        }
        for fact in listed.out.facts {
            match fact {
                Fact::Write { object, slot } => self.push(Fact::Read { object, slot }),
                Fact::Load { .. } | Fact::Copy { .. } | Fact::Read { .. } => self.push(fact),
                _ => {}
            }
        }
    }

    /// Adds the reads of a pure method whose code is not available and whose contract does not fix its result.
    fn reads_of_unseen_code(&mut self, id: MethodId, is_own: bool) {
        let (declared, called) = (method(self.db, id), contract(self.db, id));

        if called.fixes_result() || called.is_stateless {
            return;
        }
        if called.cases.iter().any(|it| it.accessible().is_some()) {
            return self.reads_what_is_accessible(id);
        }
        let has_state = !declared.is_static() && !is_immutable(&Type::class(id.class));
        if is_own && has_state {
            heap_fields_of(self.db, &Type::class(id.class))
                .into_iter()
                .for_each(|slot| self.push(Fact::Read { object: self.this, slot }));
        }
        let takes_state = declared.parameters.iter().any(|it| !is_immutable(&it.ty));
        if !is_own && (has_state && !declared.is_constructor() || takes_state) {
            // An identity hash differs from one fresh object to the next.
            let shows_identity =
                declared.name.contains("ashCode") || declared.name == "toString" && id.class.0 == OBJECT;
            self.out.traits |= Traits::READS_ANYTHING | if shows_identity { Traits::VARIES } else { Traits::empty() };
        }
    }
}

/// Whether all subclasses are known, so that an abstract method does only what their overriders do.
fn is_closed(db: &dyn jvouch_semantics::Db, id: jvouch_semantics::model::ClassId) -> bool {
    let has = |id, flags| jvouch_semantics::class(db, id).is_some_and(|it| it.flags.intersects(flags));
    has(id, Flags::SEALED)
        && jvouch_contracts::descendants(db, id).iter().all(|it| has(*it, Flags::SEALED | Flags::FINAL))
}
