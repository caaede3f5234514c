//! Warnings where an invariant reads what other code may write without restoring it.

use jvouch_contracts::*;
use jvouch_effects::{Node, Object, Objects, Root, Summary, Traits, summary};
use jvouch_semantics::model::{ClassId, Code, Diagnostic, FieldId, Flags, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, captured_in_specs, class, field};

use crate::lowerer::Lowerer;

impl Lowerer<'_> {
    pub(super) fn warn_of_exposure(&mut self) {
        let (db, class) = (self.db, self.class);
        let read = summary(db, Node::Invariants(class));
        for is_static in [false, true] {
            for invariant in invariants(db, class, is_static) {
                let is_deep = !reads_only_own_fields(db, invariant);
                for (owner, expr) in unfolded(db, class, invariant) {
                    self.warn_of_inherited(invariant, expr);
                    self.warn_of_surroundings(invariant, owner, expr, read);
                    self.warn_of_unnamed_objects(invariant, expr, is_deep);
                    if let ExprKind::Field { field: id, .. } = expr.kind {
                        (!is_static).then(|| self.warn_of_static(invariant, id));
                        (is_deep && is_read_through(db, read, id)).then(|| self.warn_of_holder(invariant, id, read));
                    }
                }
            }
        }
        self.warn_of_what_queries_read(read);
        self.trust_compiled_superclasses(read);
    }

    fn warn_of_what_queries_read(&mut self, read: &Summary) {
        let (db, class) = (self.db, self.class);
        let mut all = invariants(db, class, false).chain(invariants(db, class, true));
        let deep = all.find(|it| !reads_only_own_fields(db, it) || has_call(it));
        let Some(invariant) = deep.filter(|_| self.diagnostics.iter().all(|it| it.code != Code::Exposed)) else {
            return;
        };
        let with_query = |is_static| {
            invariants(db, class, is_static).find(|it| unfolded(db, class, it).iter().any(|(_, it)| has_call(it)))
        };
        let (of_instance, of_class) = (with_query(false), with_query(true));
        for slot in read.reads.keys() {
            let HeapField::Declared(id) = *slot else { continue };
            if is_source(db, id.class) && is_read_through(db, read, id) {
                self.warn_of_holder(invariant, id, read);
            }
            if let Some(invariant) = of_instance {
                self.warn_of_static(invariant, id);
            }
            if let Some(invariant) = of_class
                && slot.is_static(db)
                && !slot.is_final(db)
                && !dependent_invariants(db, *slot, None).contains(&class)
            {
                let what = format!("the static field `{}` through a query", field(db, id).name);
                self.expose(invariant, invariant.span, &what, "so a write to it is not checked");
            }
        }
    }

    /// A dependency was proved without this class's invariants, so its writes to other objects do not restore them.
    fn trust_compiled_superclasses(&mut self, read: &Summary) {
        let (db, class) = (self.db, self.class);
        let Some(invariant) = invariants(db, class, false).next() else { return };
        for slot in read.reads.keys().filter(|it| !it.is_final(db) && !it.is_static(db) && !it.is_model(db)) {
            if let HeapField::Declared(id) = *slot
                && extends(db, class, id.class)
                && !is_source(db, id.class)
                && !is_in_jdk(db, id.class)
            {
                let name = field(db, id).name;
                self.trust(invariant.span, format!("no dependency breaks an invariant by writing the field `{name}`"));
            }
        }
    }

    fn warn_of_inherited(&mut self, invariant: &Expr, expr: &Expr) {
        if reads_inherited_library_state(self.db, expr) {
            let what = "what the class inherits from the JDK";
            self.expose(invariant, invariant.span, what, "whose methods do not restore it");
        }
    }

    /// The enclosing instance and the captured variables. The expression stands in the class `owner`.
    fn warn_of_surroundings(&mut self, invariant: &Expr, owner: ClassId, expr: &Expr, read: &Summary) {
        let db = self.db;
        let is_outer = |it: &Expr| matches!(unconverted(it).kind, ExprKind::This(class) if class != owner);
        let reads_others =
            || read.traits.contains(Traits::READS_ANYTHING) || changing_reads(db, read).any(|it| *it == Object::Any);
        let captured = |id| captured_in_specs(db, owner).iter().find(|it| it.id.as_captured() == id);
        let what = match &expr.kind {
            ExprKind::Field { field: id, receiver: Some(receiver) }
                if is_outer(receiver) && (!HeapField::Declared(*id).is_final(db) || is_read_through(db, read, *id)) =>
            {
                format!("the field `{}` of the enclosing instance", field(db, *id).name)
            }
            ExprKind::Call(call) if call.receiver.iter().chain(&call.arguments).any(is_outer) && reads_others() => {
                "the enclosing instance".to_owned()
            }
            ExprKind::Local(id) if !is_immutable(&expr.ty) && reads_others() => {
                if let Some(variable) = captured(*id) {
                    let what = format!("the object in `{}`", variable.name);
                    self.expose(invariant, invariant.span, &what, "which is captured");
                }
                return;
            }
            _ => return,
        };
        self.expose(invariant, invariant.span, &what, "whose own code does not restore it");
    }

    /// The objects that it reaches by a quantifier or through ghost state, where no use of a field shows who holds them.
    fn warn_of_unnamed_objects(&mut self, invariant: &Expr, expr: &Expr, is_deep: bool) {
        let db = self.db;
        let is_ghostly = |object: &Expr| match &unconverted(object).kind {
            _ if is_immutable(&object.ty) => false,
            ExprKind::Field { field: id, .. } => {
                field(db, *id).flags.contains(Flags::GHOST) && !is_in_jdk(db, id.class)
            }
            ExprKind::Spec(spec) => matches!(**spec, SpecExpr::BuiltIn(BuiltIn::SeqGet | BuiltIn::MapGet, _)),
            _ => false,
        };
        let reads_ghostly = match &expr.kind {
            ExprKind::Field { receiver: Some(object), field: id } => {
                !HeapField::Declared(*id).is_final(db) && is_ghostly(object)
            }
            ExprKind::Element { array, .. } => is_ghostly(array),
            ExprKind::Call(call) => call.receiver.iter().chain(&call.arguments).any(is_ghostly),
            _ => false,
        };
        if reads_ghostly {
            self.expose(invariant, invariant.span, "the objects in its ghost state", "which any code may hold");
        }
        if let Some(SpecExpr::Quantified { variables, .. }) = as_spec(expr)
            && is_deep
            && variables.iter().any(|it| !is_immutable(&it.ty))
        {
            self.expose(invariant, invariant.span, "the objects that it ranges over", "which any code may hold");
        }
    }

    fn warn_of_static(&mut self, invariant: &Expr, id: FieldId) {
        if HeapField::Declared(id).is_static(self.db) && !HeapField::Declared(id).is_final(self.db) {
            let what = format!("the static field `{}`", field(self.db, id).name);
            self.expose(invariant, invariant.span, &what, "which all instances share");
        }
    }

    fn warn_of_holder(&mut self, invariant: &Expr, id: FieldId, read: &Summary) {
        let (db, declared) = (self.db, field(self.db, id));
        let held = contents(db, id).class.as_ref().unwrap_or(&declared.ty).class_id();
        let reads_within = declared.ty.element().is_some_and(|it| !is_immutable(it))
            && changing_reads(db, read).any(|it| *it == Object::Any);
        let holds_objects = declared
            .ty
            .as_class()
            .is_some_and(|it| is_kind_of_container(db, it.class) && !it.arguments().iter().all(is_immutable));
        let is_inside = |(slot, objects): (&HeapField, &Objects)| {
            objects.is_any()
                && !slot.is_final(db)
                && !matches!(slot, HeapField::Declared(id) if !is_source(db, id.class))
        };
        if holds_objects && read.reads.iter().any(is_inside) {
            self.expose(
                invariant,
                invariant.span,
                &format!("the elements of `{}`", declared.name),
                "which other code may hold",
            );
        }
        if held.is_some_and(|it| is_let_out_by_dependency(db, it)) {
            let what = format!("the object in `{}`", declared.name);
            self.expose(invariant, invariant.span, &what, "which its own class may let out");
        }
        let own = exposure(db, id).or_else(|| self_exposure(db, held?)).map(|it| ("the object", it));
        let Some((what, exposure)) =
            own.or_else(|| Some(("an object", element_exposure(db, id).filter(|_| reads_within)?)))
        else {
            return;
        };
        let (place, why) = match exposure {
            Exposure::NotPrivate(span) => (span.unwrap_or(invariant.span), "which is not private"),
            Exposure::TakenIn(span) => (span, "which is taken in here"),
            Exposure::Cloned(span) => (span, "which a clone may share"),
            Exposure::LetOut(span) => (span, "which is let out here"),
        };
        self.expose(invariant, place, &format!("{what} in `{}`", declared.name), why);
    }

    fn expose(&mut self, invariant: &Expr, place: Span, what: &str, why: &str) {
        let mut warning = Diagnostic::new(Code::Exposed, place, format!("an invariant reads {what}, {why}"));
        if self.diagnostics.iter().all(|it| it.message != warning.message) {
            let label = || (invariant.span, "whoever else writes it can break this".to_owned());
            warning.labels.extend((place != invariant.span).then(label));
            self.diagnostics.push(warning);
            self.trust(place, format!("no other code writes {what}"));
        }
    }
}

/// Each part of the invariant and of the model fields and states of `this` that it names, with the class that it stands in.
fn unfolded<'a>(db: &'a dyn Db, class: ClassId, invariant: &'a Expr) -> Vec<(ClassId, &'a Expr)> {
    let (mut parts, mut pending, mut seen) = (Vec::new(), vec![(class, invariant)], Vec::new());
    while let Some((owner, whole)) = pending.pop() {
        Part::Expr(whole).walk(&mut |part| {
            let Part::Expr(expr) = part else { return true };
            parts.push((owner, expr));
            let is_own = |it: &Expr| it.kind == ExprKind::This(owner);
            if let ExprKind::Field { receiver, field: id } = &expr.kind
                && receiver.as_deref().is_none_or(is_own)
                && !seen.contains(&HeapField::Declared(*id))
            {
                seen.push(HeapField::Declared(*id));
                pending.extend(representations(db, *id, class).into_iter().map(|(owner, (value, _))| (owner, value)));
            }
            let mut atoms: Vec<_> = as_description(expr).into_iter().flat_map(Description::atoms).collect();
            atoms.retain(|(target, _)| is_own(target));
            while let Some((_, state)) = atoms.pop() {
                let State::Declared(state) = state else { continue };
                if !seen.contains(&HeapField::State(state)) {
                    seen.push(HeapField::State(state));
                    for (owner, definition) in state_definitions(db, state, class) {
                        pending.extend(definition.atoms().into_iter().map(|(target, _)| (owner, target)));
                        atoms.extend(definition.atoms().into_iter().filter(|(target, _)| is_this(target)));
                    }
                }
            }
            true
        });
    }
    parts
}

/// Whether compiled code of the class may give `this` another name.
fn is_let_out_by_dependency(db: &dyn Db, id: ClassId) -> bool {
    let compiled = supertypes(db, id).iter().filter(|it| is_seen(db, **it) && !is_source(db, **it));
    let mut methods = compiled.filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
    methods.any(|it| !it.is_static() && summary(db, Node::Method(it.id)).traits.contains(Traits::LEAKS_THIS))
}

fn changing_reads<'a>(db: &'a dyn Db, read: &'a Summary) -> impl Iterator<Item = &'a Object> {
    read.reads.iter().filter(|(slot, _)| !slot.is_final(db)).flat_map(|(_, objects)| objects.iter())
}

/// Whether the invariants may read something that can change in the object that a field holds.
fn is_read_through(db: &dyn Db, read: &Summary, holder: FieldId) -> bool {
    let passes_there = |it: &Object| match it {
        Object::Path(root, path) => matches!(root, Root::This | Root::Statics) && path.contains(&holder),
        _ => true,
    };
    let declared = field(db, holder);
    !is_immutable(&declared.ty)
        && !declared.flags.intersects(Flags::GHOST | Flags::MODEL)
        && (read.traits.contains(Traits::READS_ANYTHING) || changing_reads(db, read).any(passes_there))
}

fn reads_inherited_library_state(db: &dyn Db, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(call) => {
            let called = contract(db, call.method);
            call.receiver.as_ref().is_some_and(is_this)
                && called.built_in
                && !called.is_stateless
                && is_kind_of_container(db, call.method.class)
        }
        ExprKind::Field { receiver: Some(receiver), field } => {
            is_this(receiver) && is_in_jdk(db, field.class) && !HeapField::Declared(*field).is_final(db)
        }
        _ => false,
    }
}
