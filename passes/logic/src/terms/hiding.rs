//! Information hiding for model fields.
//!
//! A client that knows an object only through a supertype's model fields is proved without their representations, so
//! its proof stays valid when they change. If the client could observe the difference, the class is *revealed* and its
//! representations are used.

use jvouch_contracts::*;
use jvouch_effects::{Object, Objects};
use jvouch_escape::is_confined;
use jvouch_escape::is_encapsulated;
use jvouch_semantics::model::{ClassId, FieldId};
use jvouch_semantics::tree::{Expr, ExprKind, Location, LocationKind, Part};

use super::Translator;
use crate::memory::{Memory, Region};

impl Translator<'_> {
    /// Whether the representation in `class` is hidden from this unit, which then treats the model field as a plain
    /// field.
    pub(crate) fn hides(&mut self, model: FieldId, class: ClassId, receiver: ClassId) -> bool {
        let (own, members) = (representations(self.db, model, class), group_members(self.db, model, class));
        let is_hidden = !extends(self.db, receiver, class)
            && !self.vocabulary.revealed.contains(&class)
            && !extends(self.db, self.class, model.class)
            && members
                .iter()
                .filter(|(owner, _)| *owner == class)
                .all(|(_, it)| self.member_field(class, it).is_some())
            && own
                .iter()
                .all(|(owner, (value, such_that))| *owner == class && !such_that && self.reads_only(class, value));
        if is_hidden {
            self.vocabulary.hidden.insert((model, class));
        }
        is_hidden
    }

    /// The class's field that a member of a data group names, either directly or as the array whose elements it lists.
    fn member_field(&self, class: ClassId, member: &Location) -> Option<FieldId> {
        let id = match &member.kind {
            LocationKind::Field { receiver: Some(receiver), field } if is_this(receiver) => *field,
            LocationKind::Elements {
                array: Expr { kind: ExprKind::Field { receiver: Some(receiver), field }, .. },
                ..
            } if is_this(receiver) && is_confined(self.db, *field) => *field,
            _ => return None,
        };
        (id.class == class && !HeapField::Declared(id).is_model(self.db)).then_some(id)
    }

    /// The hidden model fields that read a member of a written data group.
    pub(crate) fn overlapping_models(&self, written: &Region) -> Region {
        let (hidden, mut regions) = (self.hidden_classes(), Vec::new());
        for (guard, part) in written.parts() {
            let Region::Location(HeapField::Declared(group), object) = part else { continue };
            for &(model, class) in
                hidden.iter().filter(|(model, class)| model != group && hidden.contains(&(*group, *class)))
            {
                let members: Vec<FieldId> = group_members(self.db, *group, class)
                    .iter()
                    .filter_map(|(_, it)| self.member_field(class, it))
                    .collect();
                let mut is_member =
                    |it: &Expr| matches!(it.kind, ExprKind::Field { field, .. } if members.contains(&field));
                let overlaps = representations(self.db, model, class)
                    .iter()
                    .any(|(_, (value, _))| Part::Expr(value).has_expr(&mut is_member));
                let is_listed = written.parts().iter().any(|(when, it)| {
                    *when == guard
                        && matches!(it, Region::Location(heap_field, of) if *heap_field == HeapField::Declared(model) && of == object)
                });
                regions.extend(
                    (overlaps && !is_listed)
                        .then(|| Region::Location(HeapField::Declared(model), object.clone()).guarded(&guard)),
                );
            }
        }
        Region::Union(regions)
    }

    fn reads_only(&self, class: ClassId, representation: &Expr) -> bool {
        let is_foreign = |id: FieldId| id.class != class && !is_in_jdk(self.db, id.class);
        is_encapsulated(self.db, representation)
            && !Part::Expr(representation)
                .has_expr(&mut |it| matches!(it.kind, ExprKind::Field { field, .. } if is_foreign(field)))
    }

    /// Reveals the representations that the static type of the receiver determines, after a use of the model field.
    pub(crate) fn reveal(&mut self, receiver: ClassId, model: FieldId) {
        let db = self.db;
        let classes = representations(db, model, receiver).into_iter().map(|(class, _)| class);
        self.vocabulary.revealed.extend(classes.filter(|it| extends(db, receiver, *it) && *it != model.class));
    }

    pub(crate) fn reveal_what_was_touched(&mut self) {
        self.known_fields().into_iter().for_each(|heap_field| self.reveal_if_written(&Region::Field(heap_field)));
    }

    /// Translates an inferred write into the hidden model fields that it changes. Also returns the write itself, unless
    /// those fields cover it.
    pub(crate) fn hidden_writes<'a>(
        &self,
        heap_field: HeapField,
        objects: &'a Objects,
    ) -> (Vec<(FieldId, Objects)>, Option<&'a Objects>) {
        let (mut models, mut is_covered) = (Vec::new(), false);
        for (model, class) in self.hidden_classes() {
            let is_own = matches!(heap_field, HeapField::Declared(id) if id.class == class);
            let is_held = |id: &FieldId| id.class == class && is_confined(self.db, *id);
            let owner = |object: &Object| match object {
                _ if is_own => Some(object.clone()),
                _ if !heap_field.is_open_to_libraries(self.db) => None,
                Object::Path(root, path) => {
                    path.split_last().filter(|(last, _)| is_held(last)).map(|(_, way)| Object::Path(*root, way.into()))
                }
                _ => Some(Object::Any),
            };
            let owners: Vec<Object> = objects.iter().filter_map(owner).collect();
            is_covered |= is_own || owners.len() == objects.iter().count() && !objects.is_any();
            models.extend(owners.into_iter().map(|it| (model, Objects::from(it))));
        }
        // If the caller has a frame, the write itself must be checked against it.
        (models, (!is_covered || !self.activation.writable.is_empty()).then_some(objects))
    }
}

impl Memory<'_> {
    pub(crate) fn hidden_classes(&self) -> Vec<(FieldId, ClassId)> {
        self.vocabulary.hidden.iter().copied().filter(|(_, class)| !self.vocabulary.revealed.contains(class)).collect()
    }

    pub(crate) fn reveal_if_written(&mut self, written: &Region) {
        for (_, class) in self.hidden_classes() {
            let may_touch = match written {
                Region::Location(heap_field, _) | Region::Field(heap_field) => {
                    matches!(heap_field, HeapField::Declared(id) if id.class == class)
                }
                Region::Range { .. }
                | Region::Object(_)
                | Region::Libraries
                | Region::Unspecified
                | Region::Everything => false,
                _ => true,
            };
            self.vocabulary.revealed.extend(may_touch.then_some(class));
        }
    }
}
