//! What a private or final field holds, judged from every assignment to it.

use jvouch_semantics::model::{ClassId, Constant, FieldId, Flags, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, FieldKey, class, classes_in, erasure, field, owners};

use crate::{assigns_local, initializers, is_reference, is_source, supertypes};

/// What is true of every value that is assigned to a field. Before the first assignment, the field holds its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub is_never_null: bool,
    /// Whether each value is allocated by the same method that assigns it.
    pub is_new: bool,
    pub class: Option<Type>,
    pub length: Option<i64>,
}

impl Contents {
    fn join(self, other: Contents) -> Contents {
        Contents {
            is_never_null: self.is_never_null && other.is_never_null,
            is_new: self.is_new && other.is_new,
            class: self.class.filter(|it| other.class.as_ref() == Some(it)),
            length: self.length.filter(|it| other.length == Some(*it)),
        }
    }
}

pub fn contents(db: &dyn Db, id: FieldId) -> &Contents {
    contents_query(db, id.key(db))
}

#[salsa::tracked]
fn contents_query(db: &dyn Db, key: FieldKey) -> Contents {
    let (id, mut assigned) = (key.id(db), Vec::new());
    let declared = field(db, id);
    let is_closed = declared.flags.intersects(Flags::PRIVATE | Flags::FINAL)
        && !declared.flags.intersects(Flags::IMPLICIT | Flags::GHOST | Flags::MODEL);
    for code in if is_closed && is_reference(&declared.ty) { nest_code(db, id.class) } else { Vec::new() } {
        code.block.walk(&mut |part| {
            if let Part::Expr(Expr {
                kind: ExprKind::Assign { target, value } | ExprKind::Update { target, value, .. },
                ..
            }) = part
                && is_field(target, id)
            {
                assigned.push((value, &code.block));
            }
            true
        });
    }
    let nulls = assigned.iter().filter(|(value, _)| value.kind == ExprKind::Null).count();
    let others = assigned.iter().filter(|(value, _)| value.kind != ExprKind::Null);
    let made: Vec<Option<Contents>> = others.map(|(value, block)| made(db, value, id, block)).collect();
    let joined = made.iter().flatten().cloned().reduce(Contents::join).unwrap_or_default();
    let is_resized = made.contains(&None);
    Contents {
        is_new: joined.is_new && !may_be_cloned(db, id),
        is_never_null: joined.is_never_null && nulls == 0,
        length: joined.length.filter(|_| !is_resized),
        ..joined
    }
}

fn is_field(expr: &Expr, id: FieldId) -> bool {
    match &expr.kind {
        ExprKind::Sequence { value, .. } => is_field(value, id),
        kind => matches!(kind, ExprKind::Field { field, .. } if *field == id),
    }
}

/// What is known of one assigned value. None for a copy of the field's own array, which keeps the class but may have
/// another length.
fn made(db: &dyn Db, value: &Expr, id: FieldId, block: &Block) -> Option<Contents> {
    let object =
        |class: Option<Type>, length| Some(Contents { is_never_null: true, is_new: class.is_some(), class, length });
    match &value.kind {
        ExprKind::NewArray { dimensions } => {
            let length = dimensions
                .first()
                .and_then(|it| if let ExprKind::Constant(Constant::Integer(it)) = it.kind { Some(it) } else { None });
            object(Some(erasure(db, &value.ty)), length)
        }
        ExprKind::ArrayLiteral(elements) => object(Some(erasure(db, &value.ty)), Some(elements.len() as i64)),
        ExprKind::New(new) => object(Some(Type::class(new.anonymous.unwrap_or(new.constructor.class))), None),
        ExprKind::Constant(_) | ExprKind::Concat(_) | ExprKind::Lambda(_) | ExprKind::ClassLiteral(_) => {
            object(None, None)
        }
        ExprKind::Convert { conversion: Conversion::Cast, operand, .. } => made(db, operand, id, block),
        ExprKind::ArrayClone(original) if is_field(original, id) => None,
        ExprKind::Call(call) if class_source(db, call).is_some_and(|it| is_field(it, id)) => None,
        ExprKind::Call(call) if makes_array(db, call) && value.ty.element().is_some_and(Type::is_primitive) => {
            object(Some(value.ty.clone()), None)
        }
        ExprKind::Call(call) => {
            let called = crate::contract(db, call.method);
            Some(Contents {
                is_never_null: called.nullness.result && !is_source(db, call.method.class) && {
                    let known =
                        call.receiver.as_ref().and_then(|it| crate::class_of(db, &it.ty)).unwrap_or(call.method.class);
                    crate::implementations(db, call.method, known).iter().all(|it| crate::returns_object(db, it.1))
                },
                ..Contents::default()
            })
        }
        ExprKind::Local(local) if !block.statements.iter().any(|it| assigns_local(Part::Stmt(it), *local)) => {
            let mut found = Some(Contents::default());
            block.walk(&mut |part| {
                if let Part::Stmt(Stmt { kind: StmtKind::Local(variable, Some(start)), .. }) = part
                    && variable.id == *local
                {
                    found = made(db, start, id, block);
                }
                true
            });
            // A lambda may run long after the local was initialized, so a captured object does not count as new.
            let captures = |it: &Expr| {
                matches!(it.kind, ExprKind::Lambda(_)) && Part::Expr(it).has_expr(&mut |it| it.kind == value.kind)
            };
            let is_captured = block.statements.iter().any(|it| Part::Stmt(it).has_expr(&mut |it| captures(it)));
            found.map(|it| Contents { is_new: it.is_new && !is_captured, ..it })
        }
        _ => Some(Contents::default()),
    }
}

fn makes_array(db: &dyn Db, call: &Call) -> bool {
    let called = crate::contract(db, call.method);
    called.built_in && called.ensures().any(crate::promises_fresh_result)
}

/// The argument `a` of a library method that promises a new result with `\typeof(\result) == \typeof(a)`.
fn class_source<'a>(db: &dyn Db, call: &'a Call) -> Option<&'a Expr> {
    fn subject(expr: &Expr) -> Option<&Expr> {
        if let SpecExpr::BuiltIn(BuiltIn::TypeOf, operands) = crate::as_spec(expr)? { operands.first() } else { None }
    }
    let promises = crate::contract(db, call.method).ensures().flat_map(crate::conjuncts);
    promises.filter(|_| makes_array(db, call)).find_map(|promise| {
        let ExprKind::Binary(BinaryOp::Equal, left, right) = &promise.kind else { return None };
        let ExprKind::Local(parameter) = subject(right)?.kind else { return None };
        call.arguments.get(parameter.0 as usize).filter(|_| subject(left).is_some_and(crate::is_result))
    })
}

/// Whether `Object.clone` may copy the field into another object.
fn may_be_cloned(db: &dyn Db, id: FieldId) -> bool {
    let is_cloneable = |it: ClassId| crate::extends(db, it, ClassId::named("java/lang/Cloneable"));
    !crate::HeapField::Declared(id).is_static(db) && crate::own_subtypes(db, id.class).any(is_cloneable)
}

/// All the code that can name the private members of a class in the sources.
fn nest_code(db: &dyn Db, id: ClassId) -> Vec<&MemberCode> {
    let top = crate::outermost(db, id);
    let anchor = class(db, top).filter(|_| is_source(db, id)).and_then(|it| it.anchor);
    let classes = anchor.into_iter().flat_map(|it| classes_in(db, it.file()));
    let members = classes.filter(|it| crate::outermost(db, **it) == top).flat_map(|it| owners(db, *it));
    members.filter_map(|member| crate::code_of(db, member.owner)).collect()
}

pub fn has_initializer(db: &dyn Db, id: FieldId) -> bool {
    initializers(db, id.class, field(db, id).flags.contains(Flags::STATIC))
        .iter()
        .any(|it| it.owner == Owner::Field(id))
}

/// Whether a static field is initialized before any code outside its class's initializers can run.
pub fn is_set_first(db: &dyn Db, id: FieldId) -> bool {
    let runs_source = |expr: &Expr| match &expr.kind {
        ExprKind::Call(call) => is_source(db, call.method.class),
        ExprKind::New(new) => is_source(db, new.anonymous.unwrap_or(new.constructor.class)),
        ExprKind::Field { field, .. } => field.class != id.class && is_source(db, field.class),
        kind => matches!(kind, ExprKind::Lambda(_)),
    };
    let own = initializers(db, id.class, true);
    let Some(position) = own.iter().position(|it| it.owner == Owner::Field(id)) else { return false };
    let inherited = supertypes(db, id.class)[1..].iter().flat_map(|it| initializers(db, *it, true));
    let earlier = inherited.chain(own[..=position].iter().copied()).flat_map(|it| &it.block.statements);
    let is_target = |expr: &Expr| matches!(&expr.kind, ExprKind::Field { field, .. } if extends_own(db, id, *field));
    !earlier.into_iter().any(|it| Part::Stmt(it).has_expr(&mut |it| runs_source(it) && !is_target(it)))
}

/// Whether the other field belongs to a class whose initialization has started already.
fn extends_own(db: &dyn Db, id: FieldId, other: FieldId) -> bool {
    crate::extends(db, id.class, other.class)
        && jvouch_semantics::class(db, other.class).is_some_and(|it| !it.is_interface())
}
