//! Finds the `@NullMarked` declarations that proofs of specs rely on, which the whole build must therefore respect.
//!
//! Those in a file with specs always count. Any other counts if its value can flow to one that does. For example, a
//! method that passes its parameter on may assume that it is not null, and its own callers must then prove that.

use jvouch_core::hierarchy::{class_of, descendants, is_source, supertypes};
use jvouch_core::{Body, Call, Check, Operands, Stmt, StmtKind, Value, body};
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part, SpecSource};
use jvouch_semantics::{
    self as semantics, Db, File, FileRole, OwnerKey, Verify, class, classes_in, field, has_specs, method,
    overridden_methods, owners, source_files,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::results::sources_of;
use crate::{View, is_marked};

/// A part of a declaration that says something about null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Parameter(MethodId, u32),
    Result(MethodId),
    Field(FieldId),
    /// The supertypes of a class, and the bounds of its type parameters.
    Header(ClassId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    /// The root, which stands for every declaration that is relied on from the start.
    Specs,
    Slot(Slot),
    Local(Owner, LocalId),
}

impl Slot {
    /// Its class, and its method if it is in one.
    pub fn place(self) -> (ClassId, Option<MethodId>) {
        match self {
            Slot::Parameter(id, _) | Slot::Result(id) => (id.class, Some(id)),
            Slot::Field(FieldId { class, .. }) | Slot::Header(class) => (class, None),
        }
    }
}

/// Whether the class is in a file that is proved, so that all its nullness annotations are enforced.
pub(crate) fn is_proved_file(db: &dyn Db, id: ClassId) -> bool {
    semantics::options(db).verify == Verify::All
        || class(db, id).and_then(|it| it.anchor).is_some_and(|it| has_specs(db, it.file()))
}

/// The `@NullMarked` classes that jvouch compiled with specs. Their proofs relied on their types.
#[salsa::tracked]
fn proved_dependencies(db: &dyn Db) -> FxHashSet<ClassId> {
    let is_shipped = |it: &&File| matches!(it.role(db), FileRole::DependencySidecar(_)) && has_specs(db, **it);
    let classes =
        semantics::all_files(db).iter().filter(is_shipped).flat_map(|it| semantics::named_classes_in(db, *it));
    classes.copied().filter(|it| class(db, *it).is_some() && !is_source(db, *it) && is_marked(db, *it, None)).collect()
}

/// Whether the view holds other code to all that the class's types say, and not only to what a library may need.
pub(crate) fn binds_in_full(db: &dyn Db, id: ClassId, view: View) -> bool {
    is_source(db, id) || view == View::Strict && proved_dependencies(db).contains(&id)
}

/// Whether the nullness of a declaration in the sources is enforced.
pub fn is_enforced(db: &dyn Db, slot: Slot) -> bool {
    let (owner, member) = slot.place();
    is_proved_file(db, owner) || is_marked(db, owner, member) && relied_slots(db).contains(&slot)
}

fn has_marked_class(db: &dyn Db, file: File) -> bool {
    file.text(db).contains("NullMarked")
        || semantics::named_classes_in(db, file).iter().any(|it| is_marked(db, *it, None))
}

/// Whether a proof may rely on the nullness of a type in the sources or in a proved library, which any code of the build could then violate.
#[salsa::tracked(returns(copy))]
pub fn rests_on_source(db: &dyn Db) -> bool {
    !relied_slots(db).is_empty()
        || proved_files(db).any(|it| has_marked_class(db, it))
        || !proved_dependencies(db).is_empty()
}

fn proved_files(db: &dyn Db) -> impl Iterator<Item = File> {
    source_files(db).iter().copied().filter(|it| semantics::options(db).verify == Verify::All || has_specs(db, *it))
}

/// The files that may have a member which [`is_strictly_checked`].
pub fn checked_files(db: &dyn Db) -> Vec<File> {
    if rests_on_source(db) { source_files(db).to_vec() } else { proved_files(db).collect() }
}

/// Whether the strict view has anything to say about the member's code.
pub fn is_strictly_checked(db: &dyn Db, owner: Owner) -> bool {
    #[salsa::tracked(returns(copy))]
    fn uses_marked_library(db: &dyn Db, key: OwnerKey) -> bool {
        let is_marked_in = |class: ClassId, member| !is_source(db, class) && is_marked(db, class, member);
        let mut found = false;
        for code in &semantics::body(db, key.id(db)).members {
            code.block.walk(&mut |part| {
                found |= match part {
                    Part::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
                        is_marked_in(call.method.class, Some(call.method))
                    }
                    Part::Expr(Expr { kind: ExprKind::Field { field, .. }, .. }) => is_marked_in(field.class, None),
                    _ => false,
                };
                !found
            });
        }
        found
    }
    is_source(db, owner.class())
        && (rests_on_source(db)
            || is_proved_file(db, owner.class()) && uses_marked_library(db, semantics::body_owner(db, owner).key(db)))
}

#[salsa::tracked]
fn relied_slots(db: &dyn Db) -> FxHashSet<Slot> {
    let files = source_files(db);
    let has_marks = files.iter().any(|it| it.text(db).contains("NullMarked"))
        || proved_files(db).any(|it| has_marked_class(db, it));
    if !has_marks || proved_files(db).count() == files.len() {
        return FxHashSet::default();
    }
    let mut edges: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
    for member in files.iter().flat_map(|it| classes_in(db, *it)).flat_map(|it| owners(db, *it)) {
        edges_of(db, member.owner.key(db)).iter().for_each(|(from, to)| edges.entry(*from).or_default().push(*to));
    }
    let (mut reached, mut pending) = (FxHashSet::from_iter([Node::Specs]), vec![Node::Specs]);
    while let Some(from) = pending.pop() {
        let related = if let Node::Slot(slot) = from { relatives(db, slot) } else { Vec::new() };
        let next = edges.remove(&from).into_iter().flatten().chain(related.into_iter().filter_map(|it| node(db, it)));
        pending.extend(next.filter(|it| reached.insert(*it)));
    }
    reached.into_iter().filter_map(|it| if let Node::Slot(slot) = it { Some(slot) } else { None }).collect()
}

/// The slots that inheritance ties to this one.
fn relatives(db: &dyn Db, slot: Slot) -> Vec<Slot> {
    let overriders = |id: MethodId| {
        let below = descendants(db, id.class).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
        below
            .filter(move |it| it.name == method(db, id).name && overridden_methods(db, it.id).contains(&id))
            .map(|it| it.id)
    };
    match slot {
        Slot::Parameter(id, index) => overridden_methods(db, id).iter().map(|it| Slot::Parameter(*it, index)).collect(),
        Slot::Result(id) => overriders(id)
            .map(Slot::Result)
            .chain(jvouch_core::members::accessed_component(db, id).map(Slot::Field))
            .collect(),
        Slot::Field(_) => Vec::new(),
        Slot::Header(id) => {
            let is_generic = |above: &MethodId| method(db, *above).result.any(&mut Type::is_variable);
            let methods = class(db, id).into_iter().flat_map(|it| &it.methods).map(|it| it.id);
            let results = methods.filter(|it| overridden_methods(db, *it).iter().any(is_generic)).map(Slot::Result);
            supertypes(db, id).iter().map(|it| Slot::Header(*it)).chain(results).collect()
        }
    }
}

/// The graph node for a slot, or `None` if the slot promises nothing or belongs to a library.
fn node(db: &dyn Db, slot: Slot) -> Option<Node> {
    let (owner, member) = slot.place();
    let is_specified = |it: &semantics::Declaration| matches!(it.source, SpecSource::Sidecar | SpecSource::Dependency);
    if is_source(db, owner) && is_proved_file(db, owner)
        || semantics::class_declarations(db, owner).iter().any(is_specified)
    {
        let annotations = match slot {
            Slot::Parameter(id, index) => &method(db, id).parameters.get(index as usize)?.annotations[..],
            Slot::Result(id) => &method(db, id).annotations,
            Slot::Field(id) => &field(db, id).annotations,
            Slot::Header(_) => &[],
        };
        let is_nullable = crate::declared::has_annotation(annotations, "Nullable");
        return (!is_nullable && (is_marked(db, owner, member) || semantics::has_jml(db, owner)))
            .then_some(Node::Specs);
    }
    (is_source(db, owner) && is_marked(db, owner, member)).then_some(Node::Slot(slot))
}

/// The edges that a member's code adds. Each says that the second node is relied on if the first is.
#[salsa::tracked(returns(deref))]
fn edges_of(db: &dyn Db, key: OwnerKey) -> Vec<(Node, Node)> {
    let owner = key.id(db);
    let Some(code) = body(db, owner) else { return Vec::new() };
    let declared = if let Owner::Method(id) = owner { Some(id) } else { None };
    let is_specified = is_proved_file(db, owner.class())
        && (!semantics::spec_members(db, owner.class()).is_empty()
            || declared.is_some_and(|it| semantics::method_specs(db, it).source.is_some()));
    let mut graph = Graph { db, owner, host: semantics::body_owner(db, owner), is_specified, edges: Vec::new() };
    graph.body(code, declared.as_slice(), None);
    for (id, above) in declared.iter().flat_map(|id| overridden_methods(db, *id).iter().map(move |it| (*id, *it))) {
        graph.edge(node(db, Slot::Result(above)), node(db, Slot::Result(id)));
        for index in 0..code.parameters.len() as u32 {
            graph.edge(node(db, Slot::Parameter(id, index)), node(db, Slot::Parameter(above, index)));
        }
    }
    graph.edges
}

struct Graph<'db> {
    db: &'db dyn Db,
    owner: Owner,
    /// The member whose variables a local class may capture.
    host: Owner,
    is_specified: bool,
    edges: Vec<(Node, Node)>,
}

impl Graph<'_> {
    fn local(&self, id: LocalId) -> Option<Node> {
        Some(Node::Local(if id.0 < jvouch_core::FIRST_TEMPORARY { self.host } else { self.owner }, id))
    }

    fn edge(&mut self, from: Option<Node>, to: Option<Node>) {
        self.edges.extend(from.zip(to).filter(|it| it.1 != Node::Specs));
    }

    /// Records that a value of the type flows from `source` to `target`. A container adds the reverse edge too, since
    /// its receiver can store into it.
    fn link(&mut self, target: Option<Node>, source: Option<Node>, ty: &Type) {
        if ty.is_reference() {
            self.edge(target, source);
        }
        if ty.element().is_some_and(Type::is_reference) || ty.as_class().is_some_and(|it| it.arguments.is_some()) {
            self.edge(source, target);
        }
    }

    /// The nodes that the type of an operand comes from.
    fn nodes(&self, operand: &Expr) -> Vec<Node> {
        let of_source = |source: &Expr| match &source.kind {
            ExprKind::Local(id) => Vec::from_iter(self.local(*id)),
            ExprKind::Element { array, .. } => self.nodes(array),
            ExprKind::Field { receiver, field: id } => {
                let holder = receiver.iter().filter(|_| field(self.db, *id).ty.any(&mut Type::is_variable));
                holder.flat_map(|it| self.nodes(it)).chain(node(self.db, Slot::Field(*id))).collect()
            }
            _ => Vec::new(),
        };
        sources_of(operand).into_iter().flat_map(of_source).collect()
    }

    fn flow(&mut self, target: Option<Node>, wanted: &Type, value: &Expr) {
        self.nodes(value).into_iter().for_each(|it| self.link(target, Some(it), &value.ty));
        if let Some(class) =
            class_of(self.db, &value.ty).filter(|_| wanted.as_class().is_some_and(|it| it.arguments.is_some()))
        {
            self.edge(target, node(self.db, Slot::Header(class)));
        }
    }

    /// Adds the edges of a body. If it is a lambda's, `object` is the node of that lambda.
    fn body(&mut self, code: &Body, implemented: &[MethodId], object: Option<Node>) {
        for (parameter, index) in code.parameters.iter().zip(0..) {
            for source in implemented
                .iter()
                .map(|it| node(self.db, Slot::Parameter(*it, index)))
                .chain([object])
                .collect::<Vec<_>>()
            {
                self.link(self.local(parameter.id), source, &parameter.ty);
            }
        }
        let results: Vec<_> = implemented.iter().map(|it| node(self.db, Slot::Result(*it))).chain([object]).collect();
        jvouch_core::walk(&code.block, &mut |stmt| match &stmt.kind {
            StmtKind::Return(Some(value)) => results.iter().for_each(|it| self.flow(*it, &code.result, value)),
            _ => self.statement(stmt),
        });
    }

    fn statement(&mut self, stmt: &Stmt) {
        let made = if let StmtKind::Let(variable, _) = &stmt.kind {
            Some((self.local(variable.id), &variable.ty))
        } else {
            None
        };
        match (&stmt.kind, made) {
            _ if let Some(call) = stmt.call() => self.call(call, made),
            (StmtKind::Let(_, Value::Lambda(lambda)), Some((object, _))) => {
                self.body(&lambda.body, &lambda.implements, object)
            }
            (_, Some((variable, ty))) => stmt.operands().into_iter().for_each(|it| self.flow(variable, ty, it)),
            (StmtKind::Assign(id, value), _) => self.flow(self.local(*id), &value.ty, value),
            (StmtKind::Write { place, value }, _) => {
                self.nodes(place).into_iter().for_each(|it| self.flow(Some(it), &place.ty, value))
            }
            (StmtKind::Check(Check::NonNull(value)), _) if self.is_specified => {
                self.nodes(value).into_iter().for_each(|it| self.edge(Some(Node::Specs), Some(it)))
            }
            _ => {}
        }
    }

    fn call(&mut self, call: &Call, made: Option<(Option<Node>, &Type)>) {
        let (db, declared) = (self.db, method(self.db, call.method));
        let mut holders: Vec<Node> = call.receiver.iter().flat_map(|it| self.nodes(it)).collect();
        if let Some((result, ty)) = made {
            self.link(result, node(db, Slot::Result(call.method)).filter(|_| !declared.is_constructor()), ty);
            if declared.is_constructor() || declared.result.any(&mut Type::is_variable) {
                holders.iter().for_each(|it| self.link(result, Some(*it), ty));
                holders.extend(result);
            }
        }
        for ((argument, parameter), index) in call.arguments.iter().zip(&declared.parameters).zip(0..) {
            self.flow(node(db, Slot::Parameter(call.method, index)), &parameter.ty, argument);
            if parameter.ty.any(&mut Type::is_variable) {
                holders.iter().for_each(|it| self.flow(Some(*it), &argument.ty, argument));
            }
        }
    }
}
