//! What the classes of one top-level class share: helper classes, and the tables behind switches on enums.

use itertools::Itertools;

use super::*;

#[derive(Default)]
pub(super) struct Nest {
    /// The classes that have been lowered.
    pub plans: IndexMap<Name, ClassPlan>,
    /// Synthetic methods, each with the class that is to get it.
    pub helpers: Vec<(Name, MethodPlan)>,
    pub accessors: accessors::Accessors,
    /// Synthetic classes, which are all nested in the top-level one.
    pub helper_classes: Vec<ClassPlan>,
    /// The one among those that knows whether the assertions of interfaces are enabled.
    pub assertion_class: Option<Name>,
    switch_maps: IndexMap<ClassId, SwitchMap>,
}

/// An array from the ordinals that an enum has at run time to the numbers of cases.
struct SwitchMap {
    /// An index into [`Nest::helper_classes`].
    holder: usize,
    constants: indexmap::IndexSet<Name>,
    line: Line,
}

impl Nest {
    pub fn host_of_helper(&self, name: Name) -> Option<Name> {
        Some(self.helper_classes.iter().find(|it| it.name == name)?.enclosing?.0)
    }
}

impl Lowerer<'_> {
    pub(super) fn add_helper_class(&mut self) -> &mut ClassPlan {
        let top = self.open[0].plan.name;
        let is_free = |name: &Name| !self.unit.ids.contains_key(name) && self.nest.host_of_helper(*name).is_none();
        let name = (1..).map(|number| Name::from(&format!("{top}${number}"))).find(is_free).unwrap_or_default();
        self.nest.helper_classes.push_mut(ClassPlan {
            name,
            flags: access::SUPER | access::SYNTHETIC,
            superclass: Some(KNOWN.object.0),
            enclosing: Some((top, None)),
            ..ClassPlan::default()
        })
    }

    /// The array for an enum, and the number of each of the constants in it.
    pub(super) fn switch_map(&mut self, class: ClassId, constants: &[Name], line: Line) -> (Expr, Vec<i32>) {
        if self.nest.helper_classes.is_empty() {
            self.add_helper_class();
        }
        let holder = self.nest.helper_classes.len() - 1;
        let map = self.nest.switch_maps.entry(class).or_insert_with(|| SwitchMap {
            holder,
            constants: Default::default(),
            line,
        });
        let numbers = constants.iter().map(|it| map.constants.insert_full(*it).0 as i32 + 1).collect();
        (self.switch_map_field(class), numbers)
    }

    fn switch_map_field(&self, class: ClassId) -> Expr {
        let name = format!("$SwitchMap${}", self.name(class).replace('/', "$"));
        Expr::field(
            None,
            self.nest.helper_classes[self.nest.switch_maps[&class].holder].name,
            Name::from(&name),
            Ty::INT.array(),
        )
    }

    pub(super) fn ordinal_of(&self, constant: Expr, line: Line) -> Expr {
        let method = Member::new(&constant.ty.class_name(), "ordinal", "()I");
        constant.invoke(method, Vec::new(), Ty::INT, line)
    }

    /// A constant that the enum no longer has at run time is left out.
    fn fill_switch_map(&mut self, class: ClassId) {
        let (array, name) = (self.switch_map_field(class), self.name(class));
        let missing = Ty::named("java/lang/NoSuchFieldError");
        let error = self.add_variable("ex", missing, false);
        let SwitchMap { holder, ref constants, line } = self.nest.switch_maps[&class];
        let values = Expr::call(
            Dispatch::Static,
            enums::values_method(name, "values"),
            Vec::new(),
            Ty::class(name).array(),
            NO_LINE,
        );
        let mut statements =
            vec![array.clone().assign(Kind::NewArray(vec![values.length()]).of(array.ty)).statement(line)];
        for (constant, number) in constants.iter().zip(1..) {
            let ordinal = self.ordinal_of(Expr::field(None, name, *constant, Ty::class(name)), NO_LINE);
            let entry = array.clone().element(ordinal).assign(Expr::int(number));
            statements.push(Catch::of(missing, error, Vec::new(), line).around(entry.statement(line)));
        }
        if let Kind::Field(_, field) = array.kind {
            add_static(&mut self.nest.helper_classes[holder], field.name, array.ty, statements);
        }
    }

    /// All the classes, once the top-level one has been lowered.
    pub(super) fn finish_nest(&mut self) -> Vec<ClassPlan> {
        self.nest.switch_maps.keys().copied().collect_vec().into_iter().for_each(|class| self.fill_switch_map(class));
        if self.unit.ids.keys().any(|name| !self.nest.plans.contains_key(name)) {
            self.refuse("a class in code that constants make dead");
        }
        let mut plans = std::mem::take(&mut self.nest.plans);
        let Some((&top, host)) = plans.last_mut() else { return Vec::new() };
        host.nested.splice(..0, self.nest.helper_classes.iter().rev().map(|it| it.name));
        for helper in &mut self.nest.helper_classes {
            let rest = ClassPlan { name: helper.name, enclosing: helper.enclosing, ..ClassPlan::default() };
            plans.insert(helper.name, std::mem::replace(helper, rest));
        }
        for (class, method) in self.nest.helpers.drain(..) {
            plans[&class].methods.push(method);
        }
        self.nest.accessors.open_constructors(&mut plans);
        if self.has_nestmates() {
            let mut members = Vec::new();
            list_nested(&plans, top, &mut members);
            plans.values_mut().for_each(|it| it.nest_host = Some(top).filter(|_| it.name != top));
            plans[&top].nest_members = members;
        }
        for plan in plans.values_mut() {
            plan.methods.sort_by_key(|it| it.rank);
            if !plan.methods.iter().map(|it| (it.name, it.descriptor)).all_unique()
                || !plan.fields.iter().map(|it| it.name).all_unique()
            {
                self.error(plan.line, format!("two members of {} have the same name and erased type", plan.name));
            }
        }
        plans.into_values().collect()
    }
}

fn list_nested(plans: &IndexMap<Name, ClassPlan>, class: Name, found: &mut Vec<Name>) {
    for &nested in plans.get(&class).into_iter().flat_map(|it| &it.nested) {
        found.push(nested);
        list_nested(plans, nested, found);
    }
}

/// Gives a helper class a constant field, which these statements fill before any earlier one.
pub(super) fn add_static(helper: &mut ClassPlan, name: Name, ty: Ty, statements: Vec<Stmt>) {
    helper.fields.push(FieldPlan::new(access::STATIC | access::FINAL | access::SYNTHETIC, name, ty));
    match helper.methods.first_mut().and_then(|it| it.code.as_mut()) {
        Some(code) => drop(code.body.statements.splice(..0, statements)),
        None => helper.methods.push(classes::class_initializer(Block::of(statements), NO_LINE, 0)),
    }
}
