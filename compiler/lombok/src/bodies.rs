//! Changes to code that is written: `val`, `@Cleanup`, `@Synchronized` and `@Locked`.
//!
//! `@SneakyThrows` changes nothing that runs. It only lifts the rule on checked exceptions, where that is checked.

use itertools::Itertools;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TokenExt};

use crate::Expander;
use crate::annotations::Annotation;
use crate::class::{Class, name_of};
use crate::variable::type_name;

const LOCKS: &str = "java.util.concurrent.locks";

impl Expander<'_> {
    pub(crate) fn local_variable(&mut self, node: &SyntaxNode) {
        if let Some(local) = ast::LocalDecl::of(node) {
            self.inferred_type(node, local.ty());
            let is_in_block = local.parent().and_then(ast::Block::cast).is_some_and(|it| it.close_token().is_some());
            if let Some(cleanup) = self.annotations(local.modifiers()).get("Cleanup").filter(|_| !is_in_block) {
                self.give_up(&cleanup.node, cleanup.title() + " outside a block");
            }
        } else if let Some(parameter) = ast::ForEachStmt::of(node).and_then(|it| it.param()) {
            self.inferred_type(&parameter, parameter.ty());
        } else if let Some(block) = ast::Block::of(node) {
            self.cleanups(&block);
        }
    }

    fn inferred_type(&mut self, declaration: &SyntaxNode, ty: Option<ast::Type>) {
        let Some(ty @ ast::Type::ClassType(_)) = ty else { return };
        let name = type_name(&ty);
        if self.imports.may_mean(&name, &["lombok.val", "lombok.var"]) {
            let adds_final = name.ends_with("val") && !declaration.has_modifier(SyntaxKind::FinalKw);
            self.edits.replace(ty.text_range(), if adds_final { "final var" } else { "var" }, ty.text_range());
        }
    }

    /// The rest of the block after a `@Cleanup` variable is the body of a `try` that closes it.
    fn cleanups(&mut self, block: &ast::Block) {
        let Some(close) = block.close_token() else { return };
        for local in block.stmts().filter_map(|it| ast::LocalDecl::of(&it)).collect_vec().into_iter().rev() {
            let Some(cleanup) = self.annotations(local.modifiers()).get("Cleanup").cloned() else { continue };
            let Ok(declarator) = local.declarators().exactly_one() else {
                self.give_up(&cleanup.node, cleanup.title() + " on several variables");
                continue;
            };
            let (name, method) = (name_of(&declarator), cleanup.name("value").unwrap_or("close".into()));
            self.edits.insert(local.text_range().end(), " try { ", cleanup.range());
            let closing = format!(" }} finally {{ if ({name} != null) {{ {name}.{method}(); }} }} ");
            self.edits.insert(close.start(), closing, cleanup.range());
        }
    }

    pub(crate) fn method_bodies(&mut self, class: &mut Class) {
        self.check_components(class);
        let written =
            class.methods.iter().filter_map(|it| Some((it.node.clone()?, it.annotations.clone(), it.is_static)));
        for (method, annotations, is_static) in written.collect_vec() {
            let Some((open, close)) = method.body().and_then(|it| it.open_token().zip(it.close_token())) else {
                continue;
            };
            let is_lock = |it: &&Annotation| it.path == "Synchronized" || it.path.starts_with("Locked");
            let mut locks = annotations.0.iter().filter(is_lock);
            let wrapper = locks.next().map(|it| (it.range(), self.lock(class, it, is_static)));
            if let Some(second) = locks.next() {
                self.give_up(&second.node, second.title() + " beside another lock");
            }
            wrapper
                .iter()
                .for_each(|(origin, (before, _))| self.edits.insert(open.text_range().end(), before, *origin));
            self.check_parameters(class, &method);
            wrapper.iter().for_each(|(origin, (_, after))| self.edits.insert(close.start(), after, *origin));
        }
    }

    /// The code before and after a body that holds a lock. The lock's field is added unless the user names one.
    fn lock(&mut self, class: &mut Class, annotation: &Annotation, is_static: bool) -> (String, String) {
        let (ty, value, side) = match annotation.path.as_str() {
            "Synchronized" => ("java.lang.Object".into(), "java.lang.Object[0]".into(), None),
            "Locked" => (format!("{LOCKS}.Lock"), format!("{LOCKS}.ReentrantLock()"), Some("")),
            path => {
                let side = if path == "Locked.Read" { ".readLock()" } else { ".writeLock()" };
                (format!("{LOCKS}.ReadWriteLock"), format!("{LOCKS}.ReentrantReadWriteLock()"), Some(side))
            }
        };
        let name = annotation.name("value").unwrap_or(if is_static { "$LOCK" } else { "$lock" }.into());
        if annotation.name("value").is_none() && !class.has_field(&name) {
            let modifiers = if is_static { "private static final" } else { "private final" };
            class.add_field(&name, annotation.range(), format!("{modifiers} {ty} {name} = new {value};"));
        }
        let is_shared = class.fields.iter().find(|it| it.name == name).map_or(is_static, |it| it.is_static);
        let field = format!("{}.{name}", if is_shared { &class.name } else { "this" });
        match side {
            None => (format!(" synchronized ({field}) {{ "), " } ".into()),
            Some(side) => {
                (format!(" {field}{side}.lock(); try {{ "), format!(" }} finally {{ {field}{side}.unlock(); }} "))
            }
        }
    }
}
