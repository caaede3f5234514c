//! Constructors, and the parameters that the source does not show.

use super::*;

#[derive(Clone, Default)]
pub(super) struct HiddenParameters {
    /// An enum constant's name and ordinal.
    pub constant: Vec<Var>,
    pub outer: Option<Var>,
    pub captured: Vec<Var>,
    /// The line of the constructor's opening brace.
    pub line: Line,
    pub calls_super: bool,
}

impl Lowerer<'_> {
    /// The constructor that has these parameters in the source.
    pub(super) fn constructor_of(&self, class: ClassId, written: Vec<Ty>) -> Member {
        let descriptor = method_descriptor(self.constructor_parameters(class, written), Ty::VOID);
        Member { owner: self.name(class), name: KNOWN.constructor, descriptor, is_of_interface: false }
    }

    pub(super) fn constructor_parameters(&self, class: ClassId, written: Vec<Ty>) -> Vec<Ty> {
        let constant = self.is_enum(self.types.class(class)).then(|| [Ty::string(), Ty::INT]);
        let before = constant.into_iter().flatten().chain(self.outer_class(class).map(|it| self.class_type(it)));
        before.chain(written).chain(self.captured_by(class).iter().map(|it| it.ty)).collect()
    }

    pub(super) fn declare_hidden_parameters(&mut self, class: &Class, line: Line) {
        let mut hidden = HiddenParameters { line, ..HiddenParameters::default() };
        if self.is_enum(class) {
            hidden.constant = vec![
                self.add_variable("$enum$name", Ty::string(), true),
                self.add_variable("$enum$ordinal", Ty::INT, true),
            ];
        }
        if let Some((outer, name)) = self.here().outer {
            let parameter = self.add_variable(&name, self.class_type(outer), class.flags.contains(Flags::PRIVATE));
            self.local_mut(parameter).is_final = true;
            hidden.outer = Some(parameter);
        }
        hidden.captured =
            self.captured_by(class.id).to_vec().iter().map(|it| self.add_variable(&it.name, it.ty, true)).collect();
        self.member.hidden = Some(hidden);
    }

    pub(super) fn constructor(
        &mut self,
        method: &Method,
        code: &typed::MemberCode,
        parameters: Vec<Var>,
        mut plan: MethodPlan,
    ) {
        let class = self.types.class(method.id.class);
        let node = method.anchor.and_then(|it| {
            jvouch_syntax::NodeExt::child(&semantics::syntax(self.db, it), jvouch_syntax::SyntaxKind::Block)
        });
        let line = method
            .anchor
            .zip(node)
            .map_or(plan.line, |(anchor, body)| self.source.line(anchor, body.text_range().start()));
        self.declare_hidden_parameters(class, line);
        let mut body = self.body(&code.block);
        if method.anchor.is_none() {
            body.end = NO_LINE;
        } else if class.kind == ClassKind::Record {
            plan.rank = Rank::Foremost;
        }
        if class.kind == ClassKind::Record && method.flags.intersects(Flags::IMPLICIT | Flags::COMPACT_CONSTRUCTOR) {
            body.statements.extend(self.component_assignments(class, &parameters, plan.line));
        }
        self.extract_lambdas(&mut body.statements, "new");
        if self.is_enum(class) || !self.captured_by(class.id).is_empty() {
            plan.metadata.signature = Some(self.method_signature(method));
        }
        let is_canonical = class.kind == ClassKind::Record && self.is_canonical(class, method);
        self.add_constructor(plan, parameters, body, is_canonical);
    }

    /// `plan` describes the `written` parameters.
    pub(super) fn add_constructor(&mut self, mut plan: MethodPlan, written: Vec<Var>, body: Block, needs_names: bool) {
        let hidden = self.member.hidden.take().unwrap_or_default();
        let origin = |it: &Var| if self.local(*it).is_hidden { access::SYNTHETIC } else { access::MANDATED };
        let constant = hidden.constant.iter().map(|it| (Some(self.local(*it).name), access::SYNTHETIC));
        plan.parameters
            .splice(..0, constant.chain(hidden.outer.iter().map(|it| self.described_parameter(*it, origin(it)))));
        plan.parameters.extend(hidden.captured.iter().map(|it| self.described_parameter(*it, access::SYNTHETIC)));
        let parameters: Vec<_> =
            hidden.constant.iter().chain(&hidden.outer).chain(&written).chain(&hidden.captured).copied().collect();
        if parameters.iter().map(|it| self.local(*it).ty.width()).sum::<u32>() >= 255 {
            self.error(plan.line, "too many parameters");
        }
        plan.descriptor = method_descriptor(parameters.iter().map(|it| self.local(*it).ty), Ty::VOID);
        plan.code = Some(Code { parameters, result: Ty::VOID, body });
        let class = self.here_mut();
        if hidden.calls_super {
            class.storing_constructors.push((class.plan.methods.len(), hidden));
        }
        self.add_method(plan, needs_names);
    }

    /// Adds `this(...)` or `super(...)`, and after the latter the initializers.
    pub(super) fn delegation(&mut self, call: &typed::Call, span: Span, out: &mut Vec<Stmt>) {
        let (method, here) = (self.types.method(call.method), self.here().id);
        let is_implicit = span == call.name_span;
        let lines = match &self.member.hidden {
            Some(hidden) if is_implicit => [hidden.line; 2],
            _ => [self.source.start(span), self.source.arguments(call.name_span)],
        };
        let arguments = self.arguments(method, &call.arguments, call.name_span);
        let outer = match &call.receiver {
            Some(written) if written.span != call.name_span => Some(self.written_outer(written)),
            _ if call.method.class == here => {
                self.member.hidden.as_ref().and_then(|it| it.outer).map(|it| self.read(it))
            }
            implied => self.implied_outer(call.method.class, implied.as_ref()),
        };
        let first = out.len();
        self.delegate(method, outer, arguments, lines, out);
        let annotations = self.member.annotations.take(span);
        if let StmtKind::Expr(call) = &mut out[first].kind {
            *call = type_annotations::annotated(std::mem::replace(call, Expr::null()), annotations, false);
        }
    }

    pub(super) fn delegate(
        &mut self,
        method: &Method,
        outer: Option<Expr>,
        written: Vec<Expr>,
        lines: [Line; 2],
        out: &mut Vec<Stmt>,
    ) {
        let constant = self.member.hidden.iter().flat_map(|it| &it.constant).map(|it| self.read(*it));
        let mut arguments: Vec<_> = [self.this()].into_iter().chain(constant).chain(outer).chain(written).collect();
        let constructor = match self.types.class(self.here().id).kind {
            ClassKind::Enum if method.id.class == KNOWN.object => {
                Member::new(&KNOWN.enumeration.0, "<init>", "(Ljava/lang/String;I)V")
            }
            _ => self.reach_constructor(method, &mut arguments),
        };
        out.push(Expr::call(Dispatch::Special, constructor, arguments, Ty::VOID, lines[1]).statement(lines[0]));
        if method.id.class != self.here().id {
            out.push(StmtKind::Initializers.at(NO_LINE));
            self.member.hidden.iter_mut().for_each(|it| it.calls_super = true);
        }
    }

    /// Adds the fields for what the class captures, and the code that fills them before `super(...)` can use them.
    pub(super) fn store_hidden_parameters(&mut self, class: &Class) {
        let is_kept = self.here().reads_outer
            || self.settings.target < 19
            || self.types.is_subclass(class.id, KNOWN.serializable);
        let outer = self.here().outer.filter(|_| is_kept).map(|(outer, name)| (name, self.class_type(outer)));
        let fields: Vec<_> = self.captured_by(class.id).iter().map(|it| (it.name, it.ty)).chain(outer).collect();
        for (index, hidden) in std::mem::take(&mut self.here_mut().storing_constructors) {
            let checked = |outer: Var| {
                if self.settings.target >= 25 { self.read(outer).null_checked(NO_LINE) } else { self.read(outer) }
            };
            let values = hidden.captured.iter().map(|it| self.read(*it)).chain(hidden.outer.map(checked));
            let store = |(position, value): (usize, Expr)| match fields.get(position) {
                Some(&(name, ty)) => {
                    Some(Expr::field(Some(self.this()), self.here().plan.name, name, ty).assign(value))
                }
                None => matches!(value.kind, Kind::NullChecked(..)).then_some(value),
            };
            let stores: Vec<_> = values.enumerate().filter_map(store).map(|it| it.statement(hidden.line)).collect();
            // The line on which an implicit constructor returns.
            let last = if stores.is_empty() && !self.here().plan.initializers.is_empty() {
                self.here().last_field_line
            } else {
                hidden.line
            };
            if let Some(code) = &mut self.here_mut().plan.methods[index].code {
                if code.body.end == NO_LINE {
                    code.body.end = last;
                }
                let call =
                    code.body.statements.iter().position(|it| matches!(it.kind, StmtKind::Initializers)).unwrap_or(1)
                        - 1;
                code.body.statements.splice(call..call, stores);
            }
        }
        let plans = fields.into_iter().map(|(name, ty)| FieldPlan::new(access::FINAL | access::SYNTHETIC, name, ty));
        self.here_mut().plan.fields.extend(plans);
    }
}
