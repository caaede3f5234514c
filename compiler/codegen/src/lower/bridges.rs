//! Bridge methods, which make an override work where erasure gives it another descriptor.

use jvouch_semantics::ClassKey;

use super::classes::generated_method;
use super::*;

/// A method with the descriptor of `inherited` that calls `target`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Bridge {
    inherited: MethodId,
    target: MethodId,
}

/// The bridges that a class has, whether it is compiled now or was earlier.
#[salsa::tracked(returns(deref))]
fn bridges_of(db: &dyn Db, key: ClassKey) -> Vec<Bridge> {
    let types = Types::new(db);
    let class = types.class(key.id(db));
    let chain: Vec<_> =
        std::iter::successors(Some(class), |it| Some(types.class(it.superclass.as_ref()?.class))).collect();
    let mut ancestors = indexmap::IndexSet::new();
    chain[1..].iter().for_each(|it| add_with_interfaces(&types, it.id, &mut ancestors));
    class.interfaces.iter().for_each(|it| add_with_interfaces(&types, it.class, &mut ancestors));
    let search = Search { types: &types, site: Type::Class(types.this_type(class.id)), chain };
    let is_nested_in_ancestor = search.chain[1..].iter().any(|it| search.is_around(it));
    let mut bridges: Vec<Bridge> = Vec::new();
    for ancestor in ancestors {
        // Its superclasses have the bridges for all that they inherit and implement.
        let is_settled =
            search.chain.get(1).is_some_and(|parent| types.is_subclass(parent.id, ancestor)) && !is_nested_in_ancestor;
        let may_be_exposed =
            class.flags.contains(Flags::PUBLIC) && !types.class(ancestor).flags.contains(Flags::PUBLIC);
        for method in types.class(ancestor).methods.iter().rev().filter(|it| can_override(it)) {
            if (!is_settled || may_be_exposed || class.methods.iter().any(|it| it.name == method.name))
                && let Some(target) = search.target_for(method)
                && !bridges.iter().any(|it| has_same_descriptor(&types, types.method(it.inherited), method))
            {
                bridges.push(Bridge { inherited: method.id, target: target.id });
            }
        }
    }
    bridges
}

fn add_with_interfaces(types: &Types, class: ClassId, found: &mut indexmap::IndexSet<ClassId>) {
    if found.insert(class) {
        types.class(class).interfaces.iter().for_each(|it| add_with_interfaces(types, it.class, found));
    }
}

fn can_override(method: &Method) -> bool {
    !method.flags.intersects(Flags::STATIC | Flags::PRIVATE | Flags::MODEL) && method.name != KNOWN.constructor
}

fn has_same_descriptor(types: &Types, one: &Method, other: &Method) -> bool {
    let is_same = |one: &Type, other: &Type| one == other || types.erasure(one) == types.erasure(other);
    one.name == other.name
        && one.parameters.len() == other.parameters.len()
        && is_same(&one.result, &other.result)
        && one.parameters.iter().zip(&other.parameters).all(|(one, other)| is_same(&one.ty, &other.ty))
}

struct Search<'t, 'a> {
    types: &'t Types<'a>,
    site: Type,
    /// The class and its superclasses, upward.
    chain: Vec<&'a Class>,
}

impl<'a> Search<'_, 'a> {
    /// What a bridge for the method has to call, if the class needs one.
    fn target_for(&self, method: &'a Method) -> Option<&'a Method> {
        let (types, class) = (self.types, self.chain[0]);
        let overrides = |it: &&Method| {
            it.name == method.name
                && it.parameters.len() == method.parameters.len()
                && can_override(it)
                && (it.id == method.id || self.overrides(it, method))
        };
        let (depth, target) =
            self.chain.iter().enumerate().find_map(|(depth, it)| Some((depth, it.methods.iter().find(overrides)?)))?;
        let is_needed = match target.id == method.id {
            true => self.is_exposed(method),
            false => !has_same_descriptor(types, target, method),
        };
        let has_one = |owner: &&Class| {
            let inherited = if self.is_around(owner) { &[] } else { bridges_of(types.db, owner.id.key(types.db)) };
            let mut own = owner
                .methods
                .iter()
                .filter(|it| it.id != method.id)
                .chain(inherited.iter().map(|it| types.method(it.inherited)));
            own.any(|it| has_same_descriptor(types, it, method))
        };
        (is_needed
            && types.is_inherited(class.id, method.id.class, method.flags)
            && !self.chain[..=depth].iter().any(has_one))
        .then_some(target)
    }

    /// javac makes the bridges of a class after those of the classes inside it, which therefore repeat them.
    fn is_around(&self, class: &Class) -> bool {
        self.types.enclosing_classes(self.chain[0].id).any(|it| it == class.id)
    }

    fn overrides(&self, candidate: &Method, method: &Method) -> bool {
        let types = self.types;
        if types.is_subclass(candidate.id.class, method.id.class) && types.overrides_directly(candidate, method) {
            return true;
        }
        // A class may inherit the implementation of one of its interfaces' methods.
        !candidate.flags.contains(Flags::ABSTRACT)
            && method.flags.intersects(Flags::ABSTRACT | Flags::DEFAULT)
            && candidate.id.class != method.id.class
            && types.is_inherited(self.chain[0].id, candidate.id.class, candidate.flags)
            && types.is_subsignature_in(&self.site, candidate, method)
    }

    /// Reflection can call a public method of a class that is not public only through a bridge in a public subclass.
    fn is_exposed(&self, method: &Method) -> bool {
        method.flags & (Flags::PUBLIC | Flags::ABSTRACT | Flags::FINAL) == Flags::PUBLIC
            && self.chain[0].flags.contains(Flags::PUBLIC)
            && !self.types.class(method.id.class).flags.contains(Flags::PUBLIC)
    }
}

impl Lowerer<'_> {
    pub(super) fn bridges(&mut self, class: &Class) {
        for bridge in bridges_of(self.db, class.id.key(self.db)) {
            let (inherited, target) = (self.types.method(bridge.inherited), self.types.method(bridge.target));
            let parameters: Vec<_> = self.parameter_types(inherited).into_iter().map(|it| self.temporary(it)).collect();
            let passed =
                parameters.iter().zip(self.parameter_types(target)).map(|(it, ty)| self.coerce(self.read(*it), ty));
            let arguments = [self.this()].into_iter().chain(passed).collect();
            let parent = class.superclass.as_ref().filter(|_| target.id.class != class.id);
            let callee = self.method_in(target, self.class_type(parent.map_or(class.id, |it| it.class)));
            let dispatch = if parent.is_some() { Dispatch::Special } else { self.dispatch(target, callee) };
            let (result, line) = (self.erase(&inherited.result), self.here().first_line);
            let call =
                self.coerce(Expr::call(dispatch, callee, arguments, self.erase(&target.result), NO_LINE), result);
            let kept = target.flags & Flags::ACCESS;
            let flags = descriptors::access_flags(kept) | access::BRIDGE | access::SYNTHETIC;
            let mut plan = generated_method(
                flags,
                self.method_in(inherited, self.this().ty),
                parameters,
                result,
                call.returned(line),
            );
            (plan.rank, plan.throws) = (Rank::Bridge, self.class_names(&inherited.throws));
            plan.parameters = self.written_parameters(target, access::SYNTHETIC);
            self.annotate_like(target, &mut plan, true);
            self.add_method(plan, false);
        }
    }
}
