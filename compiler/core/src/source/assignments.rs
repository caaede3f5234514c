//! Fields and elements as places, and assignments (JLS 15.26).

use super::*;

impl Builder<'_> {
    /// Evaluates the receiver, or the array and the index, with no check yet.
    pub(super) fn place_operands(&mut self, place: &Expr) -> Vec<Expr> {
        let sources: Vec<&Expr> = match &place.kind {
            ExprKind::Field { receiver, .. } => receiver.as_deref().into_iter().collect(),
            ExprKind::Element { array, index } => vec![array, index],
            _ => Vec::new(),
        };
        self.in_order(sources, |this, it| {
            let operand = this.expr(it);
            this.simple(operand)
        })
    }

    /// Makes the checks that an access needs, and returns the place in terms of its operands.
    pub(super) fn reach(&mut self, place: &Expr, operands: Vec<Expr>) -> Expr {
        let kind = match (&place.kind, &operands[..]) {
            (ExprKind::Field { receiver: Some(source), field }, [object]) => {
                ExprKind::Field { receiver: Some(Box::new(self.dereference(object.clone(), source))), field: *field }
            }
            (ExprKind::Element { array: source, .. }, [array, index]) => {
                let (array, index) = (self.dereference(array.clone(), source), index.clone());
                self.emit(StmtKind::Check(Check::InBounds { array: array.clone(), index: index.clone() }), place.span);
                ExprKind::Element { array: Box::new(array), index: Box::new(index) }
            }
            (ExprKind::Field { field, .. }, _) => {
                self.initialize(field.class, place.span);
                place.kind.clone()
            }
            _ => place.kind.clone(),
        };
        Expr::new(kind, place.ty.clone(), place.span)
    }

    pub(super) fn read(&mut self, place: Expr) -> Expr {
        match place.kind {
            ExprKind::Field { field: id, .. } => {
                // Two reads of a volatile field need not agree, so each is a statement.
                let is_volatile = field(self.db, id).flags.contains(Flags::VOLATILE);
                let value = if is_volatile { self.saved(place) } else { place };
                self.after_erasure(value, &field(self.db, id).ty, id.class)
            }
            _ => place,
        }
    }

    /// `=`, `op=`, `++` or `--`. The operand that it returns is right only if `is_used`.
    pub(super) fn assignment(&mut self, expr: &Expr, is_used: bool) -> Expr {
        let (mut target, source, update) = match &expr.kind {
            ExprKind::Assign { target, value } => (&**target, value, None),
            ExprKind::Update { target, value, postfix } => (&**target, value, Some(*postfix)),
            _ => return self.expr(expr),
        };
        while let ExprKind::Sequence { discarded, value } = &target.kind {
            self.discard(discarded);
            target = value;
        }
        if !matches!(target.kind, ExprKind::Local(_) | ExprKind::Field { .. } | ExprKind::Element { .. }) {
            return self.unsupported(UNTYPED, &expr.ty, expr.span);
        }
        let mut operands = self.place_operands(target);
        let Some(is_postfix) = update else {
            let mut value = [self.keeping(&mut operands, |this| this.expr_to(source, &target.ty))];
            let place = self.keeping(&mut value, |this| this.reach(target, operands));
            let [value] = value;
            return self.store(place, value, is_used, expr.span);
        };
        let place = self.reach(target, operands.clone());
        let mut old = self.read(place);
        let may_write = |it: &Expr| {
            use ExprKind::*;
            matches!(
                it.kind,
                Assign { .. } | Update { .. } | Call(_) | New(_) | Concat(_) | Switch(_) | InstanceOf { .. }
            ) || matches!(it.kind, Field { receiver: None, .. })
        };
        if is_postfix && is_used || Part::Expr(source).has_expr(&mut |it| may_write(it)) {
            old = self.saved(old);
        }
        let outer = self.current.replace(old.clone());
        let value = self.keeping(&mut operands, |this| this.expr(source));
        self.current = outer;
        // The checks have passed already.
        let (_, place) = self.nested(|this| this.reach(target, operands));
        let new = self.store(place, value, is_used && !is_postfix, expr.span);
        if is_postfix { old } else { new }
    }

    fn store(&mut self, place: Expr, value: Expr, is_used: bool, span: Span) -> Expr {
        if let ExprKind::Local(id) = place.kind {
            self.emit(StmtKind::Assign(id, value), span);
            return place;
        }
        let mut value = if is_used { self.saved(value) } else { value };
        match &place.kind {
            ExprKind::Element { array, .. } if may_refuse(self.db, &array.ty) && value.kind != ExprKind::Null => {
                value = self.simple(value);
                self.emit(StmtKind::Check(Check::Storable { array: (**array).clone(), value: value.clone() }), span);
            }
            ExprKind::Field { receiver: Some(receiver), field: id }
                if is_raw(self.db, &receiver.ty) && field(self.db, *id).ty.any(&mut |it| it.is_variable()) =>
            {
                self.emit(StmtKind::Unchecked(Unchecked::RawType), span)
            }
            _ => {}
        }
        let result = Expr { ty: place.ty.clone(), span, ..value.clone() };
        self.emit(StmtKind::Write { place, value }, span);
        result
    }
}
