//! Packages, imports and the top-level classes of a file.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::db::{File, FileRole, class_path};
use crate::declared::*;
use crate::model::*;
use crate::names::*;

impl Checker<'_, '_> {
    pub(super) fn source_file(&mut self, file: File) {
        let scope = Scope::in_file(file.anchor(0));
        let Some(root) = ast::SourceFile::cast(parse(self.db, file).root()) else { return };
        self.features(&scope, &root);
        self.package(&scope, &root);
        self.imports(&scope, &root);
        if let Some(module) = root.module_decl() {
            self.module(&scope, &module);
        }
        for entry in class_entries(self.db, file).iter().filter(|entry| entry.outer.is_none()) {
            let node = current_syntax(self.db, entry.anchor);
            let scope = Scope::in_file(entry.anchor);
            let Some(class) = class(self.db, entry.id).filter(|class| class.anchor == Some(entry.anchor)) else {
                self.error_at_name(&scope, &node, format!("duplicate class: {}", qualified_name(self.db, entry.id)));
                continue;
            };
            if class.flags.contains(Flags::PUBLIC) && file.path(self.db).file_stem() != Some(&class.name) {
                let message = format!("class {0} is public, should be declared in a file named {0}.java", class.name);
                self.error_at_name(&scope, &node, message);
            }
            self.class(class);
        }
    }

    pub(super) fn sidecar(&mut self, file: File) {
        let db = self.db;
        let scope = Scope::in_file(file.anchor(0));
        self.imports(&scope, &file_syntax(db, file));
        for entry in class_entries(db, file) {
            let node = current_syntax(db, entry.anchor);
            let name = qualified_name(db, entry.id);
            if header(db, entry.id).is_none() {
                self.error_at_name(
                    &Scope::in_file(entry.anchor),
                    &node,
                    format!("there is no class {name} to specify"),
                );
            } else if class_declarations(db, entry.id).iter().any(|it| it.anchor == entry.anchor) {
                self.sidecar_members(entry);
            } else if matches!(file.role(db), FileRole::Sidecar(_)) {
                let message = format!("the sidecar of {name} must lie at that class's path, and list it once");
                self.error_at_name(&Scope::in_file(entry.anchor), &node, message);
            }
        }
    }

    fn sidecar_members(&mut self, entry: &ClassEntry) {
        let class = self.types.class(entry.id);
        for (anchor, node) in member_items(self.db, entry.anchor) {
            let known = self.errors.len();
            let scope = Scope::in_class(self.db, entry.id, anchor, false);
            let own = class.methods.iter().find(|method| method.anchor == Some(anchor));
            let id = own.map_or(MethodId { class: entry.id, index: u32::MAX }, |method| method.id);
            let scope = scope.with_type_parameters(GenericOwner::Method(id), &node);
            // Only names are checked: the bounds of a method that is merely listed are not on record.
            for ty in parameter_nodes(&node).iter().map(AstNode::syntax).chain([node.syntax()]).filter_map(NodeExt::ty)
            {
                self.errors.extend(name_faults(self.db, &scope, &ty));
            }
            if self.errors.len() == known {
                let unmatched = unmatched_members(self.db, entry.id).iter().filter(|it| it.span.anchor == anchor);
                self.errors.extend(unmatched.cloned());
            }
        }
    }

    fn package(&mut self, scope: &Scope, root: &ast::SourceFile) {
        let (db, file) = (self.db, scope.anchor.file());
        let preamble = preamble(db, file);
        let Some(declaration) = root.package_decl() else {
            let first = root.child_where(SyntaxKind::is_type_decl).filter(|_| file_module(db, file).is_some());
            if let Some(class) = first.filter(|_| !preamble.is_compact) {
                self.error_at_name(scope, &class, "unnamed package is not allowed in named modules");
            }
            return;
        };
        if preamble.is_compact {
            self.error_at(scope, &declaration, "a compact source file cannot have a package declaration");
        }
        if file.path(db).file_name() == Some("package-info.java") {
            self.declaration_annotations(scope, &declaration, &["PACKAGE"]);
        } else if let Some(annotation) = annotation_nodes(&declaration).first() {
            self.error_at(scope, annotation, "package annotations should be in file package-info.java");
        }
        let own = file_module(db, file);
        let holders = class_path(db).modules_of_package(&preamble.package.replace('.', "/"));
        let is_visible = |holder: &&str| package_fault(db, file, Some(Name::from(holder)), preamble.package).is_none();
        let is_checked = crate::source_level(db) > 8 && own.is_none_or(|own| !holders.contains(&own.as_str()));
        if let Some(other) = holders.into_iter().find(|holder| is_checked && is_visible(holder)) {
            self.error_at(scope, &declaration, format!("package exists in another module: {other}"));
        }
    }

    fn imports(&mut self, scope: &Scope, root: &ast::SourceFile) {
        let (db, file) = (self.db, scope.anchor.file());
        let own = class_entries(db, file).iter().filter(|entry| entry.outer.is_none() && !file.role(db).is_sidecar());
        let mut named: FxHashMap<Name, ClassId> = own.filter_map(|it| Some((header(db, it.id)?.name, it.id))).collect();
        let imports = preamble(db, file).imports.iter().zip(import_targets(db, file));
        for ((import, target), node) in imports.zip(root.imports()) {
            // JML tools import their own model classes, and a use of one is an error of its own.
            let Some(&name) = import.path.last().filter(|_| !node.has(SyntaxKind::SpecWord)) else { continue };
            let mut fault = self.import_fault(scope, import, *target);
            if let (ImportKind::Single, Found::Class(class)) = (import.kind, *target)
                && *named.entry(name).or_insert(class) != class
            {
                fault = Some(format!("{name} is already defined in this file, or imported into it"));
            }
            if let Some(message) = fault {
                self.error_at(scope, node.path().as_deref().unwrap_or(&node), message);
            }
        }
    }

    fn import_fault(&self, scope: &Scope, import: &Import, target: Found) -> Option<String> {
        let (db, file) = (self.db, scope.anchor.file());
        let (&last, qualifier) = import.path.split_last()?;
        let class_path = if import.kind == ImportKind::StaticSingle { qualifier } else { &import.path[..] };
        let written = itertools::join(class_path, ".");
        let class = match (import.kind, target) {
            (ImportKind::Module, _) => return module_import_fault(db, file, &written),
            (ImportKind::OnDemand, Found::Nothing) => return self.package_import_fault(file, &written),
            (_, Found::Class(class)) => header(db, class)?,
            (_, Found::Unknown) => return None,
            (_, Found::Nothing) => return Some(self.missing_import(scope, class_path)),
            (_, fault) => return Some(describe_fault(db, fault, *class_path.last()?)),
        };
        if let Some(fault) = package_fault(db, file, class.module, class.package) {
            return Some(fault.to_owned());
        }
        let mut around = enclosing_headers(db, class.id).skip(1);
        if let Some(outer) = around.find(|outer| !Finder::new(db).is_accessible(scope, outer)) {
            return Some(describe_fault(db, Found::Inaccessible(outer.id), outer.name));
        }
        if qualified_name(db, class.id) != written {
            return Some(format!("import requires canonical name for {}", class.name));
        }
        let is_missing = import.kind == ImportKind::StaticSingle && !self.has_static_member(file, class.id, last);
        is_missing.then(|| format!("cannot find symbol: static {last} in {written}"))
    }

    fn missing_import(&self, scope: &Scope, path: &[Name]) -> String {
        let (name, qualifier) = path.split_last().map_or((Name::default(), path), |(name, rest)| (*name, rest));
        let place = itertools::join(qualifier, ".");
        let exists =
            package_exists(self.db, &place) || Finder::new(self.db).find_qualified(scope, qualifier).is_final();
        if exists {
            format!("cannot find symbol: class {name} in {place}")
        } else {
            format!("package {place} does not exist")
        }
    }

    fn package_import_fault(&self, file: File, package: &str) -> Option<String> {
        let db = self.db;
        if !package_exists(db, package) {
            return Some(format!("package {package} does not exist"));
        }
        let name = Name::from(package);
        let in_source = file_index(db).packages.get(&name).map(|&source| file_module(db, source));
        let compiled = class_path(db).modules_of_package(&package.replace('.', "/"));
        let holders = in_source.into_iter().chain(compiled.into_iter().map(|module| Some(Name::from(module))));
        let faults: Option<Vec<_>> = holders.map(|holder| package_fault(db, file, holder, name)).collect();
        faults?.first().map(|fault| (*fault).to_owned())
    }

    fn has_static_member(&self, file: File, class: ClassId, name: Name) -> bool {
        let package = preamble(self.db, file).package;
        let has_one = |owner: &Class| {
            let methods = owner.methods.iter().filter(|_| owner.id == class || !owner.is_interface());
            let member_class =
                owner.member_classes.iter().filter(|it| it.0 == name).map(|it| self.types.class(it.1).flags);
            let mut found = (owner.fields.iter().filter(|it| it.name == name).map(|it| it.flags))
                .chain(methods.filter(|it| it.name == name).map(|it| it.flags))
                .chain(member_class);
            found.any(|flags| {
                let is_visible = flags.intersects(Flags::PUBLIC | Flags::PROTECTED) || owner.package == package;
                flags.contains(Flags::STATIC) && !flags.contains(Flags::PRIVATE) && is_visible
            })
        };
        self.types.has_broken_ancestor(class) || self.types.ancestry(class).any(|it| has_one(self.types.class(it)))
    }
}
