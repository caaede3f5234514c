//! `instanceof`, the tests that patterns stand for, and where their variables are declared.

use jvouch_semantics::tree::PatternKind;

use super::*;

/// The variables of a pattern are declared before the outermost statement or operator around it, within its block.
#[derive(Default)]
pub(super) struct Bindings {
    /// Those for that statement or operator, while there is one.
    hoisted: Option<Vec<Var>>,
    /// The declarations of those that outlive the statement, and so come before it in its block.
    pub outliving: Vec<Stmt>,
    /// A record pattern has been lowered whose handler is yet to be made.
    pub calls_accessors: bool,
    /// The line of the code that was last made for a pattern. That handler gets it too.
    pub line: Line,
}

/// A test for a type, and the variable that then gets the value.
#[derive(Clone)]
pub(super) struct TypeTest {
    pub ty: Ty,
    pub variable: Option<Var>,
    pub id: Option<LocalId>,
    /// It is of a component, and passes every value of that, null included.
    pub is_total: bool,
    pub line: Line,
}

/// A test of what an accessor of `record` gives.
#[derive(Clone)]
pub(super) struct ComponentTest {
    pub record: Var,
    pub accessor: MethodId,
    pub component: Ty,
    pub test: TypeTest,
    pub line: Line,
}

pub(super) fn match_exception(message: Expr, cause: Expr) -> Expr {
    Expr::construct("java/lang/MatchException", "(Ljava/lang/String;Ljava/lang/Throwable;)V", vec![message, cause])
}

impl Lowerer<'_> {
    pub(super) fn with_own_bindings<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let around = self.member.bindings.hoisted.take();
        let result = lower(self);
        self.member.bindings.hoisted = around;
        result
    }

    /// Runs `lower`, and gives the variables that are to be declared before its result.
    pub(super) fn collecting_bindings<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Vec<Var>) {
        if self.member.bindings.hoisted.is_some() {
            return (lower(self), Vec::new());
        }
        self.member.bindings.hoisted = Some(Vec::new());
        (lower(self), self.member.bindings.hoisted.take().unwrap_or_default())
    }

    pub(super) fn hoisting(&mut self, line: Line, lower: impl FnOnce(&mut Self) -> Stmt) -> Stmt {
        let (statement, variables) = self.collecting_bindings(lower);
        if variables.is_empty() {
            return statement;
        }
        self.member.bindings.line = line;
        let outliving = self.member.spelling.iter().flat_map(|it| &it.outliving);
        let outliving: Vec<_> = outliving.filter_map(|id| Some(self.variables.declared.get(id)?.0)).collect();
        let mut statements = Vec::new();
        for variable in variables {
            // An unnamed variable takes a slot only in an expression.
            if self.local(variable).name.is_empty() {
                continue;
            }
            let list =
                if outliving.contains(&variable) { &mut self.member.bindings.outliving } else { &mut statements };
            list.push(StmtKind::Declare(variable, None).at(line));
        }
        if statements.is_empty() {
            statement
        } else {
            Stmt::group(statements.into_iter().chain([statement]).collect(), line)
        }
    }

    pub(super) fn hoisting_in_expression(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let (value, variables) = self.collecting_bindings(lower);
        if variables.is_empty() {
            return value;
        }
        let line = self.source.focus(span);
        self.member.bindings.line = line;
        value.after(variables.into_iter().rev().map(|it| StmtKind::Declare(it, None).at(line)).collect(), false)
    }

    pub(super) fn catching_failed_matches(&mut self, lower: impl FnOnce(&mut Self) -> Block) -> Block {
        let around = std::mem::take(&mut self.member.bindings.calls_accessors);
        let mut block = lower(self);
        if std::mem::replace(&mut self.member.bindings.calls_accessors, around) {
            let (thrown, line) = (self.temporary(Ty::throwable()), self.member.bindings.line);
            let describe = Member::new(&KNOWN.throwable.0, "toString", "()Ljava/lang/String;");
            let error =
                match_exception(self.read(thrown).invoke(describe, Vec::new(), Ty::string(), line), self.read(thrown));
            block.on_failed_match =
                Some(Box::new(Catch::of(Ty::throwable(), thrown, vec![StmtKind::Throw(error).at(line)], line)));
        }
        block
    }

    pub(super) fn instance_test(&mut self, operand: &typed::Expr, pattern: &typed::Pattern, span: Span) -> Expr {
        let is_type = matches!(pattern.kind, PatternKind::Type { binding: None, .. })
            && !self.source.text(pattern.span).ends_with(" _");
        if is_type {
            let value = type_annotations::annotated(self.expr(operand), self.member.annotations.take(span), true);
            return Kind::InstanceOf(Box::new(value), self.erase(&pattern.ty)).of(Ty::BOOLEAN);
        }
        self.hoisting_in_expression(span, |lowerer| {
            let mut components = Vec::new();
            let test = lowerer.flatten(pattern, &mut components);
            let (value, mut statements) = (lowerer.expr(operand), Vec::new());
            let subject = match operand.kind {
                typed::ExprKind::Local(_) => value,
                _ if components.is_empty() => lowerer.keep_subject(value, lowerer.source.focus(span), &mut statements),
                _ => lowerer.keep_subject(value, test.line, &mut statements),
            };
            let first = lowerer.type_test(subject, &TypeTest { is_total: false, ..test }).after(statements, true);
            lowerer.component_tests(first, &components)
        })
    }

    /// Gives the test of the value itself, and adds those of its components: all of one record before any nested one.
    pub(super) fn flatten(&mut self, pattern: &typed::Pattern, tests: &mut Vec<ComponentTest>) -> TypeTest {
        let (ty, line) = (self.erase(&pattern.ty), self.source.start(pattern.span));
        let components = match &pattern.kind {
            PatternKind::Type { binding, total } => {
                let (variable, id) = binding.as_ref().map(|it| (self.declare(it), it.id)).unzip();
                return TypeTest { ty, variable, id, is_total: *total, line };
            }
            PatternKind::Record(components) => components,
        };
        let name = format!("$b${}", self.member.counters.for_pattern());
        let (record, mut nested) = (self.add_variable(&name, ty, true), Vec::new());
        let site = self.types.capture(pattern.ty.clone());
        for (accessor, component) in components {
            let method = self.types.method(*accessor);
            let declared = self.types.substitute(&self.types.method_view(&site, method), &method.result);
            let test = self.flatten(component, &mut nested);
            tests.push(ComponentTest { record, accessor: *accessor, component: self.erase(&declared), test, line });
        }
        tests.append(&mut nested);
        TypeTest { ty, variable: Some(record), id: None, is_total: false, line }
    }

    pub(super) fn component_tests(&mut self, first: Expr, tests: &[ComponentTest]) -> Expr {
        tests.iter().fold(first, |earlier, it| {
            let (value, mut statements) = (self.component(it), Vec::new());
            let subject = self.keep_subject(value, it.line, &mut statements);
            earlier.and(self.type_test(subject, &it.test).after(statements, true))
        })
    }

    pub(super) fn component(&mut self, test: &ComponentTest) -> Expr {
        self.member.bindings.calls_accessors = true;
        let (record, accessor) = (self.read(test.record), self.types.method(test.accessor));
        let method = self.method_in(accessor, record.ty);
        let call =
            Call { dispatch: Dispatch::Virtual, method, arguments: vec![record], line: test.line, is_of_pattern: true };
        self.coerce(Kind::Call(Box::new(call)).of(self.erase(&accessor.result)), test.component)
    }

    fn keep_subject(&mut self, value: Expr, line: Line, statements: &mut Vec<Stmt>) -> Expr {
        let name = format!("patt{}$temp", self.member.counters.for_pattern());
        self.keep_as(&name, value, line, statements)
    }

    fn type_test(&mut self, subject: Expr, test: &TypeTest) -> Expr {
        let binding = self.bind(subject.clone(), test);
        if !test.ty.is_reference() {
            let mut statements = Vec::new();
            let name = format!("tmp{}$", self.member.counters.for_string());
            self.keep_as(&name, subject, test.line, &mut statements);
            return Expr::boolean(true).after(statements, false).and(binding);
        }
        if test.is_total { binding } else { Kind::InstanceOf(Box::new(subject), test.ty).of(Ty::BOOLEAN).and(binding) }
    }

    /// Assigns the variable of a test that has passed, and is true.
    pub(super) fn bind(&mut self, subject: Expr, test: &TypeTest) -> Expr {
        self.member.bindings.line = test.line;
        let variable = test.variable.unwrap_or_else(|| self.temporary(test.ty));
        self.member.bindings.hoisted.iter_mut().for_each(|hoisted| hoisted.push(variable));
        if test.variable.is_none() {
            return Expr::boolean(true);
        }
        let value = self.coerce(subject, test.ty);
        Expr::boolean(true).after(vec![self.read(variable).assign(value).statement(test.line)], true)
    }
}
