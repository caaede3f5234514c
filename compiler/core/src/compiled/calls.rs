//! Calls, new objects, boxing and string concatenation.

use jvouch_classfile::code::{CallSite, Invocation, Member};
use jvouch_classfile::{self as classfile, MethodSignature};
use jvouch_semantics::model::Nesting;
use jvouch_semantics::tree::Conversion;
use jvouch_semantics::{class, method};

use super::linking::{erased_type, resolve_method};
use super::*;

/// In the recipe of a concatenation, these stand for the next operand and for the next constant.
const OPERAND_TAG: u16 = 1;
const CONSTANT_TAG: u16 = 2;

fn parameter_types(descriptor: &MethodSignature) -> Vec<Type> {
    descriptor.parameters.iter().map(erased_type).collect()
}

impl Reader<'_> {
    pub(super) fn pop_arguments(&mut self, types: &[Type]) -> Option<Vec<Expr>> {
        let mut arguments: Vec<_> = types.iter().rev().map(|ty| self.pop_as(ty)).collect::<Option<_>>()?;
        arguments.reverse();
        Some(arguments)
    }

    fn call(&self, id: MethodId, dispatch: Option<ClassId>, receiver: Option<Expr>, arguments: Vec<Expr>) -> Call {
        let throws = method(self.db, id).throws.iter().map(|it| erasure(self.db, it)).collect();
        Call { method: id, dispatch, receiver, arguments, throws, span: Span::NOWHERE }
    }

    pub(super) fn invoke(&mut self, invocation: Invocation, member: &Member<MethodSignature>) -> Option<()> {
        let (owner, parameters) = (erased_type(&member.owner), parameter_types(&member.descriptor));
        let id = resolve_method(self.db, self.method.id.class, invocation, member)?;
        let (callee, result) = (method(self.db, id), member.descriptor.result.as_ref().map(erased_type));
        if callee.is_constructor() {
            return self.construct(id, &parameters);
        }
        if owner.element().is_some() && callee.name == "clone" {
            return self.clone_array();
        }
        if let Some(primitive) = unboxed(id.class) {
            let (plain, boxed) = (Type::Primitive(primitive), Type::class(id.class));
            if callee.name == "valueOf" && parameters == [plain.clone()] {
                let value = self.pop_as(&plain)?;
                let object = self.bind(Value::Box(value), &boxed);
                self.push(object);
                return Some(());
            }
            if callee.name.strip_suffix("Value") == Some(primitive.keyword()) {
                let object = self.pop_object(&boxed)?;
                self.push(converted(Conversion::Unbox, object, &plain, false));
                return Some(());
            }
        }
        if callee.is_static() {
            self.initialize(id.class);
        }
        let arguments = self.pop_arguments(&parameters)?;
        let receiver = if callee.is_static() { None } else { Some(self.pop_object(&owner)?) };
        let overridable = receiver.as_ref().filter(|_| invocation == Invocation::Virtual);
        let call = self.call(id, overridable.and_then(|it| dispatch(self.db, id, &it.ty)), receiver, arguments);
        self.before_write();
        match result {
            Some(ty) => {
                let value = self.bind(Value::Call(Box::new(call)), &ty);
                self.push(value);
            }
            None => self.emit(StmtKind::Call(Box::new(call))),
        }
        Some(())
    }

    pub(super) fn allocate(&mut self, id: ClassId, offset: u32) -> Option<()> {
        // Core knows a local or anonymous class by its source, with the variables that it captures.
        let is_named = |nesting| matches!(nesting, Nesting::TopLevel | Nesting::Member);
        class(self.db, id).filter(|it| is_named(it.nesting) && !it.flags.contains(Flags::ABSTRACT))?;
        self.initialize(id);
        self.frame.stack.push(Entry::Unconstructed(id, offset));
        Some(())
    }

    /// The call of a constructor, on a new object or as `this(...)` or `super(...)`.
    fn construct(&mut self, id: MethodId, parameters: &[Type]) -> Option<()> {
        let mut arguments = self.pop_arguments(parameters)?;
        let has_outer = arguments.len() > method(self.db, id).parameters.len();
        let outer = has_outer.then(|| arguments.remove(0));
        // A receiver must not be null, and the JVM does not check an enclosing instance.
        if outer.as_ref().is_some_and(|it| !matches!(it.kind, ExprKind::This(_))) {
            return None;
        }
        let (constructor, object) = (self.call(id, None, outer, arguments), self.frame.stack.pop()?);
        self.before_write();
        match &object {
            Entry::Unconstructed(class, _) if *class == id.class => {
                let made = self.bind(Value::New(Box::new(New { class: *class, constructor })), &Type::class(*class));
                self.frame.replace(&object, &Entry::Value(Operand::new_object(made)));
            }
            Entry::Value(it) if matches!(it.expr.kind, ExprKind::This(_)) && self.may_delegate_to(id.class) => {
                self.emit(StmtKind::Delegate(Box::new(constructor)));
            }
            _ => return None,
        }
        Some(())
    }

    fn may_delegate_to(&self, callee: ClassId) -> bool {
        let own = self.method.id.class;
        self.method.is_constructor() && (callee == own || linking::superclass(self.db, own) == Some(callee))
    }

    pub(super) fn invoke_dynamic(&mut self, site: &CallSite) -> Option<()> {
        let factory = Type::class(ClassId::named("java/lang/invoke/StringConcatFactory"));
        let is_concatenation = erased_type(&site.bootstrap.owner) == factory
            && site.descriptor.result.as_ref().map(erased_type) == Some(string_type());
        match (site.bootstrap.name.as_str(), &site.arguments[..]) {
            ("makeConcatWithConstants", [Some(classfile::Constant::String(recipe)), constants @ ..])
                if is_concatenation =>
            {
                self.concatenate(&parameter_types(&site.descriptor), recipe, constants)
            }
            _ => {
                let rest = self.unknown_rest("an invokedynamic in a class file");
                self.end_path_with(rest);
                Some(())
            }
        }
    }

    fn concatenate(&mut self, types: &[Type], recipe: &[u16], constants: &[Option<classfile::Constant>]) -> Option<()> {
        if !types.iter().all(is_immutable) {
            self.before_write();
        }
        let (mut operands, mut constants) = (self.pop_arguments(types)?.into_iter(), constants.iter());
        let is_text = |unit: &u16| ![OPERAND_TAG, CONSTANT_TAG].contains(unit);
        let mut texts = Vec::new();
        for piece in recipe.chunk_by(|one, next| is_text(one) && is_text(next)) {
            texts.push(match piece {
                [OPERAND_TAG] => self.printed(operands.next()?)?,
                [CONSTANT_TAG] => constant(constants.next()?.as_ref()?),
                text => constant(&classfile::Constant::String(text.to_vec())),
            });
        }
        let text = self.bind(Value::Concat(texts), &string_type());
        self.push(Operand::new_object(text));
        (operands.next().is_none() && constants.next().is_none()).then_some(())
    }

    /// Calls `toString`, unless the operand is null or prints with no code of a user's.
    fn printed(&mut self, operand: Expr) -> Option<Expr> {
        if is_immutable(&operand.ty) {
            return Some(operand);
        }
        let object = self.saved(operand.into()).expr;
        let class = object.ty.class_id().unwrap_or_else(|| ClassId::named(OBJECT));
        let to_string = nullary_method(self.db, class, "toString")?;
        let call = self.call(to_string, dispatch(self.db, to_string, &object.ty), Some(object.clone()), Vec::new());
        let [text, returned] = [(); 2].map(|()| self.temporary(&string_type()));
        let assignment = StmtKind::Assign(text.id, local(&returned));
        let then = vec![stmt(StmtKind::Let(returned, Value::Call(Box::new(call)))), stmt(assignment)];
        self.emit(StmtKind::Let(text.clone(), Value::Operand(null())));
        let condition = test(BinaryOp::NotEqual, object, null());
        self.emit(StmtKind::If { condition, then, otherwise: Vec::new(), origin: Branch::Implicit });
        Some(local(&text))
    }
}
