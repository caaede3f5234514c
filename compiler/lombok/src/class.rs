//! A class as Lombok sees it, and the members that are added to it.

use itertools::Itertools;
use jvouch_syntax::ast::{self, AstNode, Member};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TokenExt};

use crate::Expander;
use crate::annotations::Annotations;
use crate::variable::{TypeText, Variable, type_name};

pub(crate) const CONSTRUCTOR: &str = "<init>";

pub(crate) struct Class {
    pub body: ast::ClassBody,
    /// None for an anonymous class.
    pub declaration: Option<ast::TypeDecl>,
    pub name: String,
    pub generics: Generics,
    pub annotations: Annotations,
    pub is_final: bool,
    /// With the components of a record.
    pub fields: Vec<Variable>,
    /// With constructors, and with what has been generated so far.
    pub methods: Vec<Method>,
    /// The names of generated fields and classes.
    pub generated_names: Vec<String>,
    /// Generated fields, which are initialized before those that are written.
    pub leading: Vec<(TextRange, String)>,
    pub trailing: Vec<(TextRange, String)>,
}

pub(crate) struct Method {
    pub name: String,
    pub arity: usize,
    pub is_varargs: bool,
    pub is_static: bool,
    pub result: Option<TypeText>,
    pub annotations: Annotations,
    /// None if it is generated.
    pub node: Option<ast::Callable>,
}

/// The type parameters of a class or method, as Java. Both texts are empty if it has none.
#[derive(Clone, Default)]
pub(crate) struct Generics {
    /// `<K extends Comparable<K>, V>`
    pub parameters: String,
    /// `<K, V>`
    pub arguments: String,
    pub names: Vec<String>,
}

impl Method {
    pub fn generated(name: &str, arity: usize) -> Method {
        let (name, annotations) = (name.to_owned(), Annotations::default());
        Method { name, arity, is_varargs: false, is_static: false, result: None, annotations, node: None }
    }

    pub fn is_tolerated(&self) -> bool {
        self.annotations.has("experimental.Tolerate")
    }
}

impl Class {
    pub fn read(file: &Expander, body: ast::ClassBody) -> Class {
        let declaration = body.parent().and_then(ast::TypeDecl::cast);
        let components = declaration.iter().filter_map(|it| it.components()).flat_map(|it| it.params());
        let mut fields = components.map(|it| file.parameter(&it)).collect_vec();
        let mut methods = Vec::new();
        let is_java = |it: &Member| !it.has_spec_modifier("ghost") && !it.has_spec_modifier("model");
        for member in body.members().filter(is_java) {
            match member {
                Member::FieldDecl(field) => fields.extend(file.fields(&field)),
                Member::Callable(method) => methods.push(Method {
                    name: if method.is_constructor() { CONSTRUCTOR.into() } else { name_of(&method) },
                    arity: method.parameters().count(),
                    is_varargs: method.parameters().any(|it| it.ellipsis_token().is_some()),
                    is_static: method.has_modifier(SyntaxKind::StaticKw),
                    result: method.ty().map(|it| file.type_text(Some(&it), method.dims().count())),
                    annotations: file.annotations(method.modifiers()),
                    node: Some(method),
                }),
                _ => {}
            }
        }
        Class {
            name: declaration.as_deref().map(name_of).unwrap_or_default(),
            generics: file.generics(declaration.as_ref().and_then(|it| it.type_params())),
            annotations: file.annotations(declaration.as_ref().and_then(|it| it.modifiers())),
            is_final: declaration.as_ref().is_some_and(|it| it.has_modifier(SyntaxKind::FinalKw)),
            generated_names: Vec::new(),
            leading: Vec::new(),
            trailing: Vec::new(),
            body,
            declaration,
            fields,
            methods,
        }
    }

    pub fn kind(&self) -> SyntaxKind {
        self.declaration.as_ref().map_or(SyntaxKind::ClassDecl, |it| it.kind())
    }

    /// The type of `this`.
    pub fn ty(&self) -> String {
        format!("{}{}", self.name, self.generics.arguments)
    }

    pub fn has_superclass(&self) -> bool {
        let superclass = self.declaration.as_ref().and_then(|it| it.extends()?.types().next());
        superclass.is_some_and(|it| !matches!(type_name(&it).as_str(), "Object" | "java.lang.Object"))
    }

    /// The class, then those that it is a member of.
    pub fn nesting(&self) -> impl Iterator<Item = ast::TypeDecl> + use<> {
        let outer = |it: &ast::TypeDecl| ast::TypeDecl::cast(ast::ClassBody::cast(it.parent()?)?.parent()?);
        std::iter::successors(self.declaration.clone(), outer)
    }

    /// `Outer.Inner`
    pub fn nested_name(&self) -> String {
        self.nesting().map(|it| name_of(&it)).collect_vec().iter().rev().join(".")
    }

    /// Lombok generates no method whose name, in any case, and number of parameters another has. None is any number.
    pub fn has_method(&self, name: &str, arity: Option<usize>) -> bool {
        let takes = |it: &Method| arity.is_none_or(|arity| arity == it.arity || it.is_varargs && arity + 1 >= it.arity);
        self.methods.iter().any(|it| it.name.to_lowercase() == name.to_lowercase() && takes(it) && !it.is_tolerated())
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|it| it.name == name) || self.generated_names.iter().any(|it| it == name)
    }

    pub fn add_method(&mut self, method: Method, origin: TextRange, java: String) {
        self.methods.push(method);
        self.trailing.push((origin, java));
    }

    pub fn add_field(&mut self, name: &str, origin: TextRange, java: String) {
        self.generated_names.push(name.to_owned());
        self.leading.push((origin, java));
    }
}

pub(crate) fn name_of(node: &SyntaxNode) -> String {
    node.name().unwrap_or_default().into_owned()
}

impl Expander<'_> {
    pub(crate) fn generics(&self, list: Option<ast::TypeParams>) -> Generics {
        let Some(list) = list else { return Generics::default() };
        let names = list.params().map(|it| name_of(&it)).collect_vec();
        Generics { parameters: self.java(&list), arguments: format!("<{}>", names.join(", ")), names }
    }

    pub(crate) fn add_members(&mut self, class: &Class) {
        let Some((open, close)) = class.body.open_token().zip(class.body.close_token()) else { return };
        let Some((origin, _)) = class.leading.iter().chain(&class.trailing).next() else { return };
        let first = match (class.kind(), class.body.semicolon_token()) {
            (SyntaxKind::EnumDecl, Some(after_constants)) => after_constants.text_range().end(),
            (SyntaxKind::EnumDecl, None) => {
                self.edits.insert(close.start(), ";", *origin);
                close.start()
            }
            _ => open.text_range().end(),
        };
        for (at, members) in [(first, &class.leading), (close.start(), &class.trailing)] {
            members.iter().for_each(|(origin, java)| self.edits.insert(at, format!(" {java} "), *origin));
        }
    }
}
