//! The store of terms. They are hash-consed, so equal terms have one id. Ids follow the order of creation and never
//! depend on a name.

use indexmap::IndexSet;
use jvouch_ir::{self as ir, BitOp, FloatOp, Fold, Width};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::facts::Facts;
use crate::paths::{Path, Paths};
use crate::{Interval, Steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

impl Id {
    pub const FALSE: Id = Id(0);
    pub const TRUE: Id = Id(1);
    pub const ZERO: Id = Id(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sort(pub u32);

impl Sort {
    pub const BOOL: Sort = Sort(0);
    pub const INT: Sort = Sort(1);
    pub const FLOAT32: Sort = Sort(2);
    pub const FLOAT64: Sort = Sort(3);

    pub fn is_float(self) -> bool {
        self == Sort::FLOAT32 || self == Sort::FLOAT64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(pub u32);

/// What an uninterpreted function stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Declared(std::sync::Arc<ir::Function>),
    /// The value of a variable at the start.
    Initial(u32),
    /// The value of a variable after the statement at this address havocked it, that is, gave it an arbitrary value.
    Forgotten(usize, u32),
    /// The entries of the maps that another function gives. The key is one more argument.
    Entry(Function),
    /// A fold of this body over the range between the two arguments. The body's index has level 0.
    Fold(Fold, Id),
    /// A value of this variable that makes this quantifier false, if any value does.
    Witness(Id, u32),
    /// One value that represents all those which differ from every term that a formula compares with.
    Outsider,
    /// Whether the candidate invariant with this formula is assumed at the loop at this address.
    Selector(usize, Id),
    /// The place of a float in the order of all floats.
    Rank,
    /// `a + b * c`, where a coefficient would not fit.
    Huge,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Bool(bool),
    Float(u64),
    /// A bound variable, by its level: a binder's levels are above those that are free in it.
    Bound(u8),
    /// A constant, and a coefficient for each operand. With no operands, an integer literal.
    Sum(i128, Box<[i128]>),
    Not,
    And,
    IfThenElse,
    /// Equality on any sort but the integers. Equal maps have equal entries only if a separate formula says so.
    Equal,
    /// Compares a form with a constant. A *form* is a sum with no constant, whose coefficients are coprime and start
    /// with a positive one.
    AtMost(i128),
    Is(i128),
    /// Two equivalent formulas, one to use when it is assumed and one when it is proved.
    Either,
    Apply(Function),
    /// A read of a map that is a bound variable. Other reads become applications of [`Meaning::Entry`].
    Select,
    Store,
    ConstantMap,
    /// The value in `low..low + size` that is congruent to the operand.
    Wrap {
        low: i128,
        size: i128,
    },
    /// Divides by a positive constant, rounding down.
    Floor(i128),
    /// Two or more factors, in order.
    Product,
    Quotient,
    Remainder,
    Bits(BitOp, Width),
    Floating(FloatOp),
    /// Operands: the body, this many variables, and triggers.
    ForAll(u8),
    Trigger,
    /// Operands: from, to, index, body. It is used only while the body has free variables other than the index.
    Fold(Fold),
}

/// Why a quantifier is assumed, which decides how eagerly it is instantiated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Background,
    Definition,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    operands: SmallVec<[Id; 4]>,
    sort: Sort,
}

pub(crate) struct Info {
    /// One bit for each level that is free.
    pub free: u64,
    pub quantified: bool,
    pub is_argument: bool,
    pub role: Role,
    /// Holds on every path, unlike the three below.
    pub own_range: Interval,
    pub range: Interval,
    pub known: Option<bool>,
    pub alias: Option<Id>,
}

pub struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    pub(crate) info: Vec<Info>,
    sorts: IndexSet<ir::Sort, FxBuildHasher>,
    functions: IndexSet<Meaning, FxBuildHasher>,
    pub(crate) facts: Facts,
    pub(crate) paths: Paths,
    pub(crate) reads: FxHashMap<(Id, Id), (Id, Path)>,
    /// Whether some term was approximated by an uninterpreted function, so that a model may be spurious.
    pub inexact: bool,
    pub has_floats: bool,
    /// Whether the procedure has so many equations that define a map as an update of another that reads must see
    /// through them.
    pub(crate) has_many_updates: bool,
    /// The closed sums that the procedure multiplies, which multiplying out would hide.
    pub factorings: IndexSet<(Id, Id), FxBuildHasher>,
    /// While this is set, simplification records its steps in it.
    pub steps: Option<Steps>,
}

impl Default for Terms {
    fn default() -> Terms {
        let mut terms = Terms {
            nodes: IndexSet::with_capacity_and_hasher(256, FxBuildHasher),
            info: Vec::with_capacity(256),
            sorts: [ir::Sort::Bool, ir::Sort::Int, ir::Sort::Float32, ir::Sort::Float64].into_iter().collect(),
            functions: IndexSet::default(),
            facts: Facts::default(),
            paths: Paths::default(),
            reads: FxHashMap::default(),
            inexact: false,
            has_floats: false,
            has_many_updates: false,
            factorings: IndexSet::default(),
            steps: None,
        };
        terms.intern(Op::Bool(false), &[], Sort::BOOL);
        terms.intern(Op::Bool(true), &[], Sort::BOOL);
        terms.int(0);
        terms
    }
}

impl Terms {
    /// The term exactly as given, with no simplification.
    pub(crate) fn intern(&mut self, op: Op, operands: &[Id], sort: Sort) -> Id {
        let (index, is_new) = self.nodes.insert_full(Node { op, operands: SmallVec::from_slice(operands), sort });
        let id = Id(index as u32);
        if is_new {
            self.describe(id);
        }
        id
    }

    /// The comparison with this form, if it has been made.
    pub(crate) fn find_comparison(&self, op: Op, form: Id) -> Option<Id> {
        let node = Node { op, operands: smallvec::smallvec![form], sort: Sort::BOOL };
        self.nodes.get_index_of(&node).map(|index| Id(index as u32))
    }

    fn describe(&mut self, id: Id) {
        let operands = self.operands(id);
        let free_in = |ids: &[Id]| ids.iter().fold(0, |free, it| free | self.free(*it));
        let free = match *self.op(id) {
            Op::Bound(level) => 1 << level,
            Op::ForAll(count) => self.free(operands[0]) & !free_in(&operands[1..=count as usize]),
            Op::Fold(_) => free_in(&operands[..2]) | (self.free(operands[3]) & !self.free(operands[2])),
            _ => free_in(operands),
        };
        let quantified =
            matches!(self.op(id), Op::ForAll(_) | Op::Either) || operands.iter().any(|it| self.is_quantified(*it));
        let known = if let Op::Bool(value) = self.op(id) { Some(*value) } else { None };
        let range = self.range_by_shape(id);
        self.has_floats |= self.sort(id).is_float();
        let (role, own_range) = (Role::Plain, range);
        self.info.push(Info { free, quantified, is_argument: false, role, own_range, range, known, alias: None });
    }

    /// How many terms there are.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn op(&self, id: Id) -> &Op {
        &self.nodes[id.index()].op
    }

    pub fn operands(&self, id: Id) -> &[Id] {
        &self.nodes[id.index()].operands
    }

    /// A copy of the operands, to hold while terms are built.
    pub fn children(&self, id: Id) -> SmallVec<[Id; 4]> {
        SmallVec::from_slice(self.operands(id))
    }

    pub fn sort(&self, id: Id) -> Sort {
        self.nodes[id.index()].sort
    }

    /// One bit for the level of each variable that is free in the term.
    pub fn free(&self, id: Id) -> u64 {
        self.info[id.index()].free
    }

    pub fn is_closed(&self, id: Id) -> bool {
        self.free(id) == 0
    }

    pub fn is_quantified(&self, id: Id) -> bool {
        self.info[id.index()].quantified
    }

    pub fn role(&self, id: Id) -> Role {
        self.info[id.index()].role
    }

    /// The range of an integer on every path.
    pub fn own_range(&self, id: Id) -> Interval {
        self.info[id.index()].own_range
    }

    pub fn sort_of(&mut self, sort: &ir::Sort) -> Sort {
        match sort {
            ir::Sort::Bool => Sort::BOOL,
            ir::Sort::Int => Sort::INT,
            _ => {
                if let ir::Sort::Map(value) = sort {
                    self.sort_of(value);
                }
                Sort(self.sorts.insert_full(sort.clone()).0 as u32)
            }
        }
    }

    pub fn source_sort(&self, sort: Sort) -> &ir::Sort {
        &self.sorts[sort.0 as usize]
    }

    /// The sort of the entries, if this is a sort of maps.
    pub fn entry_sort(&self, sort: Sort) -> Option<Sort> {
        let ir::Sort::Map(value) = self.source_sort(sort) else { return None };
        self.sorts.get_index_of(&**value).map(|index| Sort(index as u32))
    }

    pub fn function(&mut self, meaning: Meaning) -> Function {
        Function(self.functions.insert_full(meaning).0 as u32)
    }

    pub fn meaning(&self, function: Function) -> &Meaning {
        &self.functions[function.0 as usize]
    }

    /// The function that the term applies.
    pub fn head(&self, id: Id) -> Option<Function> {
        if let Op::Apply(function) = self.op(id) { Some(*function) } else { None }
    }

    /// Follows [`Meaning::Entry`] back to the function that gives the outermost map, and returns it with the number of
    /// steps.
    pub fn root(&self, mut function: Function) -> (Function, usize) {
        let mut depth = 0;
        while let Meaning::Entry(map) = self.meaning(function) {
            (function, depth) = (*map, depth + 1);
        }
        (function, depth)
    }

    pub fn apply(&mut self, function: Function, arguments: &[Id], sort: Sort) -> Id {
        for argument in arguments {
            self.info[argument.index()].is_argument = true;
        }
        let application = self.intern(Op::Apply(function), arguments, sort);
        self.settle(application)
    }

    /// An uninterpreted constant, as it is on every path.
    pub fn symbol(&mut self, meaning: Meaning, sort: Sort) -> Id {
        let function = self.function(meaning);
        self.intern(Op::Apply(function), &[], sort)
    }

    /// Each distinct subterm once, operands first. `enter` says whether to look inside a term.
    pub fn subterms(&self, roots: &[Id], mut enter: impl FnMut(Id) -> bool) -> Vec<Id> {
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        let mut stack: Vec<(Id, bool)> = roots.iter().rev().map(|root| (*root, false)).collect();
        while let Some((id, finished)) = stack.pop() {
            if finished {
                order.push(id);
            } else if seen.insert(id) {
                stack.push((id, true));
                if enter(id) {
                    stack.extend(self.operands(id).iter().rev().map(|operand| (*operand, false)));
                }
            }
        }
        order
    }
}
