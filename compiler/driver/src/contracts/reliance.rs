//! What the proofs of a class rely on in other classes.
//!
//! The answer may hold too much, which costs a needless rebuild, and must never hold too little.

use super::additions::adds_precondition;
use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Flags, Name};
use jvouch_semantics::tree::SpecModifiers;
use jvouch_semantics::{self as semantics, Database, Verify};
use rustc_hash::FxHashSet;

use super::code::{
    Access, Code, Graph, Knowledge, Use, declarations, has_specs, hierarchy_of, initializer_of, named_in_specs,
    specs_of,
};
use crate::shipped::member::*;

/// Past this many members of one class, relying on the whole class keeps the record small.
const MOST_MEMBERS: usize = 24;

/// A member of the sources that has something to prove.
pub(super) struct Obligation<'db> {
    pub member: Member,
    pub code: &'db Code,
    /// The members whose contracts it must meet.
    pub contracts: Vec<Member>,
    /// The uses that come before its last obligation.
    pub known: Vec<Use>,
    /// Where in the text that obligation ends.
    pub end: u32,
    /// What else its proof is told: the specs that bind it, and the invariants that it assumes.
    pub given: Vec<Member>,
    /// The final fields that it reads with no replay of their initializers. It knows only what those assign.
    pub finals: Vec<Member>,
}

/// The code and the declarations of a top-level class of the sources.
pub(super) struct Reliances<'a> {
    graph: &'a Graph<'a>,
    db: &'a Database,
    top_level: String,
    classes: Vec<ClassId>,
    /// See [`Graph::sliced_in`].
    sliced: HashMap<Member, Option<Vec<Member>>>,
}

impl<'a> Reliances<'a> {
    pub fn of(graph: &'a Graph<'a>, db: &'a Database, top_level: &str) -> Reliances<'a> {
        let file = graph.digests.sources.around(top_level).map(|(_, file)| file);
        let classes = file.iter().flat_map(|&it| semantics::named_classes_in(db, it)).copied();
        let classes = classes.filter(|&it| graph.digests.top_level(it) == Some(top_level)).collect();
        Reliances {
            graph,
            db,
            top_level: top_level.into(),
            classes,
            sliced: file.map(|it| graph.sliced_in(db, it)).unwrap_or_default(),
        }
    }

    pub fn classes(&self) -> &[ClassId] {
        &self.classes
    }

    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.classes.iter().flat_map(|&class| {
            let methods = semantics::class(self.db, class).into_iter().flat_map(|it| &it.methods).map(key_of);
            let names = methods.chain([CONSTRUCTORS, CLASS_INITIALIZER, CLASS_CLAUSES].map(Name::from)).unique();
            names.map(move |name| Member { class, name })
        })
    }

    /// All that its proofs rely on, and what follows from knowing the effects of the code in `also`.
    pub fn all(&self, also: Vec<Member>) -> BTreeSet<(Member, Aspect)> {
        let (graph, db) = (self.graph, self.db);
        let mut reliances: FxHashSet<_> = self.members().flat_map(|it| self.bounds(it)).collect();
        let obligations = self.obligations();
        let specs = obligations.iter().flat_map(|it| it.contracts.iter().chain([&it.member]));
        let classes = obligations.iter().flat_map(|it| it.code.classes.iter().copied());
        reliances.extend(hierarchy_of(db, specs.flat_map(|&it| specs_of(db, it).classes).chain(classes).collect()));
        let finals = obligations.iter().flat_map(|it| &it.finals).copied().collect_vec();
        let initializers = finals.iter().filter_map(|&it| initializer_of(db, it)).collect_vec();
        reliances.extend(initializers.iter().map(|&it| (it, Aspect::Code)));
        reliances.extend(finals.iter().map(|&it| (it, Aspect::Declaration)));
        // No later overrider is judged for a final class, but the class itself may gain one.
        let called_back = obligations.iter().flat_map(|it| &it.known).filter(|it| it.access == Access::Callback);
        let is_final = |it: &Member| {
            !is_in_jdk(db, it.class) && semantics::class(db, it.class).is_some_and(|it| it.flags.contains(Flags::FINAL))
        };
        let also = also.into_iter().chain(called_back.map(|it| it.member).filter(is_final)).collect_vec();
        reliances.extend(self.resolutions());
        let known = obligations.into_iter().flat_map(|it| {
            it.known.into_iter().filter(|it| it.access != Access::Callback).map(|it| it.member).chain(it.given)
        });
        let mut pending = known.map(|it| (it, Knowledge::Behaviour)).collect_vec();
        pending.extend(also.into_iter().chain(initializers).map(|it| (it, Knowledge::Effects)));
        let mut seen = FxHashSet::default();
        while let Some((member, knowledge)) = pending.pop() {
            if seen.insert((member, knowledge)) {
                let step = graph.step(db, member, knowledge);
                reliances.extend(&step.reliances);
                pending.extend(step.next.iter().chain(&step.given));
            }
        }
        let by_class = reliances.into_iter().into_group_map_by(|(member, aspect)| (member.class, *aspect));
        let summarised = by_class.into_iter().flat_map(|((class, aspect), members)| {
            let is_whole = members.len() > MOST_MEMBERS && aspect != Aspect::Declaration && graph.is_proved(class);
            if is_whole { vec![(Member::new(class, ALL_MEMBERS), aspect)] } else { members }
        });
        summarised.collect()
    }

    /// The specs that bind a member, or whose absence leaves it free.
    fn bounds(&self, member: Member) -> Vec<(Member, Aspect)> {
        let code = self.graph.code(self.db, member);
        let used = code.iter().flat_map(|it| &it.uses).filter(|it| matches!(it.access, Access::Call | Access::Write));
        let asked = used.map(|it| it.member).unique().flat_map(|it| self.asked_by(it));
        let called_back = code.iter().flat_map(|it| &it.uses).filter(|it| it.access == Access::Callback);
        let called_back =
            called_back.map(|it| it.member).unique().flat_map(|it| self.graph.implementers(self.db, it).to_vec());
        let asked = asked.chain(called_back.filter(|it| adds_precondition(self.db, it)).map(|it| it.holder));
        let implemented = self.contracts(member).into_iter().map(|it| (it, Aspect::Contract));
        implemented.chain(asked.map(|it| (it, Aspect::Precondition))).collect()
    }

    /// The JVM finds a member from the class that the code names it by, so a class on the way may come to hide it or to
    /// inherit specs for it.
    fn resolutions(&self) -> Vec<(Member, Aspect)> {
        let db = self.db;
        let from_top_level = self.graph.digests.class_files.range(self.top_level.clone()..).map(|it| it.0);
        let own = from_top_level.take_while(|it| it.starts_with(&self.top_level));
        let own = own.filter(|it| self.graph.digests.top_level(ClassId::named(it)) == Some(&self.top_level));
        let outlines = own.map(|it| self.graph.digests.outline(db, it)).collect_vec();
        let named = outlines.iter().flat_map(|it| it.iter()).flat_map(|it| &it.members).flat_map(|it| &it.references);
        let is_other = |it: &Member| {
            semantics::class(db, it.class).is_some() && !is_in_jdk(db, it.class) && is_named(db, it.class)
        };
        let mut found = Vec::new();
        for member in named.map(Member::compiled).unique().filter(is_other) {
            found.push((Member::new(member.class, SPECIFIED_SUPERTYPES), Aspect::Declaration));
            // An instance method is found again at each call, so its overriders are judged as such.
            let is_absent = |it: &Member| it.as_field(db).is_none() && it.methods(db).next().is_none();
            let is_fixed =
                declarations(db, member).any(|it| it.as_field(db).is_some() || it.methods(db).any(|it| it.is_static()));
            found.extend(
                declarations(db, member).take_while(is_absent).filter(|_| is_fixed).map(|it| (it, Aspect::Declaration)),
            );
        }
        found
    }

    /// A compiled overrider that gains a precondition is compiled again, and its callers' classes are then unknown.
    fn asked_by(&self, used: Member) -> Vec<Member> {
        let mut targets = self.graph.targets(self.db, used);
        targets.retain(|it| {
            self.graph.digests.sources.around(&it.class.0).is_some()
                || semantics::is_subclass(self.db, used.class, it.class)
                || has_specs(self.db, it.class)
        });
        targets
    }

    fn contracts(&self, member: Member) -> Vec<Member> {
        let implemented = self.graph.code(self.db, member).into_iter().flat_map(|it| &it.implements);
        [&member].into_iter().chain(implemented).flat_map(|it| declarations(self.db, *it)).unique().collect()
    }

    /// Whether any spec says this much of the member.
    fn is_specified(&self, member: Member, aspect: Aspect) -> bool {
        let (db, class) = (self.db, member.class);
        has_specs(db, class)
            && (!is_named(db, class)
                || semantics::class_specs(db, class).modifiers.contains(SpecModifiers::NON_NULL_BY_DEFAULT)
                || !self.graph.digests.specs(db, &class.0).digest(&class.0, &member.name, aspect).is_empty())
    }

    pub fn obligations(&self) -> Vec<Obligation<'a>> {
        let (graph, db) = (self.graph, self.db);
        let binding = |it: &Use| match it.access {
            Access::Call | Access::Write => {
                let targets = graph.targets(db, it.member).into_iter();
                targets.filter(|&it| self.is_specified(it, Aspect::Precondition)).collect()
            }
            Access::Read | Access::Callback => Vec::new(),
        };
        let with_code = self.members().filter_map(|member| Some((member, graph.code(db, member)?))).collect_vec();
        // An obligation in one of its private methods may be proved at each call of that method.
        let is_bound = with_code.iter().flat_map(|(_, code)| &code.uses).any(|it| !binding(it).is_empty());
        let is_private = |it: Member| it.methods(db).any(|it| it.flags.contains(Flags::PRIVATE));
        let is_own_call = |it: &Use| is_bound && it.access == Access::Call && is_private(it.member);
        let of_member = |(member, code): (Member, &'a Code)| {
            let contracts = self.contracts(member);
            let is_specified = semantics::options(db).verify != Verify::Specified
                || contracts.iter().any(|&it| self.is_specified(it, Aspect::Contract))
                || (code.has_spec_statements && has_specs(db, member.class));
            let bound = code.uses.iter().filter(|it| is_own_call(it) || !binding(it).is_empty()).collect_vec();
            // An invariant that a write breaks is proved when the member ends.
            let lasts = is_specified || bound.iter().any(|it| code.is_unordered || it.access == Access::Write);
            let end = if lasts { u32::MAX } else { bound.iter().map(|it| it.end).max()? };
            let contracts = if is_specified { contracts } else { Vec::new() };
            let specs = bound.iter().flat_map(|it| binding(it)).chain(contracts.iter().copied()).unique();
            let mut given = specs
                .flat_map(|it| named_in_specs(db, it).into_iter().chain([Member::new(it.class, CLASS_CLAUSES)]))
                .collect_vec();
            given.extend(parameter_classes(db, member).filter(|_| is_specified));
            let read = self.sliced.get(&member).map_or(Some(Vec::new()), Clone::clone);
            let known = code.uses.iter().filter(|it| it.end < end && read.is_none()).copied().collect();
            let read = read.into_iter().flatten().filter(|it| is_named(db, it.class)).unique();
            let (finals, others): (Vec<_>, Vec<_>) =
                read.partition(|&it| initializer_of(db, it).is_some() && !has_specs(db, it.class));
            given.extend(others);
            Some(Obligation { member, code, contracts, known, end, given, finals })
        };
        let mut all = with_code.into_iter().filter_map(of_member).collect_vec();
        all.extend(self.classes.iter().filter_map(|&class| self.of_clauses(class)));
        all
    }

    /// The contracts of abstract methods must be well defined, and inherited methods must keep the class's invariants.
    fn of_clauses(&self, class: ClassId) -> Option<Obligation<'a>> {
        static NO_CODE: std::sync::LazyLock<Code> = std::sync::LazyLock::new(Code::default);
        let (db, member) = (self.db, Member::new(class, CLASS_CLAUSES));
        let declared = self.members().filter(|it| it.class == class && self.graph.code(db, *it).is_none());
        let mut given = declared.filter(|_| has_specs(db, class)).flat_map(|it| named_in_specs(db, it)).collect_vec();
        if !semantics::class_specs(db, class).clauses.is_empty() {
            given.extend(inherited_methods(db, class));
        }
        let (contracts, known) = (Vec::new(), Vec::new());
        (!given.is_empty()).then(|| Obligation {
            member,
            code: &NO_CODE,
            contracts,
            known,
            end: 0,
            given,
            finals: Vec::new(),
        })
    }
}

/// Those that the class inherits from outside the JDK.
fn inherited_methods(db: &Database, class: ClassId) -> impl Iterator<Item = Member> {
    let above = with_supertypes(db, class).skip(1).filter(|&it| !is_in_jdk(db, it));
    let methods = above.filter_map(|it| semantics::class(db, it)).flat_map(|class| &class.methods);
    let methods = methods.filter(|it| !it.is_constructor() && !it.flags.intersects(Flags::STATIC | Flags::PRIVATE));
    methods.map(|method| Member::method(db, method.id))
}

/// A method assumes the invariants of the objects that it is given.
fn parameter_classes(db: &Database, member: Member) -> impl Iterator<Item = Member> {
    let types = member.methods(db).flat_map(|method| &method.parameters).map(|it| semantics::erasure(db, &it.ty));
    types.filter_map(|ty| ty.class_id()).map(|class| Member::new(class, CLASS_CLAUSES))
}
