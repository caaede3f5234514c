//! Written frames and `\locset` expressions as regions.

use jvouch_contracts::{ElementKind, HeapField, as_spec, extends, group_members};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, FieldId, Flags, SpecType, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, field};

use super::Translator;
use super::{Scope, Symbol};
use crate::emitter::null;
use crate::memory::{LOCSET, Region};

impl Translator<'_> {
    pub(crate) fn region(&mut self, scope: &Scope, expr: &Expr) -> Region {
        match (&expr.kind, as_spec(expr)) {
            (ExprKind::Conditional { condition, then, otherwise }, _) => {
                let condition = self.term(scope, condition);
                let then = self.region(&scope.under(&condition), then).guarded(&condition);
                let otherwise = self.region(&scope.under(&condition.not()), otherwise).guarded(&condition.not());
                Region::Union(vec![then, otherwise])
            }
            (ExprKind::Field { receiver, field: id }, _) if field(self.db, *id).flags.contains(Flags::MODEL) => self
                .model_region(scope, receiver.as_deref(), *id)
                .unwrap_or_else(|| Region::Set(self.term(scope, expr))),
            (ExprKind::Call(call), _) => self.pure_region(scope, call, expr),
            (_, Some(SpecExpr::Let { variable, value, body })) => {
                let mut inner = scope.clone();
                inner.variables.push((variable.id, self.term(scope, value)));
                self.region(&inner, body)
            }
            (_, Some(SpecExpr::Old(operand))) => self.region(&scope.before(), operand),
            (_, Some(SpecExpr::Locations(locations))) => self.locations(scope, locations),
            (_, Some(SpecExpr::Quantified { variables, range, body, .. })) => {
                let (inner, bound, domain) = self.bind(scope, variables, range.as_ref());
                Region::Over(bound, Box::new(self.region(&inner, body).guarded(&domain)))
            }
            (_, Some(SpecExpr::BuiltIn(BuiltIn::AllFields, operands))) => {
                Region::Union(operands.iter().map(|it| Region::Object(self.term(scope, it))).collect())
            }
            (
                _,
                Some(SpecExpr::BuiltIn(
                    built_in @ (BuiltIn::SetUnion | BuiltIn::SetMinus | BuiltIn::Intersect),
                    operands,
                )),
            ) => {
                let regions: Vec<Region> = operands.iter().map(|it| self.region(scope, it)).collect();
                let combined = regions.into_iter().reduce(|a, b| match built_in {
                    BuiltIn::SetMinus => Region::Minus(Box::new(a), Box::new(b)),
                    BuiltIn::Intersect => Region::Intersection(Box::new(a), Box::new(b)),
                    _ => Region::Union(vec![a, b]),
                });
                combined.unwrap_or(Region::EMPTY)
            }
            (_, Some(SpecExpr::Result)) | (_, None) => Region::Set(self.term(scope, expr)),
            _ => Region::Set(self.unsupported(expr.span, "this set of locations", LOCSET)),
        }
    }

    /// The region that a model field of type `\locset` represents, if the receiver's static class determines it.
    fn model_region(&mut self, scope: &Scope, receiver: Option<&Expr>, id: FieldId) -> Option<Region> {
        let (object, known) = self.receiver(scope, receiver, id.class);
        let (class, (value, such_that)) = *jvouch_contracts::representations(self.db, id, known).first()?;
        if such_that
            || !extends(self.db, known, class)
            || self.symbols.is_expanding(Symbol::Model(id))
            || !self.is_usable(value)
        {
            return None;
        }
        self.reveal(known, id);
        self.assume_invariants_on_read(scope, HeapField::Declared(id), &object, known);
        let inner = self.nested_scope(scope, class, receiver.map(|_| &object));
        Some(self.expanding(Symbol::Model(id), |this| this.region(&inner, value)))
    }

    pub(crate) fn set_value(&mut self, scope: &Scope, expr: &Expr) -> Term {
        match self.region(scope, expr) {
            Region::Set(set) => set,
            region if scope.binders.is_empty() => self.region_value(&region, &scope.now),
            region => {
                let (bound, place) = self.any_place();
                let exists = if scope.is_symbolic() { Term::bool(true) } else { self.is_not_new(&place, &scope.now) };
                let inside = self.contains(&region, &place).and(&exists);
                let (set, binders) = self.value_depending_on(scope, &[&inside], "set", LOCSET);
                let is_member = self.is_member(&set, &place);
                self.assume(Term::for_each([binders, bound].concat(), &is_member, is_member.equals(&inside)));
                set
            }
        }
    }

    pub(crate) fn locations<'a>(&mut self, scope: &Scope, locations: impl IntoIterator<Item = &'a Location>) -> Region {
        // A frame need not be well defined: the fields of null, and the elements past an array's end, are simply no
        // locations.
        let scope = Scope { is_checked: false, limits_reads: false, ..scope.clone() };
        Region::Union(locations.into_iter().map(|it| self.location(&scope, it)).collect())
    }

    fn location(&mut self, scope: &Scope, location: &Location) -> Region {
        if !location.expressions().into_iter().all(|it| self.is_usable(it)) {
            return Region::Everything;
        }
        match &location.kind {
            LocationKind::Everything => Region::Everything,
            LocationKind::Field { receiver, field } => {
                let (object, class) = self.receiver(scope, receiver.as_ref(), field.class);
                self.data_group(scope, *field, &object, class)
            }
            LocationKind::Elements { array, first, last } => {
                let object = self.term(scope, array);
                let kind = array.ty.element().map(ElementKind::of_element);
                if let (Some(kind), None, None) = (kind, first, last) {
                    return Region::Location(HeapField::Elements(kind), object);
                }
                let from = first.as_ref().map_or(null(), |it| self.term(scope, it));
                let to = match last {
                    Some(last) => self.term(scope, last).plus(&Term::int(1)),
                    None => self.length(&object),
                };
                Region::Range { kind, array: object, from, to }
            }
            LocationKind::AllFields(object) => Region::Object(self.term(scope, object)),
            LocationKind::AllStatics(ty) => {
                let declared = ty.class_id().and_then(|it| class(self.db, it));
                let fields = declared
                    .into_iter()
                    .flat_map(|it| (0..it.fields.len() as u32).map(|index| FieldId { class: it.id, index }));
                Region::Union(
                    fields
                        .map(HeapField::Declared)
                        .filter(|it| it.is_static(self.db))
                        .map(|it| Region::Location(it, null()))
                        .collect(),
                )
            }
            LocationKind::Set(set) if set.ty == Type::Spec(SpecType::LocSet) => self.region(scope, set),
            LocationKind::Set(other) => Region::Set(self.unsupported(other.span, "this location", LOCSET)),
            LocationKind::Local(_) => Region::EMPTY,
        }
    }

    /// The field, with the locations that are in its group and the model fields that may change with it.
    fn data_group(&mut self, scope: &Scope, id: FieldId, object: &Term, receiver: ClassId) -> Region {
        let fields = [id].into_iter().chain(jvouch_contracts::dependent_models(self.db, id));
        self.reveal(receiver, id);
        let mut regions: Vec<Region> =
            fields.map(|it| Region::Location(HeapField::Declared(it), object.clone())).collect();
        if self.symbols.is_expanding(Symbol::Group(id)) {
            return Region::Union(regions);
        }
        for (class, member) in group_members(self.db, id, receiver) {
            if self.hides(id, class, receiver) {
                continue;
            }
            if let (true, LocationKind::Field { field, .. }) =
                (HeapField::Declared(id).is_static(self.db), &member.kind)
            {
                regions.push(Region::Field(HeapField::Declared(*field)));
                continue;
            }
            let inner = self.nested_scope(scope, class, Some(object));
            let region = self.expanding(Symbol::Group(id), |this| this.location(&inner, member));
            regions.push(region.guarded(&self.is_instance_of(object, receiver, class)));
        }
        Region::Union(regions)
    }
}
