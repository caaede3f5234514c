//! `package-info` and `module-info`.

use jvouch_semantics::Scope;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind, TokenExt};

use super::*;
use crate::plan::ModulePlan;

const OPEN: u16 = 0x20;
const TRANSITIVE: u16 = 0x20;
const STATIC_PHASE: u16 = 0x40;

impl Lowerer<'_> {
    pub(super) fn package_or_module(&mut self) -> Option<ClassPlan> {
        let file = self.source.file;
        let (root, scope) =
            (ast::SourceFile::cast(semantics::parse(self.db, file).root())?, Scope::in_file(file.anchor(0)));
        match file.path(self.db).file_name()? {
            "package-info.java" => self.package_info(&scope, &root.package_decl()?),
            "module-info.java" => self.module_info(&scope, &root.module_decl()?),
            _ => None,
        }
    }

    fn package_info(&self, scope: &Scope, node: &ast::PackageDecl) -> Option<ClassPlan> {
        (self.settings.writes_every_package_info || !semantics::annotation_nodes(node).is_empty()).then_some(
            ClassPlan {
                name: Name::from(&format!("{}/package-info", node.path()?.dotted().replace('.', "/"))),
                flags: access::INTERFACE | access::ABSTRACT | access::SYNTHETIC,
                superclass: Some(KNOWN.object.0),
                metadata: crate::plan::Metadata { is_deprecated: false, ..self.class_metadata(scope, node) },
                ..ClassPlan::default()
            },
        )
    }

    fn module_info(&self, scope: &Scope, node: &ast::ModuleDecl) -> Option<ClassPlan> {
        let mut module = ModulePlan {
            name: Name::from(&node.path()?.dotted()),
            flags: if node.has(SyntaxKind::OpenKw) { OPEN } else { 0 },
            version: self.settings.module_version.as_deref().map(Name::from),
            ..ModulePlan::default()
        };
        let class = |name: ast::QualifiedName| {
            let path: Vec<_> = name.identifiers().map(|it| Name::from(&it.identifier())).collect();
            semantics::class_named(self.db, scope, &path).map(|it| it.0)
        };
        for directive in node.directives() {
            let subject = directive.subject()?;
            let package = || {
                (
                    Name::from(&subject.dotted().replace('.', "/")),
                    directive.targets().map(|it| Name::from(&it.dotted())).collect(),
                )
            };
            let flag = |keyword, flag| if directive.has(keyword) { flag } else { 0 };
            match directive.kind() {
                SyntaxKind::RequiresDirective => {
                    let flags = flag(SyntaxKind::TransitiveKw, TRANSITIVE) | flag(SyntaxKind::StaticKw, STATIC_PHASE);
                    module.requires.push(self.requirement(&subject.dotted(), flags));
                }
                SyntaxKind::ExportsDirective => module.exports.push(package()),
                SyntaxKind::OpensDirective => module.opens.push(package()),
                SyntaxKind::UsesDirective => module.uses.extend(class(subject)),
                _ => module
                    .provides
                    .extend(class(subject).map(|service| (service, directive.targets().filter_map(class).collect()))),
            }
        }
        if module.name != "java.base" && module.requires.iter().all(|it| it.0 != "java.base") {
            module.requires.insert(0, self.requirement("java.base", access::MANDATED));
        }
        let metadata = self.class_metadata(scope, node);
        Some(ClassPlan {
            name: "module-info".into(),
            flags: access::MODULE,
            metadata,
            module: Some(module),
            ..ClassPlan::default()
        })
    }

    /// With the version that the module is compiled against.
    fn requirement(&self, name: &str, flags: u16) -> (Name, u16, Option<Name>) {
        (name.into(), flags, semantics::module(self.db, name).and_then(|it| it.version.as_deref()).map(Name::from))
    }
}
