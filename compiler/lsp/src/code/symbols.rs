//! What a name stands for, and where that is declared.

use jvouch_semantics::model::{Anchor, ClassId, FieldId, MethodId, Name, StateId, Type};
use jvouch_semantics::types::{FieldLookup, Types};
use jvouch_semantics::{self as semantics, Db, File};
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, SyntaxToken, TextRange, TextSize, TokenExt};

use super::{Code, anchor_range, locals, typed_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// By the place of its name in its declaration.
    Local(File, TextRange),
    /// The same in a method's source and in its sidecars.
    Parameter(MethodId, usize),
    Field(FieldId),
    Method(MethodId),
    State(StateId),
    Class(ClassId),
    /// Of an array.
    Length,
}

impl Code<'_> {
    pub fn resolve(&self, token: &SyntaxToken) -> Option<Symbol> {
        let (parent, name, at) = (token.parent()?, Name::from(&token.identifier()), token.start());
        let class = self.outline.classes_at(at).next();
        match parent.kind() {
            Param | Declarator | SignalsParam | TypePattern | EnumConstant => self.declared_variable(&parent),
            MethodDecl | ConstructorDecl => self.outline.method_at(at).map(|(_, method)| Symbol::Method(method)),
            StateDecl => semantics::find_state(self.db, class?, name).first().copied().map(Symbol::State),
            kind if kind.is_type_decl() => class.map(Symbol::Class),
            ClassType => self.class_named(&parent).map(Symbol::Class),
            StateAtom if parent.has(Colon) && parent.text_range().start() == at => self.variable(&parent, at, name),
            _ => self.typed(token, name).or_else(|| self.untyped(&parent, name)),
        }
    }

    fn typed(&self, token: &SyntaxToken, name: Name) -> Option<Symbol> {
        let here = self.typed_names.get_or_init(|| typed_names::collect(self)).get(&token.text_range().end())?;
        let is_call = token.parent().is_some_and(|parent| matches!(parent.kind(), CallExpr | MethodRef));
        here.iter().copied().find(|&symbol| match symbol {
            Symbol::Method(id) => is_call && semantics::method(self.db, id).name == name,
            Symbol::Field(id) => !is_call && semantics::field(self.db, id).name == name,
            Symbol::State(state) => state.name == name,
            _ => name == "length",
        })
    }

    /// Locals and classes, and what typing leaves no trace of: folded constants and clauses with errors.
    fn untyped(&self, node: &SyntaxNode, name: Name) -> Option<Symbol> {
        let variable = match node.kind() {
            NameExpr => self.variable(node, node.text_range().start(), name),
            FieldExpr => self.class_named(&node.expr()?).and_then(|class| self.field_in(class, name)),
            _ => return None,
        };
        variable.or_else(|| self.class_named(node).map(Symbol::Class))
    }

    /// The local or field that a simple name means at an offset inside `node`.
    pub fn variable(&self, node: &SyntaxNode, at: TextSize, name: Name) -> Option<Symbol> {
        match locals::visible_locals(node, at).iter().find(|local| local.name().as_deref() == Some(&name)) {
            Some(local) => self.declared_variable(local),
            None => self.outline.classes_at(at).find_map(|class| self.field_in(class, name)),
        }
    }

    pub fn field_in(&self, class: ClassId, name: Name) -> Option<Symbol> {
        let FieldLookup::Found(field) = Types::new(self.db).find_field(class, name, true) else { return None };
        Some(Symbol::Field(field))
    }

    fn declared_variable(&self, node: &SyntaxNode) -> Option<Symbol> {
        let (token, parent) = (node.name_token()?, node.parent()?);
        let holder = parent.parent().map(|it| it.kind());
        let is_component = parent.kind() == Params && holder.is_some_and(|kind| kind.is_type_decl());
        if node.kind() == EnumConstant || parent.kind() == FieldDecl || is_component {
            let name = Name::from(&token.identifier());
            self.outline.classes_at(token.start()).find_map(|class| self.field_in(class, name))
        } else if parent.kind() == Params && matches!(holder, Some(MethodDecl | ConstructorDecl)) {
            let index = parent.children_of(Param).position(|it| it == *node)?;
            Some(Symbol::Parameter(self.outline.method_at(token.start())?.1, index))
        } else {
            Some(Symbol::Local(self.file, token.text_range()))
        }
    }

    /// The class that a type, or an expression that is a dotted name, stands for.
    fn class_named(&self, node: &SyntaxNode) -> Option<ClassId> {
        let parts = std::iter::successors(Some(node.clone()), |it| it.child(ClassType).or_else(|| it.expr()));
        let name = |part: SyntaxNode| {
            part.name().filter(|_| matches!(part.kind(), ClassType | NameExpr | FieldExpr)).map(|it| Name::from(&it))
        };
        let mut path = parts.map(name).collect::<Option<Vec<_>>>()?;
        path.reverse();
        self.class_at(node.text_range(), &path)
    }

    pub fn class_at(&self, range: TextRange, path: &[Name]) -> Option<ClassId> {
        semantics::class_named(self.db, &locals::scope_at(self, range)?, path)
    }

    pub fn type_of(&self, symbol: Symbol) -> Option<Type> {
        match symbol {
            Symbol::Local(_, name) => locals::declared_type(self, &self.node_at(name)),
            Symbol::Parameter(method, index) => {
                Some(semantics::method(self.db, method).parameters.get(index)?.ty.clone())
            }
            Symbol::Field(field) => Some(semantics::field(self.db, field).ty.clone()),
            Symbol::Method(method) => Some(semantics::method(self.db, method).result.clone()),
            Symbol::Class(class) => Some(Type::class(class)),
            Symbol::State(_) | Symbol::Length => None,
        }
    }
}

impl Symbol {
    /// Its names in its declarations: the source's if there is one, then those of sidecars.
    pub fn declarations(self, db: &dyn Db) -> Vec<(File, TextRange)> {
        let declarations = match self {
            Symbol::Local(file, range) => return vec![(file, range)],
            Symbol::Length => Vec::new(),
            Symbol::Parameter(method, _) | Symbol::Method(method) => semantics::method_declarations(db, method),
            Symbol::Field(field) => semantics::field_declarations(db, field),
            Symbol::State(state) => semantics::spec_members(db, state.class).to_vec(),
            Symbol::Class(class) => semantics::class_declarations(db, class).to_vec(),
        };
        declarations.iter().filter_map(|declaration| self.name_in(db, declaration.anchor)).collect()
    }

    fn name_in(self, db: &dyn Db, anchor: Anchor) -> Option<(File, TextRange)> {
        let node = semantics::syntax(db, anchor);
        let named = |kinds: &[_], name: Name| {
            node.descendants().find(|it| kinds.contains(&it.kind()) && it.name().as_deref() == Some(&name))
        };
        let declaring = match self {
            Symbol::Parameter(_, index) => node.child(Params)?.children_of(Param).nth(index)?,
            Symbol::Field(field) => named(&[Declarator, EnumConstant, Param], semantics::field(db, field).name)?,
            Symbol::State(state) => named(&[StateDecl], state.name)?,
            _ => node.clone(),
        };
        Some((anchor.file(), declaring.name_token()?.text_range() + anchor_range(db, anchor).start()))
    }

    /// A method stands for all that override one another.
    pub fn is_same(self, other: Symbol, db: &dyn Db) -> bool {
        let (Symbol::Method(one), Symbol::Method(other)) = (self, other) else { return self == other };
        let family = |method| semantics::overridden_methods(db, method).iter().copied().chain([method]);
        family(one).any(|above| family(other).any(|it| it == above))
    }
}
