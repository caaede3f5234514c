//! What specified JDK methods do beyond their frames: the views that they make and the user's code that they run.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, method, owners};

use crate::calls::Node;
use crate::nodes::lambdas_in;
use crate::summary::Traits;

/// The views that the code makes and may keep. One that is only walked or read on the spot does not count.
pub fn views_made(db: &dyn Db, block: &Block) -> Traits {
    let (mut made, mut read_at_once): (_, Vec<&Expr>) = (Traits::empty(), Vec::new());
    block.walk(&mut |part| {
        match part {
            Part::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) => {
                if let LoopKind::ForEach(each) = &it.kind
                    && shows_a_map(db, &each.source)
                {
                    read_at_once.push(&each.source);
                }
            }
            Part::Expr(Expr { kind: ExprKind::New(new), .. }) if only_reads(db, new.constructor) => {
                read_at_once.extend(new.arguments.iter().map(unconverted));
            }
            Part::Expr(expr @ Expr { kind: ExprKind::Call(call), .. }) => {
                let viewed = viewed_type(db, call.method);
                if let Some(viewed) = viewed.filter(|_| !read_at_once.iter().any(|it| std::ptr::eq(*it, expr))) {
                    made |= Traits::MAKES_VIEW;
                    if viewed.element().is_some() {
                        made |= Traits::MAKES_ARRAY_VIEW;
                    }
                    if makes_sub_list(db, call.method) {
                        made |= Traits::MAKES_SUB_LIST;
                    }
                } else if !is_seen(db, call.method.class) && !contract(db, call.method).has_frame() {
                    made |= views_of_unknown_code(db, call, &expr.ty);
                } else if viewed.is_none() && only_reads(db, call.method) {
                    let kept =
                        |index: &usize| matches!(method(db, call.method).parameters[*index].ty, Type::Variable(_));
                    let lent = (0..call.arguments.len()).filter(|it| !kept(it)).map(|it| &call.arguments[it]);
                    read_at_once.extend(call.receiver.iter().chain(lent).map(unconverted));
                }
            }
            _ => {}
        }
        true
    });
    made
}

/// A collection or map that comes from unknown code may show one that the code was given, or an array.
fn views_of_unknown_code(db: &dyn Db, call: &Call, result: &Type) -> Traits {
    let holds_elements = |ty: &Type| class_of(db, ty).is_some_and(|it| is_kind_of_container(db, it));
    let view_of = |operand: &Expr| match operand.ty.element() {
        Some(element) if is_reference(element) && !matches!(operand.kind, ExprKind::ArrayLiteral(_)) => {
            Traits::MAKES_VIEW | Traits::MAKES_ARRAY_VIEW
        }
        _ if holds_elements(&operand.ty) => Traits::MAKES_VIEW,
        _ => Traits::empty(),
    };
    call.receiver.iter().chain(&call.arguments).filter(|_| holds_elements(result)).map(view_of).collect()
}

/// The iterators of a map's own views watch the map.
fn shows_a_map(db: &dyn Db, source: &Expr) -> bool {
    let ExprKind::Call(call) = &source.kind else { return false };
    extends(db, call.method.class, ClassId::named(MAP))
        && matches!(&*method(db, call.method).name, "keySet" | "values" | "entrySet")
}

fn only_reads(db: &dyn Db, id: MethodId) -> bool {
    contract(db, id).built_in && contract(db, id).is_pure
}

/// What a method with `callable \everything` runs: the lambdas written in the call, if it can reach no other code.
pub(crate) fn handed_code(db: &dyn Db, call: Option<&Call>, caller: ClassId) -> Vec<Node> {
    let mut spans = Vec::new();
    let is_closed = call.is_some_and(|call| collect_lambdas(db, call, &mut spans));
    let written = || lambdas_in(db, caller.key(db)).iter().map(|(node, _)| *node);
    let nodes: Vec<Node> =
        spans.iter().filter_map(|span| written().find(|it| matches!(it, Node::Lambda(_, at) if at == span))).collect();
    if is_closed && nodes.len() == spans.len() {
        return nodes;
    }
    let unknown_code = nullary_method(db, ClassId::named("java/lang/Runnable"), "run");
    unknown_code.map(Node::Method).into_iter().collect()
}

/// Follows a pipeline back to its source, and says whether all of its code is written in place.
fn collect_lambdas(db: &dyn Db, call: &Call, spans: &mut Vec<Span>) -> bool {
    call.receiver.iter().chain(&call.arguments).map(unconverted).all(|operand| match &operand.kind {
        ExprKind::Lambda(lambda) => {
            spans.push(operand.span);
            !carries_code(db, &lambda.result)
        }
        _ if !carries_code(db, &operand.ty) => true,
        ExprKind::Call(inner) => {
            let (declared, called) = (method(db, inner.method), contract(db, inner.method));
            let is_made_here = carries_code(db, &declared.result) && (declared.is_static() || !called.is_pure);
            called.built_in && called.has_frame() && is_made_here && collect_lambdas(db, inner, spans)
        }
        _ => false,
    })
}

fn carries_code(db: &dyn Db, ty: &Type) -> bool {
    let Some(id) = class_of(db, ty) else { return false };
    supertypes(db, id).iter().any(|it| match &*it.0 {
        "java/lang/Iterable" => !extends(db, id, ClassId::named(COLLECTION)),
        "java/lang/Runnable" | COMPARATOR => true,
        name => name.starts_with("java/util/function/") || name.starts_with("java/util/stream/"),
    })
}

/// The functions that the class's code gives to the likes of `Comparator.comparing`, which each comparison may run.
#[salsa::tracked(returns(deref))]
pub(crate) fn key_functions_in(db: &dyn Db, key: ClassKey) -> Vec<Node> {
    let mut nodes = Vec::new();
    for code in owners(db, key.id(db)).iter().filter_map(|it| code_of(db, it.owner)) {
        code.block.walk(&mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Call(call), .. }) = part
                && call.method.class.0 == COMPARATOR
                && contract(db, call.method).built_in
            {
                for (argument, parameter) in
                    call.arguments.iter().map(unconverted).zip(&method(db, call.method).parameters)
                {
                    nodes.extend(match argument.kind {
                        ExprKind::Lambda(_) => Some(Node::Lambda(code.owner, argument.span)),
                        _ => any_function(db, &parameter.ty),
                    });
                }
            }
            true
        });
    }
    nodes
}

/// The build's implementations of a functional interface.
fn any_function(db: &dyn Db, ty: &Type) -> Option<Node> {
    let interface = class(db, ty.class_id()?).filter(|it| it.id.0 != COMPARATOR)?;
    let function = interface.methods.iter().find(|it| it.flags.contains(Flags::ABSTRACT))?;
    Some(Node::Overriders(function.id, interface.id))
}
