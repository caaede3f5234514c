//! The fields and methods that `equals`, `hashCode` and `toString` read.

use jvouch_syntax::TextSize;

use super::accessors::{is_lazy, request};
use crate::Expander;
use crate::annotations::Annotation;
use crate::class::Class;
use crate::variable::{TypeText, Variable};

pub(crate) struct Selected {
    pub name: String,
    /// What follows `this.`: a field or a call.
    pub access: String,
    /// The type of `access`.
    pub ty: TypeText,
    /// The type that it is declared with, which a written getter need not have.
    pub declared: TypeText,
    pub include: Option<Annotation>,
    pub position: TextSize,
}

pub(super) struct Selection<'a> {
    /// `ToString` or `EqualsAndHashCode`.
    pub path: &'a str,
    /// The argument of `Include` that names the field which a method takes the place of.
    pub replaces: &'a str,
    pub only_included: bool,
    pub with_transient: bool,
    pub uses_getters: bool,
}

impl Expander<'_> {
    /// The fields in order, then the methods.
    pub(super) fn select(&self, class: &Class, selection: &Selection) -> Vec<Selected> {
        let [include, exclude] = ["Include", "Exclude"].map(|it| format!("{}.{it}", selection.path));
        let listed = |name| class.annotations.get(selection.path)?.texts(name);
        let (only, left_out) = (listed("of"), listed("exclude").unwrap_or_default());
        let methods = class.methods.iter().filter(|it| it.arity == 0).filter_map(|method| {
            let (include, ty) = (method.annotations.get(&include)?.clone(), method.result.clone()?);
            let (name, access, position) = (method.name.clone(), format!("{}()", method.name), include.range().start());
            Some(Selected { name, access, declared: ty.clone(), ty, include: Some(include), position })
        });
        let methods: Vec<_> = methods.collect();
        let is_replaced = |field: &Variable| {
            let replaced = |it: &Selected| it.include.as_ref().and_then(|it| it.name(selection.replaces));
            methods.iter().any(|it| replaced(it).as_ref().unwrap_or(&it.name) == &field.name)
        };
        let is_selected = |field: &&Variable| match &only {
            _ if field.annotations.has(&exclude) => false,
            _ if field.annotations.has(&include) => true,
            _ if selection.only_included => false,
            Some(only) => only.contains(&field.name),
            None if left_out.contains(&field.name) || is_replaced(field) => false,
            None => field.is_state() && (selection.with_transient || !field.is_transient),
        };
        let fields = class.fields.iter().filter(is_selected).map(|field| {
            let getter = self.getter_of(class, field).filter(|_| selection.uses_getters || is_lazy(field));
            let (access, ty) = getter.unwrap_or_else(|| (field.name.clone(), field.ty.clone()));
            let (include, position) = (field.annotations.get(&include).cloned(), field.range.start());
            Selected { name: field.name.clone(), access, ty, declared: field.ty.clone(), include, position }
        });
        let fields: Vec<_> = fields.collect();
        fields.into_iter().chain(methods).collect()
    }

    /// The call of a field's getter, written or generated, with its type.
    fn getter_of(&self, class: &Class, field: &Variable) -> Option<(String, TypeText)> {
        let names = self.accessor_names(class, field, "get");
        let named = |name: &String| {
            let mut getters = class.methods.iter().filter(|it| it.arity == 0 && !it.is_static);
            getters
                .find(|it| it.name.to_lowercase() == name.to_lowercase())
                .and_then(|it| Some((&it.name, it.result.clone()?)))
        };
        let is_asked = request(class, field, "Getter", &["Data"]).is_some_and(|it| it.access("value", "").is_some());
        let (name, ty) =
            names.iter().find_map(named).or(names.first().filter(|_| is_asked).map(|it| (it, field.ty.clone())))?;
        Some((format!("{name}()"), ty))
    }
}
