//! What the built-in specs declare of the JDK's ghost state. `docs/jdk-specs.md` gives the clauses.

mod customising;
mod equality;
mod laws;
mod owners;
mod synchronization;

pub use customising::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, SpecType, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, class, field, method};
pub use laws::*;
pub use owners::*;
pub use synchronization::*;

use crate::{ContractCase, HeapField, OBJECT, supertypes, unconverted};

pub const OBJECTS: &str = "java/util/Objects";

pub fn ghost_field(db: &dyn Db, owner: &str, name: &str) -> Option<FieldId> {
    let declared = class(db, ClassId::named(owner))?;
    let index = declared.fields.iter().position(|it| it.name == name && it.flags.contains(Flags::GHOST))?;
    Some(FieldId { class: declared.id, index: index as u32 })
}

/// The ghost fields that an instance of the class has from the JDK.
fn library_ghosts(db: &dyn Db, id: ClassId) -> impl Iterator<Item = FieldId> {
    let above = supertypes(db, id).iter().filter(|it| crate::is_in_jdk(db, **it)).filter_map(|it| class(db, *it));
    let fields = above.flat_map(|it| (0..it.fields.len() as u32).map(|index| FieldId { class: it.id, index }));
    fields.filter(|it| field(db, *it).flags & (Flags::GHOST | Flags::STATIC) == Flags::GHOST)
}

/// Finds a static model method of `Objects`. The built-in specs declare there the predicates that apply to any object.
pub fn model_method(db: &dyn Db, name: &str) -> Option<MethodId> {
    let mut methods = class(db, ClassId::named(OBJECTS))?.methods.iter();
    methods.find(|it| it.name == name && it.flags.contains(Flags::MODEL)).map(|it| it.id)
}

/// Whether the class holds elements that it may share with a view, as a collection does.
pub fn holds_elements(db: &dyn Db, id: ClassId) -> bool {
    let is_aggregate = |it: &FieldId| matches!(field(db, *it).ty, Type::Spec(SpecType::Seq | SpecType::Map));
    library_ghosts(db, id).filter(is_aggregate).any(|it| owner_field_of(db, HeapField::Declared(it)).is_some())
}

/// Whether `Objects.mayFail` may hold of an instance of the class.
pub fn may_be_failing(db: &dyn Db, id: ClassId) -> bool {
    let is_related = |it: &FieldId| crate::extends(db, it.class, id) || crate::extends(db, id, it.class);
    !crate::is_source(db, id) && failure_fields(db).iter().any(is_related)
}

#[salsa::tracked(returns(deref))]
fn failure_fields(db: &dyn Db) -> Vec<FieldId> {
    owners::fields_read_by(db, "mayFail")
}

/// The class's model methods that have no definition and return an element, each with the index of the type parameter
/// that it returns.
pub fn element_functions(db: &dyn Db, id: ClassId) -> impl Iterator<Item = (MethodId, usize)> {
    let models = class(db, id).into_iter().flat_map(|it| &it.methods).filter(|it| it.flags.contains(Flags::MODEL));
    let open =
        models.filter(move |it| crate::contract(db, it.id).is_stateless && !crate::contract(db, it.id).fixes_result());
    open.filter_map(|it| {
        if let Type::Variable(variable) = &it.result { Some((it.id, variable.index as usize)) } else { None }
    })
}

/// Whether the case may throw, so that its postcondition holds only if the call returns. The instance methods of
/// collections are exempt, since their postconditions hold either way.
pub fn promises_only_on_return(db: &dyn Db, case: &ContractCase) -> bool {
    let is_of_instance = holds_elements(db, case.owner.class) && !method(db, case.owner).is_static();
    case.is_built_in() && !case.is_exceptional() && case.named_exceptions().next().is_some() && !is_of_instance
}

/// The call in a built-in clause `old R r = f.apply(x);`, given the clause's value. The method makes that call once.
pub fn applied_function<'a>(case: &ContractCase, value: &'a Expr) -> Option<&'a Call> {
    let ExprKind::Call(call) = &unconverted(value).kind else { return None };
    case.applications.contains(&value.span).then_some(call)
}

/// The model method `mayGive`, which says which values an instance of the class may pass to a function.
pub fn element_test(db: &dyn Db, id: ClassId) -> Option<MethodId> {
    let methods = crate::supertypes(db, id).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
    methods
        .filter(|it| it.name == "mayGive" && it.flags.contains(Flags::MODEL) && crate::is_in_jdk(db, it.id.class))
        .map(|it| it.id)
        .next()
}

/// The indices of the function parameters that the method's spec calls in an `old` clause.
pub fn applied_parameters(db: &dyn Db, id: MethodId) -> Vec<usize> {
    let cases = crate::contract(db, id).cases.iter();
    let values = cases.flat_map(|case| {
        case.kinds()
            .filter_map(move |it| if let ClauseKind::Old(_, it) = it { applied_function(case, it) } else { None })
    });
    let functions = values.filter_map(|it| it.receiver.as_ref());
    functions
        .filter_map(|it| if let ExprKind::Local(id) = unconverted(it).kind { Some(id.0 as usize) } else { None })
        .collect()
}

/// The values of the `old` clauses that call the one abstract method of a parameter.
pub(crate) fn applications(db: &dyn Db, spec: &SpecCase) -> Vec<jvouch_semantics::model::Span> {
    let is_application = |value: &&Expr| {
        let ExprKind::Call(call) = &unconverted(value).kind else { return false };
        let is_parameter = call.receiver.as_ref().is_some_and(|it| matches!(unconverted(it).kind, ExprKind::Local(_)));
        is_parameter && is_function_method(db, call.method)
    };
    let values =
        spec.clauses.iter().filter_map(|it| if let ClauseKind::Old(_, it) = &it.kind { Some(it) } else { None });
    values.filter(|_| spec.source == SpecSource::BuiltIn).filter(is_application).map(|it| it.span).collect()
}

/// Whether it is the only abstract method of its interface, not counting those of `Object`.
pub fn is_function_method(db: &dyn Db, id: MethodId) -> bool {
    let is_open = |it: &&jvouch_semantics::model::Method| {
        it.flags & (Flags::ABSTRACT | Flags::DEFAULT | Flags::MODEL) == Flags::ABSTRACT && !is_of_object(db, it.id)
    };
    let interface = class(db, id.class).filter(|it| it.is_interface());
    interface.is_some_and(|it| it.methods.iter().filter(is_open).map(|it| it.id).eq([id]))
}

/// Whether the method is one of `Object`, or overrides one.
fn is_of_object(db: &dyn Db, id: MethodId) -> bool {
    id.class.0 == OBJECT || jvouch_semantics::overridden_methods(db, id).iter().any(|it| it.class.0 == OBJECT)
}
