//! The state of lowering one unit, and the repetition that finds out what the unit speaks of.

use indexmap::{IndexMap, IndexSet};
use jvouch_contracts::HeapField;
use jvouch_ir::{Sort, Term, Variable};
use jvouch_semantics::model::{ClassId, Code, Diagnostic, FieldId, Span, Type};
use jvouch_semantics::{Db, FileRole};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::builder::Builder;
use crate::code::{Activation, Locals, Site};
use crate::memory::{Cell, Numbering};
use crate::spec::{Queries, Query};

pub(crate) type Set<T> = IndexSet<T, FxBuildHasher>;
pub(crate) type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// What a unit mentions. A call that may write anything must forget every field that the unit reads, later ones too, so
/// the unit is lowered again until this stops growing.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Vocabulary {
    pub cells: Set<Cell>,
    /// Erased reference types.
    pub types: Set<Type>,
    pub tests_types: bool,
    pub allocates: bool,
    /// Whether a quantifier ranges over objects, so that even those which a callee drops count.
    pub ranges_over_objects: bool,
    /// Whether the unit or a callee may break type arguments through a raw type.
    pub is_polluted: bool,
    /// The model fields that stand for representations which the unit does not look into.
    pub hidden: Set<(FieldId, ClassId)>,
    pub revealed: Set<ClassId>,
    /// The classes of the keys whose equality rests on more than their own fields.
    pub deep_keys: Set<ClassId>,

    /// The kinds of view that the unit and its callees make.
    pub views: jvouch_effects::Traits,

    /// The places that may break another object's invariant.
    pub sites: Set<Site>,
    /// The cells that each query's function takes.
    pub query_state: Map<Query, Set<Cell>>,
}

pub(crate) struct Lowerer<'db> {
    pub db: &'db dyn Db,
    pub class: ClassId,
    pub out: Builder,
    pub vocabulary: Vocabulary,
    pub heap: Map<Cell, Variable>,
    pub numbering: Numbering,
    pub queries: Queries,
    pub locals: Locals,
    pub activation: Activation<'db>,
    pub sites: FxHashMap<Site, Variable>,

    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: Vec<(Span, String)>,
    /// Whether a clause with a reported error was left out.
    pub is_incomplete: bool,
}

impl<'db> Lowerer<'db> {
    pub fn run(db: &'db dyn Db, class: ClassId, lower: impl Fn(&mut Lowerer<'db>)) -> Lowerer<'db> {
        let mut vocabulary = Vocabulary::default();
        vocabulary.cells.insert(Cell::Allocation);
        loop {
            let mut lowerer = Lowerer::new(db, class, vocabulary.clone());
            lowerer.start_heap();
            lowerer.name_first_world();
            lower(&mut lowerer);
            lowerer.finish_queries();
            lowerer.reveal_what_was_touched();
            lowerer.finish_types();
            // In specified code, what was learnt on the way may yet give something to prove.
            let has_nothing_to_prove = lowerer.out.obligations.is_empty()
                && lowerer.vocabulary.sites.is_empty()
                && !lowerer.activation.is_specified;
            if lowerer.vocabulary == vocabulary || has_nothing_to_prove {
                return lowerer;
            }
            vocabulary = lowerer.vocabulary;
        }
    }

    fn new(db: &'db dyn Db, class: ClassId, vocabulary: Vocabulary) -> Lowerer<'db> {
        Lowerer {
            db,
            class,
            out: Builder::default(),
            vocabulary,
            heap: Map::default(),
            numbering: Numbering::default(),
            queries: Queries::default(),
            locals: Locals::default(),
            activation: Activation::outside(db, class),
            sites: FxHashMap::default(),

            diagnostics: Vec::new(),
            assumptions: Vec::new(),
            is_incomplete: false,
        }
    }

    /// Gives up on the unit, and returns a value with which lowering can go on.
    pub fn unsupported(&mut self, span: Span, what: &str, sort: Sort) -> Term {
        let is_users =
            !matches!(span.anchor.file().role(self.db), FileRole::BuiltInSidecar(_) | FileRole::DependencySidecar(_));
        let message = format!("jvouch cannot model {what}, so it proves nothing here");
        let mut diagnostic = Diagnostic::new(Code::Unsupported, span, message);
        if let Some(own) = self.activation.span.filter(|_| !is_users) {
            diagnostic.labels.push((span, "in this contract".to_owned()));
            diagnostic.span = own;
        }
        if !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
        Term::from(&self.variable("unsupported", sort))
    }

    pub fn trust(&mut self, span: Span, what: impl Into<String>) {
        let assumption = (span, what.into());
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    /// The fields that the unit mentions.
    pub fn known_slots(&self) -> Vec<HeapField> {
        self.vocabulary
            .cells
            .iter()
            .filter_map(|it| if let Cell::HeapField(slot) = it { Some(*slot) } else { None })
            .collect()
    }
}
