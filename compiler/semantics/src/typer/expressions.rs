//! The entry points for expressions, and the kinds that need no module of their own.

use jvouch_syntax::literal;

use super::names::Usage;
use super::*;

impl Typer<'_> {
    /// An expression that has no target type.
    pub fn expr(&mut self, node: &SyntaxNode) -> Expr {
        match node.kind() {
            Kind::NameExpr | Kind::FieldExpr => self.variable(node, Usage::Read),
            Kind::Literal => self.literal(node),
            Kind::ParenExpr => self.child_expr(node),
            Kind::ThisExpr => self.this_expr(node),
            Kind::BinaryExpr => self.binary_expr(node),
            Kind::PrefixExpr | Kind::PostfixExpr => self.unary_expr(node),
            Kind::AssignExpr => self.assignment(node),
            Kind::IndexExpr => self.index(node, Usage::Read),
            Kind::CastExpr => self.cast(node),
            Kind::InstanceofExpr => self.instance_of(node),
            Kind::NewArrayExpr => self.new_array(node),
            Kind::ClassLiteral => self.class_literal(node),
            Kind::CallExpr
            | Kind::NewExpr
            | Kind::ConditionalExpr
            | Kind::SwitchExpr
            | Kind::LambdaExpr
            | Kind::MethodRef => {
                let operand = self.operand(node);
                self.finish_alone(operand)
            }
            Kind::ArrayInit => self.error(self.span(node), "an array initializer needs an explicit array type"),
            Kind::ConstructorCall => self.error(
                self.span(node),
                "this(...) and super(...) may stand only once, directly in a constructor's body",
            ),
            Kind::SuperExpr | Kind::Error => Expr::error(self.span(node)),
            _ => self.spec_expr(node),
        }
    }

    /// An expression in an assignment context, converted to `target`.
    pub fn expr_to(&mut self, node: &SyntaxNode, target: &Type) -> Expr {
        if node.kind() == Kind::ArrayInit {
            return self.array_initializer(node, target);
        }
        let operand = self.operand(node);
        self.assign(operand, target)
    }

    pub fn condition(&mut self, node: &SyntaxNode) -> Expr {
        self.expr_to(node, &Type::BOOLEAN)
    }

    /// The node's first expression, which a syntax error may have left out.
    pub fn child_expr(&mut self, node: &SyntaxNode) -> Expr {
        self.optional_expr(node.expr(), node)
    }

    pub(super) fn optional_expr(&mut self, node: Option<SyntaxNode>, parent: &SyntaxNode) -> Expr {
        match node {
            Some(node) => self.expr(&node),
            None => Expr::error(self.span(parent)),
        }
    }

    pub fn child_expr_to(&mut self, node: &SyntaxNode, target: &Type) -> Expr {
        match node.expr() {
            Some(child) => self.expr_to(&child, target),
            None => Expr::error(self.span(node)),
        }
    }

    /// Reports the call of a void method where a value is needed.
    pub(super) fn non_void(&mut self, expr: Expr) -> Expr {
        if expr.ty.is_void() { self.error_in(expr.span, "'void' type not allowed here") } else { expr }
    }

    pub(super) fn literal(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let green = node.green();
        let Some((token, kind)) = green.children().find_map(|it| it.into_token()).zip(node.operator()) else {
            return Expr::error(span);
        };
        let text = token.text();
        let (value, primitive) = match kind {
            Kind::NullKw => return Expr::new(ExprKind::Null, Type::Null, span),
            Kind::StringLiteral | Kind::TextBlock => {
                let value = literal::string(text).map(|it| ExprKind::Constant(Constant::String(it.into())));
                return Expr::new(value.unwrap_or(ExprKind::Error), Type::class(KNOWN.string), span);
            }
            Kind::IntLiteral => (literal::int(text).map(|it| Constant::Integer(it.into())), Primitive::Int),
            Kind::LongLiteral => (literal::long(text).map(Constant::Integer), Primitive::Long),
            Kind::CharLiteral => (literal::character(text).map(|it| Constant::Integer(it.into())), Primitive::Char),
            Kind::FloatLiteral => (literal::float(text).map(|it| Constant::Float(it.to_bits())), Primitive::Float),
            Kind::DoubleLiteral => (literal::double(text).map(|it| Constant::Double(it.to_bits())), Primitive::Double),
            _ => (Some(Constant::Boolean(kind == Kind::TrueKw)), Primitive::Boolean),
        };
        value.map_or(Expr::error(span), |it| Expr::new(ExprKind::Constant(it), Type::Primitive(primitive), span))
    }

    /// The class that `C.this` or `C.super` names, or else the current one.
    fn qualifying_class(&mut self, node: &SyntaxNode) -> Option<ClassId> {
        let Some(qualifier) = node.expr() else { return Some(self.class()) };
        self.type_named(&qualifier)?.class_id()
    }

    fn type_named(&mut self, node: &SyntaxNode) -> Option<Type> {
        let (span, name) = (self.span(node), name_of(node)?);
        let found = match node.expr() {
            None => self.with_names(|db, scope, errors| crate::lookup_type(db, scope, name, span, errors)),
            Some(_) => match self.qualifier(node) {
                Meaning::Type(ty) => Some(ty),
                Meaning::Value(value) if value.ty.is_error() => return None,
                _ => None,
            },
        };
        if !matches!(found, Some(Type::Class(_) | Type::Error)) {
            self.error_in(span, format!("cannot find symbol: class {name}"));
        }
        found
    }

    fn this_expr(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        self.qualifying_class(node).map_or(Expr::error(span), |class| self.enclosing_instance(class, span, "this"))
    }

    fn enclosing_instance(&mut self, class: ClassId, span: Span, keyword: &str) -> Expr {
        let frame = self.frames().find(|it| it.class == class);
        match frame {
            Some(frame) => self.instance_of_frame(frame, span, || keyword.into()),
            None => self.error(span, format!("not an enclosing class: {}", self.types.display_class(class))),
        }
    }

    /// `this`, with the type whose members `super` has.
    pub(super) fn super_expr(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let Some(named) = self.qualifying_class(node) else { return Expr::error(span) };
        let is_of_interface = node.expr().is_some() && self.types.is_interface(named);
        let class = if is_of_interface { self.class() } else { named };
        let instance = self.enclosing_instance(class, span, "super");
        let declared = self.types.class(class);
        let supertype = match is_of_interface {
            true => declared.interfaces.iter().find(|it| it.class == named),
            false => declared.superclass.as_ref().filter(|_| !self.types.is_interface(class)),
        };
        let mut direct = declared.superclass.iter().chain(&declared.interfaces);
        let shown = self.types.display_class(named);
        match supertype {
            _ if instance.ty.is_error() || declared.flags.contains(Flags::BROKEN_SUPERTYPE) => Expr::error(span),
            Some(_)
                if is_of_interface && direct.any(|it| it.class != named && self.types.is_subclass(it.class, named)) =>
            {
                self.error(
                    span,
                    format!("{shown}.super is not allowed, since another direct supertype extends {shown}"),
                )
            }
            Some(supertype) => Expr { ty: Type::Class(supertype.clone()), ..instance },
            None if is_of_interface => self.error(span, format!("{shown} is not a direct superinterface")),
            None => self.error(span, format!("{shown} has no superclass for super to stand for")),
        }
    }

    pub(super) fn index(&mut self, node: &SyntaxNode, usage: Usage) -> Expr {
        let (span, mut children) = (self.span(node), node.exprs());
        let array = self.optional_expr(children.next(), node);
        let Some(index) = children.next() else { return Expr::error(span) };
        if matches!(array.ty, Type::Spec(_)) {
            return self.spec_index(array, &index, span);
        }
        let index = self.array_index(&index);
        let ty = match self.types.without_variables(&array.ty) {
            Type::Array(element) if usage == Usage::Read => self.types.capture((*element).clone()),
            Type::Array(element) => (*element).clone(),
            Type::Error => return Expr::error(span),
            _ => return self.error_in(span, format!("array required, but {} found", self.show(&array.ty))),
        };
        Expr::new(ExprKind::Element { array: Box::new(array), index: Box::new(index) }, ty, span)
    }

    /// A spec may index with any integer.
    fn array_index(&mut self, node: &SyntaxNode) -> Expr {
        match self.operand(node) {
            Operand::Typed(index)
                if self.is_in_spec() && matches!(index.ty, Type::LONG | Type::Spec(SpecType::BigInt)) =>
            {
                index
            }
            operand => self.assign(operand, &Type::INT),
        }
    }

    fn new_array(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let element = self.child_type(node);
        self.with_names(|db, scope, errors| crate::checks::check_dimension_annotations(db, scope, node, errors));
        if let Some(arguments) = node.child(Kind::TypeArgs) {
            self.error(self.span(&arguments), "cannot create an array with type arguments");
        }
        let dimensions: Vec<Expr> =
            node.children_of(Kind::DimExpr).map(|it| self.child_expr_to(&it, &Type::INT)).collect();
        let depth = dimensions.len() + node.children_of(Kind::Dim).count();
        let ty = (0..depth).fold(element.clone(), |ty, _| Type::array(ty));
        if node.has(Kind::TypeArgs) {
            return self.error(span, "cannot create an array with type arguments");
        }
        if element.is_void() {
            return self.error(span, "'void' type not allowed here");
        }
        match node.child(Kind::ArrayInit) {
            Some(initializer) => Expr { span, ..self.array_elements(&initializer, &ty, span) },
            None => {
                self.check_array_creation(&ty, span);
                Expr::new(ExprKind::NewArray { dimensions }, ty, span)
            }
        }
    }

    pub(super) fn check_array_creation(&mut self, ty: &Type, span: Span) {
        if !self.types.is_reifiable(ty) && !ty.has_error() {
            self.error(span, format!("generic array creation: {}", self.show(ty)));
        }
    }

    fn array_initializer(&mut self, node: &SyntaxNode, target: &Type) -> Expr {
        self.array_elements(node, target, self.span(node))
    }

    fn array_elements(&mut self, node: &SyntaxNode, ty: &Type, span: Span) -> Expr {
        match ty {
            Type::Array(_) => self.check_array_creation(ty, span),
            Type::Error => {}
            _ => drop(self.error(span, format!("illegal initializer for {}", self.show(ty)))),
        }
        let elements = node.exprs().map(|it| self.expr_to(&it, ty.element().unwrap_or(&Type::Error))).collect();
        if ty.element().is_some() {
            Expr::new(ExprKind::ArrayLiteral(elements), ty.clone(), span)
        } else {
            Expr::error(span)
        }
    }

    fn class_literal(&mut self, node: &SyntaxNode) -> Expr {
        let (span, ty) = (self.span(node), self.child_type(node));
        let argument = match &ty {
            Type::Error => return Expr::error(span),
            _ if node.descendants().any(|it| it.kind() == Kind::Annotation) => {
                return self.error(span, "the type of a class literal cannot have annotations");
            }
            _ if self.types.without_variables(&ty) != ty
                || ty.element().is_some_and(|it| it.innermost().is_variable()) =>
            {
                return self.error(span, "cannot select from a type variable");
            }
            Type::Void => Type::class(KNOWN.void),
            _ => self.types.boxed(&self.types.erasure(&ty)),
        };
        Expr::new(
            ExprKind::ClassLiteral(self.types.erasure(&ty)),
            Type::Class(ClassType::new(KNOWN.class, [argument])),
            span,
        )
    }
}
