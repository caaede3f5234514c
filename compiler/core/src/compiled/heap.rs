//! Fields, arrays and the run-time types of references.

use jvouch_classfile::code::FieldAccess;
use jvouch_classfile::{BaseType, TypeSignature};
use jvouch_semantics::field;
use jvouch_semantics::model::FieldId;
use jvouch_semantics::tree::{Pattern, PatternKind};

use super::linking::{erased_type, loaded_type, primitive_type, resolve_field};
use super::*;

impl Reader<'_> {
    fn field_of(&mut self, access: &FieldAccess) -> Option<FieldId> {
        let id = resolve_field(self.db, &access.field)?;
        (field(self.db, id).flags.contains(Flags::STATIC) == access.is_static).then_some(id)
    }

    /// Pops and checks the receiver, if the field has one.
    fn field_place(&mut self, id: FieldId, access: &FieldAccess) -> Option<Expr> {
        let receiver = if access.is_static { None } else { Some(Box::new(self.pop_object(&Type::class(id.class))?)) };
        Some(expr(ExprKind::Field { receiver, field: id }, erased_type(&access.field.descriptor)))
    }

    pub(super) fn get(&mut self, access: &FieldAccess) -> Option<()> {
        let id = self.field_of(access)?;
        if access.is_static {
            self.initialize(id.class);
        }
        let place = self.field_place(id, access)?;
        self.push(place);
        Some(())
    }

    pub(super) fn put(&mut self, access: &FieldAccess) -> Option<()> {
        let id = self.field_of(access)?;
        if access.is_static {
            self.initialize(id.class);
        }
        let value = self.pop_as(&erased_type(&access.field.descriptor))?;
        let place = self.field_place(id, access)?;
        // The passes take a final field to keep the value that the constructor of its own object gave it.
        let is_own =
            matches!(&place.kind, ExprKind::Field { receiver: Some(it), .. } if it.kind == ExprKind::This(id.class));
        if field(self.db, id).flags.contains(Flags::FINAL) && !(is_own && self.method.is_constructor()) {
            return None;
        }
        self.write(place, value);
        Some(())
    }

    fn write(&mut self, place: Expr, value: Expr) {
        self.before_write();
        self.emit(StmtKind::Write { place, value });
    }

    /// Pops and checks an array.
    fn pop_array(&mut self) -> Option<Operand> {
        let array = self.pop().filter(|it| it.expr.ty.element().is_some())?;
        Some(self.dereference(array))
    }

    /// Pops and checks an array and an index. Returns the array and the element.
    fn element_place(&mut self, kind: Kind) -> Option<(Operand, Expr)> {
        let index = self.pop_as(&Type::INT)?;
        let (array, index) = (self.pop_array()?, self.saved(index.into()).expr);
        let ty = array.expr.ty.element()?.clone();
        let is_of_kind = match kind {
            None => ty.is_reference(),
            Some(kind) => ty == primitive_type(kind) || kind == BaseType::Byte && ty == Type::BOOLEAN,
        };
        self.check(Check::InBounds { array: array.expr.clone(), index: index.clone() });
        let element = expr(ExprKind::Element { array: Box::new(array.expr.clone()), index: Box::new(index) }, ty);
        is_of_kind.then_some((array, element))
    }

    pub(super) fn load_element(&mut self, kind: Kind) -> Option<()> {
        let (_, element) = self.element_place(kind)?;
        self.push(element);
        Some(())
    }

    pub(super) fn store_element(&mut self, kind: Kind) -> Option<()> {
        let value = self.pop()?;
        let (array, place) = self.element_place(kind)?;
        let is_accepted = array.known == Known::New || !may_refuse(self.db, &array.expr.ty) || value.expr == null();
        let value = if kind.is_some() || is_accepted && value.fits(self.db, &place.ty) {
            value.to(self.db, &place.ty)?
        } else {
            let value = self.saved(value);
            let object = value.clone().to(self.db, &Type::object())?;
            self.check(Check::Storable { array: array.expr, value: object.clone() });
            value.to(self.db, &place.ty).unwrap_or_else(|| cast(object, &place.ty))
        };
        self.write(place, value);
        Some(())
    }

    pub(super) fn array_length(&mut self) -> Option<()> {
        let array = self.pop_array()?;
        self.push(expr(ExprKind::Length(Box::new(array.expr)), Type::INT));
        Some(())
    }

    pub(super) fn clone_array(&mut self) -> Option<()> {
        let original = self.pop_array()?.expr;
        let ty = original.ty.clone();
        let copy = self.bind(Value::ArrayClone(original), &ty);
        self.push(copy);
        Some(())
    }

    pub(super) fn new_array(&mut self, ty: &TypeSignature, levels: u8) -> Option<()> {
        let ty = loaded_type(self.db, ty)?;
        std::iter::successors(ty.element(), |it| it.element()).nth(levels.checked_sub(1)?.into())?;
        let lengths = self.pop_arguments(&vec![Type::INT; levels.into()])?;
        let lengths: Vec<_> = lengths.into_iter().map(|it| self.saved(it.into()).expr).collect();
        for length in lengths.iter().filter(|it| integer_value(it).is_none_or(|it| it < 0)) {
            self.check(Check::NonNegative(length.clone()));
        }
        let array = self.bind(Value::NewArray(lengths), &ty);
        self.push(Operand::new_object(array));
        Some(())
    }

    pub(super) fn cast(&mut self, ty: &TypeSignature) -> Option<()> {
        let (ty, operand) = (loaded_type(self.db, ty)?, self.pop().filter(|it| it.expr.ty.is_reference())?);
        if operand.expr.ty == Type::Null {
            self.push(cast(operand.expr, &ty));
        } else if is_upcast(self.db, &operand.expr.ty, &ty) {
            self.push(operand);
        } else {
            let value = self.saved(operand).expr;
            self.check(Check::Instance(value.clone(), ty.clone()));
            self.push(cast(value, &ty));
        }
        Some(())
    }

    pub(super) fn instance_of(&mut self, ty: &TypeSignature) -> Option<()> {
        let (ty, value) = (loaded_type(self.db, ty)?, self.pop_as(&Type::object())?);
        if is_upcast(self.db, &value.ty, &ty) {
            self.push(test(BinaryOp::NotEqual, value, null()));
        } else {
            let pattern = Pattern { kind: PatternKind::Type { binding: None, total: false }, ty, span: Span::NOWHERE };
            let kind = ExprKind::InstanceOf { operand: Box::new(value), pattern: Box::new(pattern) };
            self.push(expr(kind, Type::BOOLEAN));
        }
        Some(())
    }
}
