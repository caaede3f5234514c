//! Whether the cases of a switch cover its selector's type.
//!
//! The cases are the rows of a matrix with one column for each value still to be matched. A record's column gives way to
//! those of its components, and a sealed type's is covered if that of each of its subtypes is.

use super::labels::is_unguarded;
use crate::model::{ClassId, ClassKind, Constant, FieldId, Flags, Type};
use crate::tree::{CaseLabel, ExprKind, Pattern, PatternKind, Switch};
use crate::types::Types;

/// Coverage can take exponential time. A switch that needs more steps is left to javac.
const MAX_STEPS: u32 = 200_000;

pub(super) fn is_exhaustive(types: &Types, switch: &Switch) -> bool {
    let mut coverage = Coverage { types, constants: Vec::new(), steps: 0 };
    let (mut rows, mut truths) = (Vec::new(), 0);
    for label in switch.cases.iter().filter(|case| is_unguarded(case)).flat_map(|case| &case.labels) {
        match label {
            CaseLabel::Pattern(pattern) => rows.push(vec![Some(pattern)]),
            CaseLabel::Value(value) => match value.kind {
                ExprKind::Field { field, .. } => coverage.constants.push(field),
                ExprKind::Constant(Constant::Boolean(_)) => truths += 1,
                _ => {}
            },
            CaseLabel::Default => return true,
        }
    }
    truths == 2 || coverage.covers(&switch.selector.ty, &switch.selector.ty, &[], &rows, true)
}

/// The patterns for each column, the first column last. None matches anything.
type Row<'a> = Vec<Option<&'a Pattern>>;

struct Coverage<'a, 'db> {
    types: &'a Types<'db>,
    constants: Vec<FieldId>,
    steps: u32,
}

impl Coverage<'_, '_> {
    fn covers_all(&mut self, columns: &[Type], rows: &[Row]) -> bool {
        match columns.split_last() {
            Some((first, rest)) if !rows.is_empty() => self.covers(first, first, rest, rows, false),
            _ => !rows.is_empty(),
        }
    }

    /// `part` is the subtype of the first column's type, `whole`, that is to be covered.
    fn covers(&mut self, part: &Type, whole: &Type, rest: &[Type], rows: &[Row], is_selector: bool) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS || *part == Type::Error {
            return true;
        }
        let total: Vec<_> =
            rows.iter().filter(|row| self.is_total(row, part)).map(|row| row[..rest.len()].to_vec()).collect();
        if self.covers_all(rest, &total) {
            return true;
        }
        let may_gain = total.len() < rows.len() || is_selector;
        may_gain
            && self
                .types
                .classes_of(part)
                .into_iter()
                .any(|class| self.covers_class(class, whole, rest, rows, is_selector))
    }

    fn is_total(&self, row: &Row, ty: &Type) -> bool {
        row.last().copied().flatten().is_none_or(|pattern| match pattern.kind {
            PatternKind::Type { total, .. } => {
                let erased = self.types.erasure(&pattern.ty);
                total || self.types.is_subtype(ty, &erased) || self.types.is_subtype(&self.types.boxed(ty), &erased)
            }
            PatternKind::Record(_) => false,
        })
    }

    fn covers_class(&mut self, id: ClassId, whole: &Type, rest: &[Type], rows: &[Row], is_selector: bool) -> bool {
        let class = self.types.class(id);
        match class.kind {
            ClassKind::Record => self.covers_record(id, rest, rows),
            ClassKind::Enum => {
                let mut constants = (0..).zip(&class.fields).filter(|(_, it)| it.flags.contains(Flags::ENUM_CONSTANT));
                let named = self.constants.iter().any(|it| it.class == id);
                is_selector
                    && named
                    && constants.all(|(index, _)| self.constants.contains(&FieldId { class: id, index }))
            }
            _ if class.flags.contains(Flags::SEALED)
                && (class.flags.contains(Flags::ABSTRACT) || self.types.is_interface(id)) =>
            {
                class.permitted.iter().all(|&subclass| {
                    let is_possible = self.types.is_castable(whole, &Type::Class(self.types.this_type(subclass)));
                    let is_proper =
                        subclass != id && self.types.is_subclass(subclass, id) && !self.types.is_subclass(id, subclass);
                    !is_possible || !is_proper || self.covers(&Type::class(subclass), whole, rest, rows, is_selector)
                })
            }
            _ => false,
        }
    }

    fn covers_record(&mut self, id: ClassId, rest: &[Type], rows: &[Row]) -> bool {
        let types = self.types;
        let of_record = |row| components(row).filter(|(pattern, _)| types.classes_of(&pattern.ty).contains(&id));
        let Some((sample, accessors)) = rows.iter().find_map(of_record) else { return false };
        let site = types.capture(sample.ty.clone());
        let component_types = accessors.iter().rev().map(|(accessor, _)| {
            let method = types.method(*accessor);
            types.project_upward(&types.substitute(&types.method_view(&site, method), &method.result))
        });
        let columns: Vec<_> = rest.iter().cloned().chain(component_types).collect();
        let expanded = rows.iter().filter_map(|row| {
            let mut expanded = row[..rest.len()].to_vec();
            match of_record(row) {
                Some((_, components)) => expanded.extend(components.iter().rev().map(|(_, it)| Some(it))),
                None if self.is_total(row, &Type::class(id)) => {}
                None => return None,
            }
            expanded.resize(columns.len(), None);
            Some(expanded)
        });
        let expanded: Vec<_> = expanded.collect();
        self.covers_all(&columns, &expanded)
    }
}

fn components<'a>(row: &Row<'a>) -> Option<(&'a Pattern, &'a [(crate::model::MethodId, Pattern)])> {
    let pattern = (*row.last()?)?;
    match &pattern.kind {
        PatternKind::Record(components) => Some((pattern, components)),
        PatternKind::Type { .. } => None,
    }
}
