//! JML's backslash words.

use itertools::Itertools;
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::quantifiers::conjunction;
use super::{BIG_INT, BOOLEAN, ELEMENT, LOC_SET, SEQ, SpecContext, spec};
use crate::model::{Constant, Primitive, Span, SpecType, Type};
use crate::tree::{BinaryOp, BuiltIn, Expr, ExprKind, SpecExpr};
use crate::typer::Typer;

const MAP: Type = Type::Spec(SpecType::Map);
const TYPE: Type = Type::Spec(SpecType::Type);

/// The most operands of a word that relates each pair of them.
const MAX_PAIRED: usize = 64;

#[derive(Clone, Copy)]
enum Operand {
    Object,
    ObjectOrSet,
    Set,
    Type,
    Sequence,
    Map,
    Index,
    Element,
}

/// What more operands than an operation takes mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Surplus {
    Nothing,
    /// It holds of each.
    Each,
    /// It holds of each pair.
    Pairs,
    /// It combines them from the left.
    Fold,
}

fn signature(word: &str) -> Option<(BuiltIn, &'static [Operand], Type, Surplus)> {
    use {Operand::*, Surplus::*};
    Some(match word {
        "\\fresh" => (BuiltIn::Fresh, &[ObjectOrSet], BOOLEAN, Each),
        "\\new_elems_fresh" => (BuiltIn::NewElemsFresh, &[Set], BOOLEAN, Each),
        "\\invariant_for" => (BuiltIn::InvariantFor, &[Object], BOOLEAN, Each),
        "\\nonnullelements" => (BuiltIn::NonNullElements, &[Object], BOOLEAN, Each),

        "\\elemtype" => (BuiltIn::ElemType, &[Type], TYPE, Nothing),
        "\\all_fields" => (BuiltIn::AllFields, &[Object], LOC_SET, Nothing),
        "\\set_union" => (BuiltIn::SetUnion, &[Set, Set], LOC_SET, Fold),
        "\\set_minus" => (BuiltIn::SetMinus, &[Set, Set], LOC_SET, Nothing),
        "\\intersect" => (BuiltIn::Intersect, &[Set, Set], LOC_SET, Fold),
        "\\disjoint" => (BuiltIn::Disjoint, &[Set, Set], BOOLEAN, Pairs),
        "\\subset" => (BuiltIn::Subset, &[Set, Set], BOOLEAN, Nothing),
        "\\seq_empty" => (BuiltIn::SeqEmpty, &[], SEQ, Nothing),
        "\\seq_singleton" => (BuiltIn::SeqSingleton, &[Element], SEQ, Nothing),
        "\\seq_concat" => (BuiltIn::SeqConcat, &[Sequence, Sequence], SEQ, Fold),
        "\\seq_sub" => (BuiltIn::SeqSub, &[Sequence, Index, Index], SEQ, Nothing),
        "\\seq_reverse" => (BuiltIn::SeqReverse, &[Sequence], SEQ, Nothing),
        "\\seq_length" => (BuiltIn::SeqLength, &[Sequence], BIG_INT, Nothing),
        "\\seq_get" => (BuiltIn::SeqGet, &[Sequence, Index], ELEMENT, Nothing),
        "\\seq_put" | "\\seq_upd" => (BuiltIn::SeqPut, &[Sequence, Index, Element], SEQ, Nothing),
        "\\map_put" => (BuiltIn::MapPut, &[Map, Index, Element], MAP, Nothing),
        "\\map_of" => (BuiltIn::MapOf, &[Element], MAP, Nothing),
        "\\key" => (BuiltIn::Key, &[Object], BIG_INT, Nothing),
        _ => return None,
    })
}

/// The type of a word that JML or one of its tools has, but that is not modelled.
fn unmodelled(word: &str) -> Option<Type> {
    Some(match &word[1..] {
        "not_assigned"
        | "only_assigned"
        | "only_accessed"
        | "only_called"
        | "only_captured"
        | "is_initialized"
        | "same"
        | "else"
        | "static_invariant_for"
        | "invariant_free_for"
        | "static_invariant_free_for"
        | "inv_free"
        | "not_specified"
        | "isarray"
        | "nonnullfields" => BOOLEAN,
        "all_objects" => LOC_SET,
        "values" | "array2seq" => SEQ,
        "duration" | "space" | "working_space" | "seq_indexOf" | "indexOf" => BIG_INT,
        "lockset" | "max" | "past" | "exception" | "erasure" | "typearg" | "typeargs" | "nowarn" | "warn"
        | "before" | "backup" | "permission" | "match" => ELEMENT,
        other if other.starts_with("dl_") => ELEMENT,
        _ => return None,
    })
}

pub(super) fn apply(operation: BuiltIn, operands: Vec<Expr>, ty: &Type, span: Span) -> Expr {
    spec(SpecExpr::BuiltIn(operation, operands), ty.clone(), span)
}

impl Typer<'_> {
    pub(super) fn built_in(&mut self, node: &SyntaxNode) -> Expr {
        let (span, word) = (self.span(node), node.spec_word().unwrap_or("\\"));
        let arguments: Vec<_> = node.child(SyntaxKind::Args).iter().flat_map(NodeExt::exprs).collect();
        let compares_states = matches!(word, "\\old" | "\\pre" | "\\fresh" | "\\new_elems_fresh" | "\\not_modified");
        if compares_states && self.spec_context().is_one_state {
            return self.spec_error(span, format!("`{word}` compares two states, and this clause speaks of only one"));
        }
        match (word, &arguments[..]) {
            ("\\inv", []) => {
                let object = node
                    .expr()
                    .map(|it| self.built_in_operand(Operand::Object, &it))
                    .unwrap_or_else(|| self.spec_this(span));
                apply(BuiltIn::InvariantFor, vec![object], &BOOLEAN, span)
            }
            _ if node.expr().is_some() && unmodelled(word).is_none() => {
                self.spec_error(span, format!("`{word}` cannot follow a dot"))
            }
            ("\\result", []) => self.spec_result(word, span),
            ("\\old" | "\\pre", [value]) => self.old(value, span),
            ("\\old", [value, label]) => {
                let old = self.old(value, span);
                self.old_at(old, label)
            }
            ("\\index" | "\\count", []) => self.loop_count(node, word),
            ("\\type", [named]) => {
                spec(SpecExpr::Type(named.ty().map_or(Type::Error, |it| self.resolve_type(&it))), TYPE, span)
            }
            ("\\nothing" | "\\strictly_nothing" | "\\empty", []) | ("\\locset" | "\\storeref", _) => {
                self.location_list(&arguments, span)
            }
            ("\\typeof", [value]) => match self.expr(value) {
                Expr { ty: ty @ Type::Primitive(_), .. } => spec(SpecExpr::Type(ty), TYPE, span),
                object => apply(BuiltIn::TypeOf, vec![self.object(object)], &TYPE, span),
            },
            ("\\everything", []) => self.everything(span),
            ("\\singleton", [variable]) => {
                let variable = self.expr(variable);
                self.singleton(variable)
            }
            ("\\java_math", [value]) => self.with_arithmetic(BuiltIn::JavaMath, value, span),
            ("\\safe_math", [value]) => self.with_arithmetic(BuiltIn::SafeMath, value, span),
            ("\\bigint_math", [value]) => self.with_arithmetic(BuiltIn::BigIntMath, value, span),
            ("\\reach", [link, from, to, steps @ ..]) if steps.len() <= 1 => {
                self.reach(link, from, to, steps.first(), span)
            }
            ("\\reachLocs", [link, from]) => self.reachable_locations(link, from, span),
            ("\\reach", [_]) => spec(SpecExpr::Unsupported("\\reach with one operand".into()), Type::Error, span),
            ("\\seq", elements) => self.sequence(elements, span),
            ("\\not_modified", [_, ..]) => conjunction(arguments.iter().map(|it| self.not_modified(it)), span),
            ("\\distinct", [_, _, ..]) if arguments.len() <= MAX_PAIRED => {
                let values: Vec<_> = arguments.iter().map(|it| self.expr(it)).collect();
                let pairs = values.into_iter().tuple_combinations();
                conjunction(pairs.map(|(one, other)| self.binary(BinaryOp::NotEqual, one, other, span)), span)
            }
            _ => self.operation(word, &arguments, span),
        }
    }

    fn operation(&mut self, word: &str, arguments: &[SyntaxNode], span: Span) -> Expr {
        let Some((operation, kinds, ty, surplus)) = signature(word) else {
            return match unmodelled(word) {
                Some(ty) => spec(SpecExpr::Unsupported(word.into()), ty, span),
                None => {
                    self.spec_error(span, format!("`{word}` is no word of JML, or has the wrong number of operands"))
                }
            };
        };
        let most = if surplus == Surplus::Nothing { kinds.len() } else { MAX_PAIRED };
        if !(kinds.len()..=most).contains(&arguments.len()) {
            return self.spec_error(
                span,
                format!("the number of operands of `{word}` is {}, not {}", kinds.len(), arguments.len()),
            );
        }
        let operands: Vec<_> =
            arguments.iter().zip(kinds.iter().cycle()).map(|(node, &kind)| self.built_in_operand(kind, node)).collect();
        let applied = |operands| apply(operation, operands, &ty, span);
        match surplus {
            Surplus::Nothing => applied(operands),
            Surplus::Each => conjunction(operands.into_iter().map(|it| applied(vec![it])), span),
            Surplus::Pairs => conjunction(operands.into_iter().combinations(2).map(applied), span),
            Surplus::Fold => {
                operands.into_iter().reduce(|left, right| applied(vec![left, right])).unwrap_or(Expr::error(span))
            }
        }
    }

    fn built_in_operand(&mut self, kind: Operand, node: &SyntaxNode) -> Expr {
        match kind {
            Operand::Object | Operand::ObjectOrSet => match self.expr(node) {
                set if set.ty == LOC_SET && matches!(kind, Operand::ObjectOrSet) => set,
                value => self.object(value),
            },
            Operand::Set => self.location_set(node),
            Operand::Type => self.type_value(node),
            Operand::Sequence => self.expr_to(node, &SEQ),
            Operand::Map => self.expr_to(node, &MAP),
            Operand::Index => self.expr_to(node, &BIG_INT),
            Operand::Element => self.expr_to(node, &ELEMENT),
        }
    }

    fn old(&mut self, node: &SyntaxNode, span: Span) -> Expr {
        let context = SpecContext { allows_effects: false, ..self.spec_context() };
        let value = self.in_spec(context, |typer| typer.expr(node));
        let ty = value.ty.clone();
        spec(SpecExpr::Old(value), ty, span)
    }

    fn not_modified(&mut self, node: &SyntaxNode) -> Expr {
        let (now, span) = (self.expr(node), self.span(node));
        if now.ty == LOC_SET {
            return spec(SpecExpr::Unsupported("`\\not_modified` of a set of locations".into()), BOOLEAN, span);
        }
        let before = spec(SpecExpr::Old(now.clone()), now.ty.clone(), span);
        self.binary(BinaryOp::Equal, now, before, span)
    }

    fn loop_count(&mut self, node: &SyntaxNode, word: &str) -> Expr {
        let is_boundary = |kind| matches!(kind, SyntaxKind::LambdaExpr | SyntaxKind::ClassBody);
        let mut around = node.ancestors().map(|it| it.kind()).take_while(|&kind| !is_boundary(kind));
        if !around.any(|kind| kind.is_loop() || kind == SyntaxKind::LoopSpec) {
            return self.spec_error(self.span(node), format!("`{word}` may stand only in a loop"));
        }
        spec(SpecExpr::LoopCount, Type::Primitive(Primitive::Int), self.span(node))
    }

    fn with_arithmetic(&mut self, mode: BuiltIn, node: &SyntaxNode, span: Span) -> Expr {
        let value = self.expr(node);
        let ty = value.ty.clone();
        apply(mode, vec![value], &ty, span)
    }

    /// OpenJML spells the operations of a sequence as its methods.
    pub(crate) fn sequence_method(&mut self, sequence: Expr, name: &str, call: &SyntaxNode) -> Expr {
        use BuiltIn::*;
        let (span, arguments) =
            (self.span(call), call.child(SyntaxKind::Args).iter().flat_map(NodeExt::exprs).collect_vec());
        let length = apply(SeqLength, vec![sequence.clone()], &BIG_INT, span);
        let number = |value| Expr::new(ExprKind::Constant(Constant::Integer(value)), BIG_INT, span);
        let (operation, operands, ty) = match (name, &arguments[..]) {
            ("size" | "length", []) => return length,
            ("isEmpty", []) => return self.binary(BinaryOp::Equal, length, number(0), span),
            ("equals", [other]) => {
                let other = self.expr_to(other, &SEQ);
                return self.binary(BinaryOp::Equal, sequence, other, span);
            }
            ("get", [index]) => (SeqGet, vec![sequence, self.expr_to(index, &BIG_INT)], ELEMENT),
            ("head", []) => (SeqGet, vec![sequence, number(0)], ELEMENT),
            ("tail", []) => (SeqSub, vec![sequence, number(1), length], SEQ),
            ("add" | "append", [_]) => (SeqConcat, vec![sequence, self.sequence(&arguments, span)], SEQ),
            ("prepend", [_]) => (SeqConcat, vec![self.sequence(&arguments, span), sequence], SEQ),
            ("put", [index, value]) => {
                (SeqPut, vec![sequence, self.expr_to(index, &BIG_INT), self.expr_to(value, &ELEMENT)], SEQ)
            }
            ("subseq", [from, to]) => {
                (SeqSub, vec![sequence, self.expr_to(from, &BIG_INT), self.expr_to(to, &BIG_INT)], SEQ)
            }
            _ => return self.spec_error(span, format!("a `\\seq` has no method `{name}` with these operands")),
        };
        apply(operation, operands, &ty, span)
    }

    fn sequence(&mut self, elements: &[SyntaxNode], span: Span) -> Expr {
        let singletons =
            elements.iter().map(|it| apply(BuiltIn::SeqSingleton, vec![self.expr_to(it, &ELEMENT)], &SEQ, span));
        let joined = singletons.tree_reduce(|left, right| apply(BuiltIn::SeqConcat, vec![left, right], &SEQ, span));
        joined.unwrap_or_else(|| apply(BuiltIn::SeqEmpty, Vec::new(), &SEQ, span))
    }
}
