//! A class: its header, and its members in the order of the text.

use jvouch_semantics::Scope;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{SyntaxKind, TokenExt};

use super::unit::Item;
use super::*;

/// A class whose members are being lowered.
pub(super) struct OpenClass {
    pub id: ClassId,
    pub plan: ClassPlan,
    /// The line where its declaration starts. [`ClassPlan::line`] is that of its keyword.
    pub first_line: Line,
    /// The class of its enclosing instance, and the field for that.
    pub outer: Option<(ClassId, Name)>,
    pub reads_outer: bool,
    /// The constructors that call `super(...)`, by their index in the plan.
    pub storing_constructors: Vec<(usize, constructors::HiddenParameters)>,
    /// The line of the last field so far that code initializes.
    pub last_field_line: Line,
    /// The code of the class initializer.
    pub statics: Vec<Stmt>,
    /// What must run before that, to find out whether assertions are enabled.
    pub assertion_setup: Option<Stmt>,
    pub lambdas: closures::Lambdas,
    /// The classes that its code declares.
    pub local_classes: Vec<Name>,
}

impl<'a> Lowerer<'a> {
    /// `creation` is the `new` of an anonymous class.
    pub(super) fn class(&mut self, id: ClassId, creation: Option<&creation::Anonymous>) {
        let class = self.types.class(id);
        let Some(anchor) = class.anchor else { return };
        self.find_captures(id);
        if matches!(class.nesting, Nesting::Local | Nesting::Anonymous) {
            let name = self.name(id);
            self.here_mut().local_classes.push(name);
        }
        let enclosing = self.enclosing_method(class);
        let around = std::mem::take(&mut self.member);
        self.open_class(class, anchor);
        self.here_mut().plan.enclosing = enclosing;
        self.declared_fields(class);
        match class.kind {
            ClassKind::Enum => self.enum_members(class),
            ClassKind::Record => self.record_members(class),
            _ => creation.into_iter().for_each(|it| self.anonymous_constructor(class, it)),
        }
        for item in unit::items(self.db, id) {
            match item {
                Item::Class(member) => self.class(member, None),
                Item::Code(owner, is_static) => self.member_with_code(owner, is_static),
            }
        }
        self.methods_without_code(class);
        self.bridges(class);
        self.close_class(class);
        self.member = around;
    }

    fn enclosing_method(&self, class: &Class) -> Option<(Name, Option<(Name, Name)>)> {
        let owner = *self.unit.declarers.get(&class.id)?;
        let method = if let Owner::Method(id) = owner { Some(self.types.method(id)) } else { None };
        let descriptor = |it: &Method| match it.is_constructor() {
            true => self.constructor_of(it.id.class, self.parameter_types(it)).descriptor,
            false => self.descriptor(it),
        };
        Some((self.name(owner.class()), method.map(|it| (it.name, descriptor(it)))))
    }

    pub(super) fn keyword_line(&self, class: Anchor) -> Line {
        let keyword = ast::TypeDecl::of(&semantics::syntax(self.db, class)).and_then(|it| it.keyword_token());
        self.source.line(class, keyword.map_or(0.into(), |it| it.start()))
    }

    fn open_class(&mut self, class: &Class, anchor: Anchor) {
        let node = semantics::syntax(self.db, anchor);
        let (first_line, line) = (self.source.line(anchor, 0u32), self.keyword_line(anchor));
        self.member.line = line;
        if node.kind() == SyntaxKind::SourceFile {
            self.refuse("a compact source file");
        }
        let inner_flags = self.class_flags(class);
        let visibility = if inner_flags & (access::PUBLIC | access::PROTECTED) != 0 { access::PUBLIC } else { 0 };
        let kept = inner_flags & !(access::PRIVATE | access::PROTECTED | access::STATIC);
        let mut plan = ClassPlan {
            name: self.name(class.id),
            flags: kept | visibility | if class.is_interface() { 0 } else { access::SUPER },
            line,
            superclass: class.superclass.as_ref().map(|it| self.name(it.class)),
            interfaces: class.interfaces.iter().map(|it| self.name(it.class)).collect(),
            metadata: self.class_metadata(&Scope::in_header(class.id, anchor), &node),
            permitted: class.permitted.iter().map(|it| self.name(*it)).collect(),
            ..ClassPlan::default()
        };
        plan.metadata.signature = self.class_signature(class);
        if self.settings.debug.variables {
            plan.this_signature = self.type_signature(&Type::Class(self.types.this_type(class.id)));
        }
        self.open.push(OpenClass {
            id: class.id,
            plan,
            first_line,
            outer: self.outer_class(class.id).map(|outer| (outer, self.outer_field_name(class, outer))),
            reads_outer: false,
            storing_constructors: Vec::new(),
            last_field_line: line,
            statics: Vec::new(),
            assertion_setup: None,
            lambdas: Default::default(),
            local_classes: Vec::new(),
        });
    }

    fn outer_field_name(&self, class: &Class, outer: ClassId) -> Name {
        let depth = std::iter::successors(self.outer_class(outer), |it| self.outer_class(*it)).count();
        let mut name = format!("this${depth}");
        while class.fields.iter().any(|it| it.name == name) {
            name.push('$');
        }
        Name::from(&name)
    }

    fn close_class(&mut self, class: &Class) {
        self.store_hidden_parameters(class);
        self.deserializer();
        let strictness = self.strictness(Flags::empty());
        let Some(OpenClass { mut plan, statics, assertion_setup, local_classes, .. }) = self.open.pop() else { return };
        let statements: Vec<_> = assertion_setup.into_iter().chain(statics).collect();
        if let Some(end) = statements.last().map(Stmt::end) {
            let (line, body) = (statements[0].line, Block { statements, end, on_failed_match: None });
            plan.methods.push(class_initializer(body, line, strictness));
        }
        if class.kind == ClassKind::Enum && self.settings.target >= 17 {
            plan.permitted = local_classes
                .iter()
                .copied()
                .filter(|it| {
                    self.is_enum(self.types.class(self.id(*it))) && self.types.is_subclass(self.id(*it), class.id)
                })
                .collect();
        }
        let members = class.member_classes.iter();
        plan.nested = local_classes.into_iter().chain(members.map(|it| self.name(it.1))).rev().collect();
        self.nest.plans.insert(plan.name, plan);
    }
}

pub(super) fn class_initializer(body: Block, line: Line, flags: u16) -> MethodPlan {
    MethodPlan {
        flags: access::STATIC | flags,
        name: "<clinit>".into(),
        descriptor: "()V".into(),
        rank: Rank::ClassInitializer,
        line,
        code: Some(Code { parameters: Vec::new(), result: Ty::VOID, body }),
        ..MethodPlan::default()
    }
}

/// A method that the compiler writes, all on one line.
pub(super) fn generated_method(
    flags: u16,
    member: Member,
    parameters: Vec<Var>,
    result: Ty,
    statement: Stmt,
) -> MethodPlan {
    MethodPlan {
        flags,
        name: member.name,
        descriptor: member.descriptor,
        line: statement.line,
        code: Some(Code { parameters, result, body: Block::of(vec![statement]) }),
        ..MethodPlan::default()
    }
}
