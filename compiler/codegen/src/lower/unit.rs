//! The typed code of one top-level class, and the binary names of the classes that its code declares.

use jvouch_semantics::tree::{Body, MemberCode};

use super::*;

#[derive(Default)]
pub struct Unit {
    pub top: Option<ClassId>,
    pub bodies: Vec<(Body, Spelling)>,
    /// The index of each member's body, and of its code in that.
    positions: FxHashMap<Owner, (usize, usize)>,
    pub names: FxHashMap<ClassId, Name>,
    pub ids: FxHashMap<Name, ClassId>,
    /// The member whose code declares each local or anonymous class.
    pub declarers: FxHashMap<ClassId, Owner>,
}

/// What a class declares that has code, or may hold some.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Code(Owner, bool),
    Class(ClassId),
}

impl Unit {
    /// Types all the code of a file.
    pub fn all_of(source: &Source) -> Result<Vec<Unit>, Refusal> {
        let is_top_level = |id: &&ClassId| semantics::class(source.db, **id).is_some_and(|class| class.outer.is_none());
        semantics::named_classes_in(source.db, source.file)
            .iter()
            .filter(is_top_level)
            .map(|top| Unit::of(source, *top))
            .collect()
    }

    fn of(source: &Source, top: ClassId) -> Result<Unit, Refusal> {
        let mut unit = Unit { top: Some(top), ..Unit::default() };
        unit.add(source, top)?;
        numbering::name_classes(source, &mut unit);
        Ok(unit)
    }

    fn add(&mut self, source: &Source, class: ClassId) -> Result<(), Refusal> {
        for item in items(source.db, class) {
            match item {
                Item::Class(member) => self.add(source, member)?,
                Item::Code(owner, _) => {
                    let (body, spelling) = semantics::body_to_compile(source.db, owner);
                    crate::reject(source, &body.diagnostics)?;
                    let index = self.bodies.len();
                    self.positions.extend(body.members.iter().enumerate().map(|(at, code)| (code.owner, (index, at))));
                    self.bodies.push((body, spelling));
                }
            }
        }
        crate::reject(source, &semantics::final_field_diagnostics(source.db, class))
    }

    /// The body that holds the code of a local or anonymous class.
    pub fn body_around(&self, class: ClassId) -> Option<&Body> {
        let &(body, _) = self.positions.get(self.declarers.get(&class)?)?;
        Some(&self.bodies[body].0)
    }

    pub fn code(&self, owner: Owner) -> Option<(&MemberCode, &Spelling)> {
        let &(body, member) = self.positions.get(&owner)?;
        Some((&self.bodies[body].0.members[member], &self.bodies[body].1))
    }
}

/// In the order of the text, after an implicit constructor.
pub(super) fn items(db: &dyn Db, id: ClassId) -> Vec<Item> {
    let Some(class) = semantics::class(db, id) else { return Vec::new() };
    let code = semantics::owners(db, id).iter().filter_map(|member| {
        let anchor = match member.owner {
            Owner::Method(id) => class.methods[id.index as usize].anchor,
            Owner::Field(id) => class.fields[id.index as usize].anchor,
            Owner::Initializer(..) => Some(semantics::name_span(db, member.owner)?.anchor),
        };
        Some((anchor, Item::Code(member.owner, member.is_static)))
    });
    let members = class.member_classes.iter().filter_map(|member| semantics::class(db, member.1));
    let classes = members.map(|it| (it.anchor, Item::Class(it.id)));
    let mut all: Vec<_> = code.chain(classes).collect();
    all.sort_by_key(|(anchor, _)| *anchor);
    all.into_iter().map(|(_, item)| item).collect()
}
