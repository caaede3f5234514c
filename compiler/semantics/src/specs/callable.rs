//! The lists of `callable` and `callable_by_default`, which say what code of the user a library runs.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use crate::db::FileRole;
use crate::model::{ClassId, Name};
use crate::tree::Callable;
use crate::typer::Typer;

impl Typer<'_> {
    /// None if the clause has another word, stands outside a sidecar, or lists anything that is not known.
    pub(super) fn callable_list(&self, clause: &SyntaxNode, word: &str) -> Option<Vec<Callable>> {
        if clause.spec_word() != Some(word) || !self.env.scope.anchor.file().role(self.db).is_sidecar() {
            return None;
        }
        let tokens = clause.descendants_with_tokens().filter_map(|it| it.into_token());
        let tokens = tokens.filter(|it| !it.kind().is_trivia() && it.kind() != SyntaxKind::Semicolon);
        let text: String = tokens.skip(1).map(|it| it.text().to_owned()).collect();
        let items = text.split(',').filter(|item| text != "\\nothing" && !self.is_absent_class(item));
        items.map(|item| self.callable(item, clause)).collect()
    }

    /// A built-in spec may list a class of an optional library. No code can implement one that the build lacks.
    fn is_absent_class(&self, item: &str) -> bool {
        let path: Vec<Name> = item.split('.').map(Name::from).collect();
        let is_qualified =
            item.starts_with(char::is_lowercase) && path.last().is_some_and(|it| it.starts_with(char::is_uppercase));
        let is_built_in = matches!(self.env.scope.anchor.file().role(self.db), FileRole::BuiltInSidecar(_));
        is_qualified
            && is_built_in
            && !item.starts_with("java.")
            && crate::class_named(self.db, &self.env.scope, &path).is_none()
    }

    fn callable(&self, item: &str, clause: &SyntaxNode) -> Option<Callable> {
        let class = self.env.scope.class?;
        let path: Vec<Name> = item.split('.').map(Name::from).collect();
        let named = |path: &[Name]| crate::class_named(self.db, &self.env.scope, path);
        let variable = self.types.class(class).type_parameters.iter().position(|it| it.name == item);
        Some(match (item, &path[..]) {
            ("this", _) => Callable::This,
            ("\\operands", _) => Callable::Operands,
            ("\\contents", _) => Callable::Contents,
            ("\\initializers", _) => Callable::Initializers,
            ("\\everything", _) => Callable::Everything,
            ("\\later", _) => Callable::Later,
            (_, [first, name]) if *first == "this" => Callable::Hook(self.method_name(class, *name)?),
            _ if variable.is_some() => Callable::Variable(variable? as u32),
            (_, [name]) if name.starts_with(char::is_lowercase) => Callable::Parameter(parameter_index(clause, name)?),
            (_, [owner @ .., name]) if name.starts_with(char::is_lowercase) => {
                Callable::Method(named(owner)?, self.method_name(named(owner)?, *name)?)
            }
            _ => Callable::Class(named(&path)?),
        })
    }

    /// The name, if the class declares or inherits a method of it.
    fn method_name(&self, id: ClassId, name: Name) -> Option<Name> {
        let class = crate::class(self.db, id)?;
        let mut above = class.superclass.iter().chain(&class.interfaces);
        let is_known = class.methods.iter().any(|it| it.name == name)
            || above.any(|it| self.method_name(it.class, name).is_some());
        is_known.then_some(name)
    }
}

fn parameter_index(clause: &SyntaxNode, name: &str) -> Option<u32> {
    let list = clause.ancestors().find_map(|it| it.child(SyntaxKind::Params))?;
    let is_named = |it: SyntaxNode| it.name().is_some_and(|it| it == name);
    list.children().filter(|it| it.kind() == SyntaxKind::Param).position(is_named).map(|it| it as u32)
}
