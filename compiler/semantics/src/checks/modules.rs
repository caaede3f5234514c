//! Module declarations.

use itertools::Itertools;
use jvouch_syntax::{NodeExt, SyntaxKind, ast};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::db::class_path;
use crate::declared::{file_index, qualified_name};
use crate::model::*;
use crate::names::{Resolver, Scope, file_module, module};

impl Checker<'_, '_> {
    pub(super) fn module(&mut self, scope: &Scope, declaration: &ast::ModuleDecl) {
        let own = declaration.path().map(|name| name.dotted()).unwrap_or_default();
        if scope.anchor.file().path(self.db).file_name() != Some("module-info.java") {
            return self.error_at(scope, declaration, "module declarations should be in a file named module-info.java");
        }
        self.declaration_annotations(scope, declaration, &["MODULE"]);
        let mut seen = FxHashSet::default();
        for directive in declaration.directives() {
            let (Some(subject), others) = (&directive.subject(), &directive.targets().collect_vec()) else { continue };
            let name = subject.dotted();
            if !seen.insert((directive.kind(), name.clone())) {
                self.error_at(scope, subject, format!("duplicate directive for {name}"));
                continue;
            }
            for other in others.iter().duplicates_by(|other| other.dotted()) {
                self.error_at(scope, other, format!("{} is listed twice", other.dotted()));
            }
            let fault = match directive.kind() {
                SyntaxKind::RequiresDirective => self.requires_fault(&own, &name),
                SyntaxKind::ExportsDirective => self.exports_fault(&own, &name),
                SyntaxKind::OpensDirective if declaration.has(SyntaxKind::OpenKw) => {
                    Some("'opens' is not allowed in an open module".to_owned())
                }
                SyntaxKind::UsesDirective | SyntaxKind::ProvidesDirective => {
                    self.service(scope, subject, others);
                    None
                }
                _ => None,
            };
            if let Some(message) = fault {
                self.error_at(scope, subject, message);
            }
        }
    }

    fn requires_fault(&self, own: &str, required: &str) -> Option<String> {
        if module(self.db, required).is_none() {
            return Some(format!("module not found: {required}"));
        }
        let mut seen = FxHashSet::default();
        let mut pending = vec![required];
        while let Some(name) = pending.pop() {
            if name == own {
                return Some(format!("cyclic dependence involving {required}"));
            }
            let descriptor = module(self.db, name).filter(|_| seen.insert(name));
            pending.extend(descriptor.iter().flat_map(|it| &it.requires).map(|it| it.module.as_str()));
        }
        None
    }

    fn exports_fault(&self, own: &str, package: &str) -> Option<String> {
        let (path, folder) = (class_path(self.db), package.replace('.', "/"));
        let holders = path.modules_of_package(&folder);
        // The classes of an earlier run lie in the output folder, which belongs to no module.
        let is_compiled = holders.contains(&own) || (holders.is_empty() && path.package_exists(&folder));
        let exists = is_compiled || file_index(self.db).packages.contains_key(&Name::from(package));
        (!exists).then(|| format!("package is empty or does not exist: {package}"))
    }

    fn service(&mut self, scope: &Scope, name: &ast::QualifiedName, providers: &[ast::QualifiedName]) {
        let Some(service) = Resolver::checking(self.db, scope, self.errors).named_class(name) else { return };
        if providers.is_empty() && self.types.class(service).kind == ClassKind::Enum {
            self.error_at(scope, name, format!("the service {} is an enum", name.dotted()));
        }
        for node in providers {
            let provider = Resolver::checking(self.db, scope, self.errors).named_class(node);
            if let Some((provider, fault)) =
                provider.and_then(|it| Some((it, self.provider_fault(scope, service, it)?)))
            {
                self.error_at(
                    scope,
                    node,
                    format!("the service provider {} {fault}", qualified_name(self.db, provider)),
                );
            }
        }
    }

    fn provider_fault(&self, scope: &Scope, service: ClassId, provider: ClassId) -> Option<&'static str> {
        let class = self.types.class(provider);
        let public = |name: &str| {
            class
                .methods
                .iter()
                .find(|it| it.name == name && it.parameters.is_empty() && it.flags.contains(Flags::PUBLIC))
        };
        if class.origin == Origin::Source && self.module_of(provider) != file_module(self.db, scope.anchor.file()) {
            return Some("is not in this module");
        }
        if !class.flags.contains(Flags::PUBLIC) {
            return Some("is not public");
        }
        match public("provider").filter(|factory| factory.is_static()) {
            Some(factory) if factory.result.is_error() || self.types.inherits(&factory.result, service) => None,
            Some(_) => Some("has a method provider() that does not return the service"),
            None if class.flags.contains(Flags::BROKEN_SUPERTYPE) => None,
            None if !self.types.is_subclass(provider, service) => Some("is no subtype of the service"),
            None if class.flags.contains(Flags::ABSTRACT) => Some("is abstract"),
            None if class.has_outer_instance => Some("is an inner class"),
            None => public("<init>").is_none().then_some("has no public constructor without parameters"),
        }
    }
}
