//! What the report page says of each method besides its verdict: the clauses that it assumes and those that it keeps.

use std::collections::HashMap;

use itertools::Itertools;
use jvouch_diagnostics::Location;
use jvouch_lower::{Lowered, Status, Unit};
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Span};
use jvouch_semantics::tree::{Behavior, ClassClauseKind, ClauseKind, SpecSource};
use jvouch_semantics::{self as semantics, Db, FileRole};

use crate::Converter;

#[derive(Default)]
pub(super) struct Properties {
    /// By the subject of each unit.
    pub of_units: HashMap<String, Vec<Property>>,
    /// The user's sidecars for compiled classes, which no code is checked against.
    pub trusted_sidecars: Vec<(String, Location)>,
}

pub(super) struct Property {
    pub text: String,
    pub role: Role,
    /// None for what no clause says, such as that no index is out of bounds.
    pub clause: Option<Location>,
    /// The code of the errors that break a property with no clause.
    pub code: Option<&'static str>,
    /// Such as `sidecar`, for a clause that does not stand beside its method.
    pub origin: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The method assumes it, and each caller proves it.
    Given,
    /// The method's own proof shows it.
    Goal,
    /// The method is abstract, so each overrider proves it.
    ForOverriders,
    /// The method is native.
    Trusted,
}

const FAULTS: [(Code, &str, &str); 6] = [
    (Code::Null, "null", "no null check fails"),
    (Code::Bounds, "bounds", "no check of an array index or size fails"),
    (Code::Division, "division", "no check of a divisor fails"),
    (Code::Cast, "cast", "no check of a cast or an array store fails"),
    (Code::Overflow, "overflow", "no integer overflows"),
    (Code::Precondition, "precondition", "calls meet the preconditions that bind them"),
];

impl Properties {
    /// A check that lists all units has lowered them already.
    pub fn of(db: &dyn Db) -> Properties {
        let reader = Reader { db, converter: Converter::default() };
        let units = semantics::source_files(db).iter().flat_map(|file| jvouch_lower::units(db, *file));
        let lowered = units.map(|unit| (*unit, jvouch_lower::lower(db, *unit)));
        let mut of_units = HashMap::new();
        for (unit, lowered) in lowered {
            of_units.entry(lowered.subject.clone()).or_insert_with(|| reader.of_unit(unit, lowered));
        }
        let trusted_sidecars = semantics::all_files(db).iter().filter_map(|&file| match file.role(db) {
            FileRole::Sidecar(class) if !jvouch_contracts::is_source(db, class) => {
                Some((dotted(class), reader.converter.source(db, file).locate(0..0)))
            }
            _ => None,
        });
        Properties { trusted_sidecars: trusted_sidecars.collect(), of_units }
    }
}

fn dotted(class: ClassId) -> String {
    class.0.replace(['/', '$'], ".")
}

struct Reader<'db> {
    db: &'db dyn Db,
    converter: Converter,
}

impl Reader<'_> {
    fn of_unit(&self, unit: Unit, lowered: &Lowered) -> Vec<Property> {
        let mut properties = unit.method().map(|id| self.of_contract(id)).unwrap_or_default();
        // Invariants are listed where they had to be proved, which includes writes from other classes.
        let keeps = |kind: &ClassClauseKind| {
            matches!(
                kind,
                ClassClauseKind::Invariant(_) | ClassClauseKind::Constraint(_) | ClassClauseKind::Initially(_)
            )
        };
        let of_invariants = lowered.obligations.iter().filter(|it| it.code == Code::Invariant);
        let proved: Vec<_> = of_invariants.filter_map(|it| it.clause).map(|it| self.location(it)).collect();
        for &owner in jvouch_contracts::supertypes(self.db, unit.class()) {
            let clauses = jvouch_contracts::clauses(self.db, owner).iter().filter(|it| keeps(&it.kind));
            let clauses = clauses.filter(|it| proved.iter().any(|part| contains(&self.location(it.span), part)));
            let inherited = Some(owner).filter(|it| *it != unit.class());
            properties.extend(clauses.map(|it| self.written(it.span, Role::Goal, it.source, inherited)));
        }
        for obligation in &lowered.obligations {
            let keyword = match obligation.code {
                Code::Assertion => "assert",
                Code::LoopInvariant => "loop_invariant",
                Code::Invariant => "invariant",
                _ => continue,
            };
            let Some(span) = obligation.clause.or(obligation.quote) else { continue };
            let at = self.location(span);
            if !properties.iter().filter_map(|it| it.clause.as_ref()).any(|listed| contains(listed, &at)) {
                let text = format!("{keyword} {}", semantics::quote(self.db, span));
                properties.push(Property { text, role: Role::Goal, clause: Some(at), code: None, origin: None });
            }
        }
        let faults = FAULTS.iter().filter(|(code, ..)| lowered.obligations.iter().any(|it| it.code == *code));
        // In unspecified code a fault is an ordinary throw, so nothing is claimed of it.
        let faults = faults.filter(|(code, ..)| lowered.status == Status::Specified || *code == Code::Precondition);
        properties.extend(faults.map(|&(_, code, text)| Property {
            text: text.into(),
            role: Role::Goal,
            clause: None,
            code: Some(code),
            origin: None,
        }));
        properties
    }

    fn of_contract(&self, id: MethodId) -> Vec<Property> {
        let flags = semantics::method(self.db, id).flags;
        let promise = match (flags.contains(Flags::ABSTRACT), flags.contains(Flags::NATIVE)) {
            (true, _) => Role::ForOverriders,
            (_, true) => Role::Trusted,
            _ => Role::Goal,
        };
        let cases = &jvouch_contracts::contract(self.db, id).cases;
        let cases = cases.iter().filter(|case| case.spec.source != SpecSource::BuiltIn).collect_vec();
        let mut properties = Vec::new();
        for (number, case) in (1..).zip(&cases) {
            let (spec, first) = (&case.spec, properties.len());
            let inherited = Some(case.owner.class).filter(|_| case.owner != id);
            let behavior = match spec.behavior {
                Behavior::Any => None,
                Behavior::Normal => Some("normal_behavior"),
                Behavior::Exceptional => Some("exceptional_behavior"),
            };
            properties.extend(spec.clauses.iter().map(|clause| {
                let is_given = matches!(clause.kind, ClauseKind::Requires(_) | ClauseKind::Old(..));
                self.written(clause.span, if is_given { Role::Given } else { promise }, spec.source, inherited)
            }));
            properties.extend(behavior.map(|text| {
                let whole = self.written(spec.span, promise, spec.source, inherited);
                let keyword = whole.clause.as_ref().map(|it| it.source.locate(it.range.start..it.range.start + 1));
                Property { text: text.into(), clause: keyword, ..whole }
            }));
            if cases.len() > 1 {
                properties[first..].iter_mut().for_each(|it| it.text = format!("case {number}: {}", it.text));
            }
        }
        properties
    }

    fn written(&self, span: Span, role: Role, source: SpecSource, inherited: Option<ClassId>) -> Property {
        let place = match source {
            SpecSource::Source => None,
            SpecSource::Sidecar => Some("sidecar".into()),
            SpecSource::Dependency => Some("dependency".into()),
            SpecSource::BuiltIn => Some("JDK".into()),
        };
        let origin = inherited.map(|class| format!("inherited from {}", dotted(class))).into_iter().chain(place);
        let origin = origin.reduce(|one, other| format!("{one}, {other}"));
        Property { text: semantics::quote(self.db, span), role, clause: Some(self.location(span)), code: None, origin }
    }

    fn location(&self, span: Span) -> Location {
        self.converter.location(self.db, span)
    }
}

/// Whether `part` starts inside `whole`.
pub(super) fn contains(whole: &Location, part: &Location) -> bool {
    whole.source.path == part.source.path && whole.range.contains(&part.range.start)
}
