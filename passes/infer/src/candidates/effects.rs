//! What a method writes, and why its recursion ends.

use itertools::Itertools;
use jvouch_contracts::HeapField;
use jvouch_effects::{Node, Object, Root, Summary, Traits, summary};
use jvouch_semantics::model::FieldId;

use super::Candidates;
use crate::proposal::{Clause, Role};
use crate::spec::{field, local, this};

impl Candidates<'_> {
    pub(super) fn effects(&self) -> &Summary {
        summary(self.db, Node::Method(self.declared.id))
    }

    pub(super) fn frame(&self) -> Option<Clause> {
        let effects = self.effects();
        if self.declared.is_constructor() || effects.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST) {
            return None;
        }
        if effects.writes.is_empty() && !self.declared.result.is_void() {
            return Some(Clause::of_texts(Role::Pure, ["pure".to_owned()]));
        }
        let written = effects.writes.iter().flat_map(|(at, objects)| objects.iter().map(|it| self.location(*at, it)));
        let locations: Vec<_> = written.collect::<Option<_>>()?;
        let list = if locations.is_empty() { "\\nothing".into() } else { locations.join(", ") };
        let text = Some(format!("assignable {list};")).filter(|text| text.len() <= self.wording.longest(Role::Frame));
        Some(Clause::of_texts(Role::Frame, text))
    }

    fn location(&self, written: HeapField, object: &Object) -> Option<String> {
        let Object::Path(root, fields) = object else { return None };
        let start = match root {
            Root::This => Some(this(self.declared.id.class)),
            Root::Parameter(index) => {
                Some(self.body.parameters.get(*index as usize).map(|it| local(it.id, it.ty.clone()))?)
            }
            Root::Statics => None,
        };
        let select = |receiver, id: &FieldId| Some(field(self.db, receiver, *id));
        let (object, printer) = (fields.iter().fold(start, select), self.wording.printer());
        match written {
            HeapField::Declared(id) => printer.print(&select(object, &id)?),
            HeapField::Elements(_) => Some(printer.print(&object?)? + "[*]"),
            _ => None,
        }
    }

    pub(super) fn measure(&self) -> Option<Clause> {
        let recurs = crate::code::callees(self.db, self.declared.id).contains(&self.declared.id);
        let integers = || self.body.parameters.iter().filter(|it| it.ty.is_integral()).map(|it| it.name);
        let differences = integers().tuple_combinations().map(|(low, high)| format!("{high} - {low}"));
        let measures = integers().map(|name| name.to_string()).chain(differences).take(3);
        recurs.then(|| Clause::of_texts(Role::Measure, measures.map(|measure| format!("measured_by {measure};"))))
    }
}
