//! The members that `stdlib-specs/` lists, and what their specs say that a run can check without the prover.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use camino::Utf8PathBuf;
use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::model::{Class, ClassId, Flags, Method, Type};
use jvouch_semantics::tree::{
    ClassClauseKind, ClauseKind, Expr, ExprKind, Location, LocationKind, Part, SpecModifiers, SpecSource,
};
use jvouch_semantics::*;

/// The checkout's sidecars, read against one JDK and some jars.
pub struct Specs {
    pub db: Database,
    pub files: Vec<File>,
}

impl Specs {
    pub fn read(jdk: &Jdk, jars: &[Utf8PathBuf]) -> Result<Specs> {
        let root = crate::root().join("stdlib-specs");
        let sidecar = |path: Utf8PathBuf| {
            let name = path.strip_prefix(&root)?.with_extension("").as_str().replace('\\', "/");
            let role = FileRole::BuiltInSidecar(ClassId::named(&name));
            Ok(NewFile { role, path: name.into(), text: crate::read(&path)?.into() })
        };
        let sidecars: Vec<_> = crate::files_below(&root, "jml").into_iter().map(sidecar).collect::<Result<_>>()?;
        let class_path =
            ClassPath::open(ClassPathOptions { class_path: jars.to_vec(), ..ClassPathOptions::new(jdk.clone()) })?;
        let mut db = Database::new(Arc::new(class_path), Options::default());
        let files = db.set_files(sidecars);
        Ok(Specs { db, files })
    }

    /// Those that the JDK and the jars have.
    pub fn classes(&self) -> impl Iterator<Item = &Class> {
        self.files.iter().flat_map(|file| named_classes_in(&self.db, *file)).filter_map(|id| class(&self.db, *id))
    }

    /// The errors in the specs, and the clauses that are not understood, as a `callable` with an unknown name.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for class in self.classes() {
            let own = class_specs(&self.db, class.id);
            let of_methods = || class.methods.iter().map(|method| method_specs(&self.db, method.id));
            let errors = of_methods().flat_map(|it| &it.diagnostics).chain(&own.diagnostics);
            faults.extend(errors.map(|it| format!("{}: {}", class.name, it.message)));
            let mut clauses = of_methods().flat_map(|it| &it.cases).flat_map(|case| &case.clauses);
            if clauses.any(|it| matches!(it.kind, ClauseKind::Unsupported(_)))
                || own.clauses.iter().any(|it| matches!(it.kind, ClassClauseKind::Unsupported(_)))
            {
                faults.push(format!("{}: a clause is not understood", class.name));
            }
        }
        for &file in &self.files {
            faults.extend(
                parse(&self.db, file).errors.iter().map(|it| format!("{}: {}", file.path(&self.db), it.message)),
            );
        }
        faults
    }

    /// A row for each listed method, constructor and constant: its class, signature, traits and named exceptions.
    pub fn rows(&self) -> Vec<String> {
        let is_listed = |declarations: &[Declaration]| declarations.iter().any(|it| it.source == SpecSource::BuiltIn);
        let is_real = |flags: Flags| !flags.intersects(Flags::MODEL | Flags::GHOST);
        let mut rows = Vec::new();
        for class in self.classes() {
            let owner = binary_name(class.id);
            for method in &class.methods {
                if is_real(method.flags) && is_listed(&method_declarations(&self.db, method.id)) {
                    rows.push(format!("{owner}\t{}", self.columns(method)));
                }
            }
            for (field, index) in class.fields.iter().zip(0..) {
                let declarations = field_declarations(&self.db, model::FieldId { class: class.id, index });
                if is_real(field.flags) && is_listed(&declarations) {
                    rows.push(format!("{owner}\t{}\tconditioned\t", field.name));
                }
            }
        }
        rows
    }

    fn columns(&self, method: &Method) -> String {
        let specs = method_specs(&self.db, method.id);
        let (mut traits, mut thrown) = (super::callables::traits(&self.db, method), BTreeSet::new());
        let mut add = |word: &str| _ = traits.insert(word.to_owned());
        for (modifier, words) in [
            (SpecModifiers::PURE, "pure framed"),
            (SpecModifiers::NO_STATE, "stateless"),
            (SpecModifiers::NULLABLE, "nullable-result"),
        ] {
            if specs.modifiers.contains(modifier) {
                add(words);
            }
        }
        for (index, modifiers) in specs.parameter_modifiers.iter().enumerate() {
            if modifiers.contains(SpecModifiers::NULLABLE) {
                add(&format!("nullable-a{index}"));
            }
        }
        for clause in specs.cases.iter().flat_map(|case| &case.clauses) {
            match &clause.kind {
                ClauseKind::Requires(_) | ClauseKind::Ensures(_) => add("conditioned"),
                ClauseKind::Signals { exception, .. } => {
                    add("conditioned");
                    thrown.extend(exception.class_id().map(binary_name));
                }
                ClauseKind::SignalsOnly(types) => {
                    thrown.extend(types.iter().filter_map(Type::class_id).map(binary_name))
                }
                ClauseKind::Assignable(locations) => {
                    add("framed");
                    locations.iter().for_each(|it| add(&format!("writes-{}", written_operand(it))));
                }
                ClauseKind::Accessible(locations) if locations.is_empty() => add("stateless"),
                _ => {}
            }
        }
        let name = if method.is_constructor() { "new" } else { &method.name };
        let types: Vec<_> = method.parameters.iter().map(|it| self.raw_name(&it.ty)).collect();
        let [traits, thrown] = [traits, thrown].map(|words| Vec::from_iter(words).join(" "));
        format!("{name}({})\t{traits}\t{thrown}", types.join(","))
    }

    /// The erased type, as Java source names it.
    pub fn raw_name(&self, ty: &Type) -> String {
        match erasure(&self.db, ty) {
            Type::Class(it) => qualified_name(&self.db, it.class).to_string(),
            Type::Array(element) => self.raw_name(&element) + "[]",
            primitive => display(&self.db, &primitive).to_string(),
        }
    }
}

pub(super) fn binary_name(id: ClassId) -> String {
    id.0.replace('/', ".")
}

/// The operand that holds the location: `self`, or `a0` for the first argument.
fn written_operand(location: &Location) -> String {
    let holder: Option<&Expr> = match &location.kind {
        LocationKind::Field { receiver, .. } => receiver.as_ref(),
        LocationKind::Elements { array: holder, .. } | LocationKind::AllFields(holder) => Some(holder),
        _ => None,
    };
    let mut operand = "self".to_owned();
    if let Some(holder) = holder {
        Part::Expr(holder).has_expr(&mut |it| {
            let ExprKind::Local(parameter) = it.kind else { return false };
            operand = format!("a{}", parameter.0);
            true
        });
    }
    operand
}
