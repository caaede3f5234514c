//! Local variables, and how code reaches those of the methods and the instances of the classes around its own.

use super::*;

/// The numbers in the names of a method's temporaries.
#[derive(Default)]
pub(super) struct Counters {
    patterns: u32,
    strings: u32,
}

impl Counters {
    pub fn for_pattern(&mut self) -> u32 {
        self.patterns += 1;
        self.patterns - 1
    }

    pub fn for_string(&mut self) -> u32 {
        self.strings += 1;
        self.strings - 1
    }
}

#[derive(Default)]
pub(super) struct Variables {
    pub all: Vec<Local>,
    /// Those of the current body so far, each with how many classes stand around its declaration.
    pub declared: FxHashMap<LocalId, (Var, usize)>,
    pub captured: FxHashMap<ClassId, Vec<captures::Captured>>,
}

impl Lowerer<'_> {
    pub(super) fn add_variable(&mut self, name: &str, ty: Ty, is_hidden: bool) -> Var {
        let local = Local {
            name: name.into(),
            ty,
            is_hidden,
            is_final: is_hidden,
            declared: None,
            signature: None,
            annotations: Vec::new(),
        };
        self.variables.all.push(local);
        Var(self.variables.all.len() as u32 - 1)
    }

    pub(super) fn temporary(&mut self, ty: Ty) -> Var {
        self.add_variable("", ty, true)
    }

    /// Adds the declaration of a temporary with this value, and gives a use of it.
    pub(super) fn keep(&mut self, value: Expr, line: Line, statements: &mut Vec<Stmt>) -> Expr {
        self.keep_as("", value, line, statements)
    }

    /// Like [`Lowerer::keep`], with the name that a debugger shows if the variable is in a lambda.
    pub(super) fn keep_as(&mut self, name: &str, value: Expr, line: Line, statements: &mut Vec<Stmt>) -> Expr {
        let variable = self.add_variable(name, value.ty, true);
        statements.push(Stmt::declare(variable, value, line));
        self.read(variable)
    }

    pub(super) fn declare(&mut self, variable: &typed::Variable) -> Var {
        let local = Local {
            name: if variable.name == "_" { Name::default() } else { variable.name },
            ty: self.erase(&variable.ty),
            is_hidden: false,
            is_final: variable.flags.contains(Flags::FINAL),
            declared: Some(variable.ty.clone()),
            signature: self.settings.debug.variables.then(|| self.variable_signature(&variable.ty)).flatten(),
            annotations: self.member.annotations.take(variable.span),
        };
        let declared = Var(self.variables.all.len() as u32);
        self.variables.all.push(local);
        self.variables.declared.insert(variable.id, (declared, self.open.len()));
        declared
    }

    pub(super) fn local(&self, variable: Var) -> &Local {
        &self.variables.all[variable.0 as usize]
    }

    pub(super) fn local_mut(&mut self, variable: Var) -> &mut Local {
        &mut self.variables.all[variable.0 as usize]
    }

    pub(super) fn read(&self, variable: Var) -> Expr {
        Kind::Local(variable).of(self.local(variable).ty)
    }

    /// A variable of the source, or the current class's copy of it.
    pub(super) fn variable(&mut self, id: LocalId) -> Expr {
        if let Some(&(variable, depth)) = self.variables.declared.get(&id)
            && depth == self.open.len()
        {
            return self.read(variable);
        }
        let captured = self.captured_by(self.here().id);
        match (captured.iter().position(|it| it.id == id), &self.member.hidden) {
            (Some(index), Some(hidden)) => self.read(hidden.captured[index]),
            (Some(index), None) => self.copy_of(captured[index]),
            (None, _) => {
                let copy = |class: ClassId| Some((class, *self.captured_by(class).iter().find(|it| it.id == id)?));
                match self.open.iter().rev().find_map(|it| copy(it.id)) {
                    Some((class, copy)) => {
                        Expr::field(Some(self.instance(class)), self.name(class), copy.name, copy.ty)
                    }
                    None => self.refuse("local classes that capture variables through each other"),
                }
            }
        }
    }

    fn copy_of(&mut self, captured: captures::Captured) -> Expr {
        let field = Expr::field(Some(self.this()), self.here().plan.name, captured.name, captured.ty);
        if !self.member.is_in_lambda {
            return field;
        }
        let known = self.member.copies.iter().find(|it| it.0 == captured.id).map(|it| it.1);
        let copy = known.unwrap_or_else(|| {
            let original = self.local(self.variables.declared[&captured.id].0).clone();
            self.variables.all.push(Local { annotations: Vec::new(), ..original });
            Var(self.variables.all.len() as u32 - 1)
        });
        self.member.copies.extend(known.is_none().then_some((captured.id, copy, field)));
        self.read(copy)
    }

    pub(super) fn this(&self) -> Expr {
        Kind::This.of(Ty::class(self.here().plan.name))
    }

    /// The class of the enclosing instance that a constructor takes. A class that is declared before a constructor's
    /// `super(...)` cannot have that constructor's object, and takes the next one out.
    pub(super) fn outer_class(&self, id: ClassId) -> Option<ClassId> {
        let class = self.types.class(id);
        match self.unit.declarers.get(&id) {
            _ if class.has_outer_instance => class.outer,
            Some(Owner::Method(method))
                if self.types.method(*method).is_constructor() && !class.flags.contains(Flags::STATIC) =>
            {
                self.outer_class(method.class)
            }
            _ => None,
        }
    }

    /// The instance of a class around this point.
    pub(super) fn instance(&mut self, class: ClassId) -> Expr {
        let (mut instance, mut holder) = (self.this(), self.here().id);
        while holder != class {
            let open = self.open.iter().position(|it| it.id == holder);
            let Some((depth, (outer, field))) = open.and_then(|depth| Some((depth, self.open[depth].outer?))) else {
                return self.refuse("code that uses an enclosing instance which its class does not hold");
            };
            instance = match self.member.hidden.as_ref().and_then(|it| it.outer) {
                Some(parameter) if depth + 1 == self.open.len() => self.read(parameter),
                _ => {
                    self.open[depth].reads_outer = true;
                    Expr::field(Some(instance), self.name(holder), field, self.class_type(outer))
                }
            };
            holder = outer;
        }
        instance
    }
}
