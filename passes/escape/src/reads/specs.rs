//! What the forms of a spec read: quantifiers, model fields, states and the built-in functions.

use jvouch_semantics::model::StateId;

use super::*;

impl<'db> Reader<'db> {
    pub(super) fn spec(&mut self, context: Context, spec: &'db SpecExpr, expr: &'db Expr) -> Objects {
        match spec {
            SpecExpr::Result => self.variable(context, None, Objects::new()),
            SpecExpr::Quantified { variables, .. } => {
                for variable in variables {
                    let any = self.root(Root::Anywhere, &variable.ty);
                    self.variable(context, Some(variable.id), any);
                }
                self.children(context, expr)
            }
            SpecExpr::Let { variable, value, body } => {
                let objects = self.value(context, value);
                self.variable(context, Some(variable.id), objects);
                self.value(context, body)
            }
            SpecExpr::Description(description) => {
                self.description(context, description);
                Objects::new()
            }
            SpecExpr::BuiltIn(BuiltIn::NonNullElements, operands) => {
                for operand in operands {
                    let (mut objects, mut ty) = (self.value(context, operand), &operand.ty);
                    self.note(&objects, HeapField::Hidden);
                    while let Some(row) = ty.element().filter(|it| it.element().is_some_and(is_reference)) {
                        (objects, ty) = (self.inside(&objects, Slot::Content, row), row);
                        self.note(&objects, HeapField::Hidden);
                    }
                }
                Objects::new()
            }
            SpecExpr::BuiltIn(BuiltIn::Steps, operands) => {
                let Some(Expr { kind: ExprKind::Field { receiver: Some(start), field }, ty, .. }) = operands.first()
                else {
                    return self.root(Root::Anywhere, &expr.ty);
                };
                self.children(context, expr);
                let mut objects = self.value(context, start);
                // Two steps are enough, because further steps along the field stay in the same region.
                for _ in 0..2 {
                    objects = &objects | &self.field(Some(objects.clone()), *field, ty);
                }
                objects
            }
            // A set of locations depends only on the paths to them, not on their values.
            _ => self.children(context, expr),
        }
    }

    fn description(&mut self, context: Context, description: &'db Description) {
        for (target, state) in description.atoms() {
            let objects = self.value(context, target);
            if let State::Declared(state) = state {
                self.state(objects, state);
            }
        }
    }

    /// The most specific class that the object is known to have.
    fn class_of(&self, object: Option<RegionId>, declaring: ClassId) -> ClassId {
        let known = object.map_or(Some(self.holder), |it| self.found.regions.all[it].ty.class_id());
        known.filter(|it| extends(self.db, *it, declaring)).unwrap_or(declaring)
    }

    fn state(&mut self, objects: Objects, state: StateId) {
        self.note(&objects, HeapField::State(state));
        for this in objects {
            for (class, definition) in state_definitions(self.db, state, self.class_of(this, state.class)) {
                let Some((first, _)) = definition.atoms().first().copied() else { continue };
                let context = Context { text: Text::Definition(first.span), class, this };
                if self.entered.insert(context) {
                    self.description(context, definition);
                }
            }
        }
    }

    pub(super) fn model_field(&mut self, objects: Objects, id: FieldId, ty: &Type) -> Objects {
        self.note(&objects, HeapField::Declared(id));
        let mut results = Objects::new();
        for this in objects {
            let known = self.class_of(this, id.class);
            let definitions = representations(self.db, id, known);
            for &(class, (value, _)) in &definitions {
                let context = Context { text: Text::Definition(value.span), class, this };
                let objects = if self.entered.insert(context) { self.value(context, value) } else { Objects::new() };
                results.extend(self.variable(context, None, objects));
            }
            if definitions.iter().all(|(class, (_, such_that))| *such_that || !extends(self.db, known, *class)) {
                self.data_group(this, id, known);
                results.extend(self.root(Root::Anywhere, ty));
            }
        }
        results
    }

    fn data_group(&mut self, this: Option<RegionId>, group: FieldId, known: ClassId) {
        for (class, member) in group_members(self.db, group, known) {
            let context = Context { text: Text::Definition(member.span), class, this };
            if !self.entered.insert(context) {
                continue;
            }
            let object = member.expressions().first().map(|it| (self.value(context, it), &it.ty));
            match (&member.kind, object) {
                (LocationKind::Field { field: id, .. }, object) => {
                    _ = self.field(object.map(|it| it.0), *id, &Type::Void)
                }
                (_, Some((objects, ty))) => self.read_all(&objects, ty),
                _ => {}
            }
        }
    }
}
