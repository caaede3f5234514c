//! `@UtilityClass`, `@FieldDefaults`, and what `@Value` does to modifiers.

use jvouch_syntax::ast::{self, Member};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TextSize, TokenExt};

use crate::Expander;
use crate::class::{CONSTRUCTOR, Class, Method};

impl Expander<'_> {
    pub(crate) fn modifiers(&mut self, class: &mut Class) {
        if let Some(utility) = class.annotations.get("experimental.UtilityClass") {
            self.utility_class(class, utility.range());
        }
        let is_value = class.annotations.has("Value");
        if is_value && !class.annotations.has("experimental.NonFinal") {
            self.make_final(class);
        }
        if !matches!(class.kind(), SyntaxKind::ClassDecl | SyntaxKind::EnumDecl) {
            return;
        }
        let (config, defaults) = (self.context.config, class.annotations.get("experimental.FieldDefaults"));
        let is_implied = |key| is_value && defaults.is_none() || config.is_set(key);
        let implied_access = if is_implied("lombok.fieldDefaults.defaultPrivate") { "private" } else { "" };
        let access = defaults.and_then(|it| it.access("level", implied_access)).unwrap_or(implied_access);
        let is_final =
            defaults.and_then(|it| it.flag("makeFinal")).unwrap_or(is_implied("lombok.fieldDefaults.defaultFinal"));
        for field in class.fields.iter_mut().filter(|it| it.is_state()) {
            let Some((declaration, declarator)) = &field.field else { continue };
            let keywords = [SyntaxKind::PublicKw, SyntaxKind::ProtectedKw, SyntaxKind::PrivateKw];
            let has_access = keywords.into_iter().any(|it| declaration.has_modifier(it))
                || field.annotations.has("experimental.PackagePrivate");
            let adds_final = is_final && !field.is_final && !field.annotations.has("experimental.NonFinal");
            field.is_final |= adds_final;
            if let Some(ty) = declaration.ty().filter(|_| declaration.declarators().next().as_ref() == Some(declarator))
            {
                let added = [(!has_access).then_some(access), adds_final.then_some("final")];
                added.into_iter().flatten().for_each(|it| self.add_modifier(ty.text_range().start(), it));
            }
        }
    }

    fn add_modifier(&mut self, at: TextSize, modifier: &str) {
        if !modifier.is_empty() {
            self.edits.insert(at, format!(" {modifier} "), TextRange::empty(at));
        }
    }

    fn make_final(&mut self, class: &mut Class) {
        if let Some(keyword) = class.declaration.as_ref().and_then(|it| it.keyword_token()).filter(|_| !class.is_final)
        {
            self.add_modifier(keyword.start(), "final");
            class.is_final = true;
        }
    }

    fn utility_class(&mut self, class: &mut Class, origin: TextRange) {
        self.make_final(class);
        let is_instance = |it: &SyntaxNode| !it.has_modifier(SyntaxKind::StaticKw);
        let own = class.declaration.clone().filter(|it| class.nesting().count() > 1 && is_instance(it));
        let is_java = |it: &Member| !it.has_spec_modifier("ghost") && !it.has_spec_modifier("model");
        for member in class.body.members().filter(|it| is_instance(it) && is_java(it)).chain(own.map(Member::TypeDecl))
        {
            let start = |ty: Option<ast::Type>| ty.map(|it| it.text_range().start());
            let at = match member {
                Member::FieldDecl(field) => start(field.ty()),
                Member::Callable(method) if method.is_constructor() => None,
                Member::Callable(method) => {
                    method.type_params().map(|it| it.text_range().start()).or(start(method.ty()))
                }
                // A nested utility class makes itself static.
                Member::TypeDecl(inner) if Some(&inner) != class.declaration.as_ref() => {
                    let is_utility = self.annotations(inner.modifiers()).has("experimental.UtilityClass");
                    inner.keyword_token().filter(|_| !is_utility).map(|it| it.start())
                }
                Member::TypeDecl(own) => own.keyword_token().map(|it| it.start()),
                _ => None,
            };
            at.into_iter().for_each(|at| self.add_modifier(at, "static"));
        }
        class.fields.iter_mut().for_each(|it| it.is_static = true);
        class.methods.iter_mut().for_each(|it| it.is_static = true);
        let throw = "throw new java.lang.UnsupportedOperationException(\"This is a utility class and cannot be instantiated\");";
        class.add_method(Method::generated(CONSTRUCTOR, 0), origin, format!("private {}() {{ {throw} }}", class.name));
    }
}
