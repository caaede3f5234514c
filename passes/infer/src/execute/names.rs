//! How a spec spells the constants and classes that the code names.

use jvouch_contracts::enclosing_classes;
use jvouch_semantics::model::{Class, ClassId, Constant, Type};
use jvouch_semantics::tree::Expr;
use jvouch_semantics::{class, erasure, locate, parse};
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::Run;
use crate::term::Term;

impl Run<'_> {
    /// A constant keeps its spelling if that means the same wherever the spec stands.
    pub(super) fn constant(&self, value: &Constant, expr: &Expr) -> Term {
        let (file, range) = locate(self.db, expr.span);
        let written = file.text(self.db).get(std::ops::Range::from(range)).unwrap_or_default();
        let is_name = self.depth == 0
            && written.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter))
            && written.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase));
        let is_text = written.starts_with(['\'', '"']) && !written.contains(['\n', '\r', '*', '+']);
        match value {
            Constant::Boolean(value) => Term::atom(value),
            Constant::Integer(_) | Constant::String(_)
                if is_name || is_text || written.starts_with("0x") && !written.contains(' ') =>
            {
                Term::atom(written)
            }
            Constant::Integer(value) => Term::number((*value).into()),
            Constant::String(text) if text.is_empty() => Term::atom("\"\""),
            _ => Term::unknown(),
        }
    }

    /// What stands before a static member of the class: nothing, inside it.
    pub(super) fn qualifier(&self, owner: ClassId) -> Term {
        let is_around = enclosing_classes(self.db, self.class).any(|it| it == owner);
        if is_around { Term::atom("") } else { self.type_name(&Type::class(owner)).map_or(Term::unknown(), Term::atom) }
    }

    fn imports(&self, here: &Class, name: &str) -> bool {
        let Some(anchor) = here.anchor else { return false };
        let root = parse(self.db, anchor.file()).root();
        let mut imports = root.children_where(|kind| kind == SyntaxKind::ImportDecl);
        imports.any(|it| it.to_string().split([' ', ';']).any(|word| word == name))
    }

    pub(super) fn type_name(&self, ty: &Type) -> Option<String> {
        match erasure(self.db, ty) {
            Type::Primitive(primitive) => Some(primitive.keyword().into()),
            Type::Array(element) => Some(self.type_name(&element)? + "[]"),
            Type::Class(ty) => {
                let (named, here) = (class(self.db, ty.class)?, class(self.db, self.class)?);
                Some(match named.outer {
                    Some(outer) if enclosing_classes(self.db, self.class).any(|it| it == outer) => {
                        named.name.to_string()
                    }
                    Some(outer) => format!("{}.{}", self.type_name(&Type::class(outer))?, named.name),
                    None if named.package == here.package || named.package == "java.lang" => named.name.to_string(),
                    None => {
                        let full = format!("{}.{}", named.package, named.name);
                        if self.imports(here, &full) { named.name.to_string() } else { full }
                    }
                })
            }
            _ => None,
        }
    }
}
