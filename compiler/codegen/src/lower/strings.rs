//! String concatenation.

use std::sync::Arc;

use jvouch_semantics::tree::ExprKind;

use super::*;
use crate::jvm::{CallSite, Text, bootstrap};

/// The most words of arguments that `StringConcatFactory` takes.
const MAX_WORDS: u32 = 200;
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

/// The parameter of the overload of a method like `append` that takes a value of this type.
pub(super) fn printed_type(ty: Ty, has_one_for_strings: bool) -> Ty {
    match ty.primitive() {
        Some(Primitive::Byte | Primitive::Short) => Ty::INT,
        None if !(has_one_for_strings && ty == Ty::string()) => Ty::object(),
        _ => ty,
    }
}

impl Lowerer<'_> {
    pub(super) fn concatenation(&mut self, parts: &[typed::Expr]) -> Expr {
        let mut operands = Vec::new();
        self.add_operands(parts, &mut operands);
        self.concatenate(operands)
    }

    fn add_operands(&mut self, parts: &[typed::Expr], operands: &mut Vec<Expr>) {
        for (index, part) in parts.iter().enumerate() {
            if let ExprKind::Concat(inner) = &part.kind {
                self.add_operands(inner, operands);
                continue;
            }
            match (operands.last_mut().map(|it| &mut it.kind), part.constant()) {
                (Some(Kind::Constant(Constant::String(text), _)), Some(Constant::String(more)))
                    if index > 0 && parts[index - 1..=index].iter().all(|it| self.is_string_literal(it)) =>
                {
                    *text = text.iter().chain(more.iter()).copied().collect();
                }
                _ => operands.push(self.string_operand(part)),
            }
        }
    }

    /// Such literals are joined where they stand side by side, even after an operand that is no constant.
    fn is_string_literal(&self, part: &typed::Expr) -> bool {
        let is_bare = |node: jvouch_syntax::SyntaxNode| {
            node.descendants().all(|it| {
                matches!(it.kind(), jvouch_syntax::SyntaxKind::Literal | jvouch_syntax::SyntaxKind::BinaryExpr)
            }) && node.parent().is_some_and(|it| it.kind() != jvouch_syntax::SyntaxKind::ParenExpr)
        };
        matches!(part.constant(), Some(Constant::String(_))) && self.source.node(part.span).is_some_and(is_bare)
    }

    pub(super) fn string_operand(&mut self, part: &typed::Expr) -> Expr {
        let is_string = part.ty.is_class(KNOWN.string) && part.kind != ExprKind::Current;
        self.value(part, if is_string { Ty::string() } else { Ty::object() })
    }

    pub(super) fn concatenate(&self, operands: Vec<Expr>) -> Expr {
        if self.settings.target < 9 {
            return appended(operands);
        }
        let (mut groups, mut words) = (vec![Vec::new()], 0);
        for operand in operands {
            words += operand.ty.width();
            if words > MAX_WORDS {
                groups.push(Vec::new());
                words = operand.ty.width();
            }
            groups.last_mut().into_iter().zip([operand]).for_each(|(group, operand)| group.push(operand));
        }
        let mut joined: Vec<_> = groups.into_iter().map(|it| self.linked(it)).collect();
        if joined.len() == 1 { joined.remove(0) } else { self.linked(joined) }
    }

    fn linked(&self, operands: Vec<Expr>) -> Expr {
        let (mut recipe, mut constants, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for operand in operands {
            let mut text = Vec::new();
            match &operand.kind {
                Kind::Null => text.extend("null".encode_utf16()),
                Kind::Constant(constant, _) => {
                    semantics::append_text(
                        &mut text,
                        constant,
                        &operand.ty.primitive().map_or(Type::Null, Type::Primitive),
                    );
                }
                _ => {
                    text.push(ARGUMENT);
                    recipe.append(&mut text);
                    arguments.push(self.printable(operand));
                }
            }
            if text.contains(&ARGUMENT) || text.contains(&CONSTANT) {
                constants.push(Entry::String(Text::of(&std::mem::replace(&mut text, vec![CONSTANT]))));
            }
            recipe.extend(text);
        }
        constants.insert(0, Entry::String(Text::of(&recipe)));
        let site = CallSite {
            bootstrap: bootstrap(
                "java/lang/invoke/StringConcatFactory",
                "makeConcatWithConstants",
                "Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
            ),
            arguments: constants,
            name: "makeConcatWithConstants".into(),
            descriptor: method_descriptor(arguments.iter().map(|it| it.ty), Ty::string()),
        };
        Kind::Dynamic(Arc::new(site), arguments).of(Ty::string())
    }

    /// An object that may change becomes text before the next operand is evaluated.
    fn printable(&self, operand: Expr) -> Expr {
        let is_fixed = |class: ClassId| class == KNOWN.string || KNOWN.boxes.contains(&class);
        if !operand.ty.is_reference() || self.class_of(operand.ty).is_some_and(is_fixed) {
            return operand;
        }
        text_of(operand)
    }
}

pub(super) fn text_of(value: Expr) -> Expr {
    let method =
        Member::new(&KNOWN.string.0, "valueOf", &method_descriptor([printed_type(value.ty, false)], Ty::string()));
    Expr::call(Dispatch::Static, method, vec![value], Ty::string(), NO_LINE)
}

/// The dynamic concatenation in `object += text` has the type of the variable.
pub(super) fn as_result_for(mut value: Expr, variable: Ty) -> Expr {
    if let Kind::Dynamic(site, arguments) = &mut value.kind {
        Arc::make_mut(site).descriptor = method_descriptor(arguments.iter().map(|it| it.ty), variable);
    }
    value
}

fn appended(operands: Vec<Expr>) -> Expr {
    const BUILDER: &str = "java/lang/StringBuilder";
    let append = |builder: Expr, operand: Expr| {
        let ty = builder.ty;
        let method = Member::new(BUILDER, "append", &method_descriptor([printed_type(operand.ty, true)], ty));
        builder.invoke(method, vec![operand], ty, NO_LINE)
    };
    let builder = operands.into_iter().fold(Expr::construct(BUILDER, "()V", Vec::new()), append);
    builder.invoke(Member::new(BUILDER, "toString", "()Ljava/lang/String;"), Vec::new(), Ty::string(), NO_LINE)
}
