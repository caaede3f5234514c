//! Where the arguments of a lambda come from when the JDK runs it, as the generic signatures of the calls tell.
//!
//! A generic method cannot make a value of one of its type variables. So such a value is one of its operands, lies in
//! one, comes from a function that it is given, or is passed in by whatever takes its result.

use std::rc::Rc;

use jvouch_contracts::{class_of, element_test, holds_elements, is_function_method, is_in_jdk, supertypes};
use jvouch_core::{Call, FIRST_TEMPORARY, Lambda, Value};
use jvouch_logic::{Moment, NullSource};
use jvouch_semantics::model::{ClassId, GenericOwner, MethodId, Type, TypeVariable, Wildcard};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId};
use jvouch_semantics::types::Types;
use jvouch_semantics::{Db, all_supertypes, class, method};
use jvouch_threads::Locals;

/// A search that takes more steps than this answers that the value may be null.
const MOST_STEPS: usize = 200;

/// One step from a type to a part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Argument(ClassId, usize),
    Element,
}

/// A call of the JDK in a nest of such calls.
pub(super) struct Site<'a> {
    pub call: &'a Call,
    /// The call that takes the result, with the type that it declares for it.
    taker: Option<(Rc<Site<'a>>, Type)>,
    /// Whether the call is in the same expression as the outermost, so that its operands still have their values.
    is_recent: bool,
}

/// A lambda that is an operand of such a call.
pub(super) struct Passed<'a> {
    pub operand: &'a Expr,
    pub lambda: &'a Lambda,
    /// The lambda's variable, if the operand may hold other functions too.
    pub among_others: Option<LocalId>,
    pub site: Rc<Site<'a>>,
    declared: Type,
}

pub(super) struct Provenance<'a> {
    db: &'a dyn Db,
    locals: &'a Locals<'a>,
    /// The questions that are being answered. The first null cannot come from a value that needs a null itself.
    open: Vec<(*const Call, TypeVariable, Vec<Part>)>,
    steps: usize,
    /// The state in which collections and streams are asked for their elements, if it is not the present one.
    moment: Option<Moment>,
}

impl<'a> Provenance<'a> {
    pub fn new(db: &'a dyn Db, locals: &'a Locals<'a>, moment: Option<Moment>) -> Self {
        Provenance { db, locals, open: Vec::new(), steps: 0, moment }
    }

    /// The lambdas among the operands of the call, and of the calls that make those operands.
    pub fn lambdas_under(&self, call: &'a Call) -> Vec<Passed<'a>> {
        let (mut pending, mut found) = (vec![Rc::new(Site { call, taker: None, is_recent: true })], Vec::new());
        for _ in 0..MOST_STEPS {
            let Some(site) = pending.pop() else { break };
            for (operand, declared) in operands(self.db, site.call) {
                match self.locals.value(operand) {
                    Some((_, Value::Lambda(lambda))) => {
                        found.push(Passed { operand, lambda, among_others: None, site: site.clone(), declared })
                    }
                    Some(_) => pending.extend(self.maker(&site, operand, &declared)),
                    None => found.extend(self.lambdas_in(operand).into_iter().map(|(id, lambda)| Passed {
                        operand,
                        lambda,
                        among_others: Some(id),
                        site: site.clone(),
                        declared: declared.clone(),
                    })),
                }
            }
        }
        found
    }

    /// The lambdas that may have been assigned to a variable, each with the variable that it was made in.
    fn lambdas_in(&self, operand: &'a Expr) -> Vec<(LocalId, &'a Lambda)> {
        let (mut pending, mut seen, mut found) = (vec![operand], Vec::new(), Vec::new());
        while let Some(operand) = pending.pop() {
            match &operand.kind {
                ExprKind::Convert { operand, .. } => pending.push(operand),
                ExprKind::Conditional { then, otherwise, .. } => pending.extend([&**then, otherwise]),
                ExprKind::Local(id) if !seen.contains(id) => {
                    seen.push(*id);
                    let (first, later) = self.locals.sources(*id);
                    pending.extend(later);
                    match first {
                        Some(Value::Operand(copied)) => pending.push(copied),
                        Some(Value::Lambda(lambda)) => found.push((*id, &**lambda)),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// For each parameter of the lambda, how it may be null.
    pub fn arguments(&mut self, passed: &Passed<'a>) -> Vec<NullSource<'a>> {
        self.steps = 0;
        self.inputs(&passed.site, &passed.declared, passed.lambda.implements[0])
    }

    fn inputs(&mut self, site: &Rc<Site<'a>>, declared: &Type, function: MethodId) -> Vec<NullSource<'a>> {
        let parameters = method(self.db, function).parameters.iter();
        let source = |ty: &Type| match ty {
            Type::Variable(it) => self.in_type(site, declared, &[Part::Argument(function.class, it.index as usize)]),
            _ => NullSource::Never,
        };
        parameters.map(|it| &it.ty).map(source).collect()
    }

    fn maker(&self, site: &Rc<Site<'a>>, operand: &Expr, declared: &Type) -> Option<Rc<Site<'a>>> {
        let (id, call) = match self.locals.value(operand)? {
            (id, Value::Call(call)) => (id, &**call),
            (id, Value::New(new)) if new.class == new.constructor.method.class => (id, &new.constructor),
            _ => return None,
        };
        let (taker, is_recent) = (Some((site.clone(), declared.clone())), site.is_recent && id.0 >= FIRST_TEMPORARY);
        is_in_jdk(self.db, call.method.class).then(|| Rc::new(Site { call, taker, is_recent }))
    }

    /// The values at this part of a type in the call's signature.
    fn in_type(&mut self, site: &Rc<Site<'a>>, ty: &Type, path: &[Part]) -> NullSource<'a> {
        match (ty, ty.as_wildcard(), path) {
            (_, Some(wildcard), _) => wildcard.bound().map_or(NullSource::Unknown, |it| self.in_type(site, it, path)),
            (Type::Variable(variable), ..) => self.in_variable(site, *variable, path),
            // The library makes such a value itself.
            (.., []) => NullSource::Never,
            (.., [first, rest @ ..]) => {
                part_of(self.db, ty, *first).map_or(NullSource::Unknown, |it| self.in_type(site, &it, rest))
            }
        }
    }

    fn in_variable(&mut self, site: &Rc<Site<'a>>, variable: TypeVariable, path: &[Part]) -> NullSource<'a> {
        let (db, question) = (self.db, (std::ptr::from_ref(site.call), variable, path.to_vec()));
        self.steps += 1;
        if self.open.contains(&question) {
            return NullSource::Never;
        } else if self.steps > MOST_STEPS {
            return NullSource::Unknown;
        }
        self.open.push(question);
        let mut sources = Vec::new();
        for (operand, declared) in operands(db, site.call) {
            for place in places_of(variable, &declared) {
                sources.push(self.in_operand(site, operand, &declared, &[&place, path].concat()));
            }
        }
        let result = result_of(db, site.call);
        if let Some((taker, declared)) = site.taker.as_ref().filter(|_| !is_stream(db, &result)) {
            let taken_as = declared.class_id().and_then(|it| Types::new(db).as_super(&result, it));
            for place in places_of(variable, &taken_as.map_or(result, Type::Class)) {
                sources.push(self.in_type(taker, declared, &[&place, path].concat()));
            }
        }
        self.open.pop();
        NullSource::any(sources)
    }

    fn in_operand(&mut self, site: &Rc<Site<'a>>, operand: &'a Expr, declared: &Type, path: &[Part]) -> NullSource<'a> {
        let db = self.db;
        let if_recent = |source| if site.is_recent { source } else { NullSource::Unknown };
        let (holder, position, rest) = match path {
            [] if site.is_recent || self.is_unchanging(operand) => return NullSource::Operand(operand),
            [] => return NullSource::Unknown,
            [Part::Element] => return if_recent(NullSource::InArray(operand)),
            [Part::Element, ..] => return NullSource::Unknown,
            [Part::Argument(holder, position), rest @ ..] => (*holder, *position, rest),
        };
        if let Some(function) = function_of(db, holder) {
            if !returns(db, function, holder, position) {
                return NullSource::Never;
            } else if let (Some((_, Value::Lambda(_))), []) = (self.locals.value(operand), rest) {
                return NullSource::Result { function: operand, arguments: self.inputs(site, declared, function) };
            }
        }
        let known = class_of(db, &operand.ty).filter(|it| element_test(db, *it).is_some());
        let by_spec = match known.filter(|_| rest.is_empty()) {
            Some(class) if holds_elements(db, class) => {
                return if_recent(NullSource::Element {
                    source: operand,
                    class,
                    position,
                    moment: self.moment.clone(),
                });
            }
            Some(class) => NullSource::Element { source: operand, class, position, moment: self.moment.clone() },
            None => NullSource::Unknown,
        };
        // Elements may have been added to an object that was made earlier.
        let maker = self.maker(site, operand, declared).filter(|it| it.is_recent || known.is_none());
        let by_maker = maker.map_or(NullSource::Unknown, |it| self.in_type(&it, &result_of(db, it.call), path));
        NullSource::both(by_spec, by_maker)
    }

    fn is_unchanging(&self, operand: &Expr) -> bool {
        matches!(operand.kind, ExprKind::Constant(_)) || self.locals.is_fixed(self.db, operand)
    }
}

/// The receiver and the arguments, with the types that the method declares for them.
fn operands<'a>(db: &dyn Db, call: &'a Call) -> Vec<(&'a Expr, Type)> {
    let declared = method(db, call.method);
    let receiver = call.receiver.iter().filter(|_| !declared.is_constructor());
    let arguments = call.arguments.iter().zip(declared.parameters.iter().map(|it| it.ty.clone()));
    receiver.map(|it| (it, own_type(db, call.method.class))).chain(arguments).collect()
}

fn result_of(db: &dyn Db, call: &Call) -> Type {
    let declared = method(db, call.method);
    if declared.is_constructor() { own_type(db, call.method.class) } else { declared.result.clone() }
}

/// The class with its type variables as its arguments.
fn own_type(db: &dyn Db, id: ClassId) -> Type {
    Type::Class(jvouch_semantics::this_type(db, id))
}

/// Whether it only gives elements out, and takes none in.
fn is_stream(db: &dyn Db, ty: &Type) -> bool {
    ty.class_id().is_some_and(|it| element_test(db, it).is_some() && !holds_elements(db, it))
}

/// The abstract method of a functional interface that is not a source of elements.
fn function_of(db: &dyn Db, id: ClassId) -> Option<MethodId> {
    let methods = supertypes(db, id).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
    let mut open = methods.filter(|it| it.flags.contains(jvouch_semantics::model::Flags::ABSTRACT));
    let is_source = id.0 == jvouch_contracts::ITERABLE || element_test(db, id).is_some();
    open.find(|it| is_function_method(db, it.id)).map(|it| it.id).filter(|_| !is_source)
}

/// Whether the function's result mentions this type parameter of the interface.
fn returns(db: &dyn Db, function: MethodId, interface: ClassId, position: usize) -> bool {
    let wanted = Type::Variable(TypeVariable { owner: GenericOwner::Class(interface), index: position as _ });
    method(db, function).result.any(&mut |part| {
        let Type::Variable(it) = part else { return false };
        part_of(db, &own_type(db, interface), Part::Argument(function.class, it.index as usize)) == Some(wanted.clone())
    })
}

fn part_of(db: &dyn Db, ty: &Type, part: Part) -> Option<Type> {
    let Part::Argument(above, position) = part else { return ty.element().cloned() };
    let own = ty.as_class()?;
    if own.class == above {
        return own.arguments().get(position).cloned();
    }
    match all_supertypes(db, own.class).iter().find(|it| it.class == above)?.arguments().get(position)? {
        Type::Variable(it) => own.arguments().get(it.index as usize).cloned(),
        fixed => (!fixed.any(&mut |it| it.is_variable())).then(|| fixed.clone()),
    }
}

/// The parts of the type at which values of the variable may come out. None comes out of a `? super`.
fn places_of(variable: TypeVariable, ty: &Type) -> Vec<Vec<Part>> {
    let below =
        |part: Part, inner: &Type| places_of(variable, inner).into_iter().map(move |it| [vec![part], it].concat());
    match (ty, ty.as_wildcard()) {
        (_, Some(Wildcard::Extends(bound))) => places_of(variable, bound),
        (Type::Variable(it), _) if *it == variable => vec![Vec::new()],
        (Type::Array(element), _) => below(Part::Element, element).collect(),
        (Type::Class(it), _) => it
            .arguments()
            .iter()
            .enumerate()
            .flat_map(|(at, inner)| below(Part::Argument(it.class, at), inner))
            .collect(),
        _ => Vec::new(),
    }
}
