//! Serializable lambdas: their stable names, and the method that makes them again from a stream.

use std::sync::Arc;

use jvouch_semantics::tree::BinaryOp;

use super::switches::Prepared;
use super::*;
use crate::jvm::{CallSite, string_hash};

const SERIALIZED: &str = "java/lang/invoke/SerializedLambda";

pub(super) struct Serializable {
    pub site: Arc<CallSite>,
    pub interface: Ty,
    pub erased: Name,
    pub dispatch: Dispatch,
    pub method: Member,
    pub captured: Vec<Ty>,
    /// Its position in the code of the class. None if it stands in code that is dropped.
    pub turn: Option<usize>,
}

impl Lowerer<'_> {
    /// Tells a lambda from the others of its member by what does not change when code is moved.
    pub(super) fn serial_hash(&self, lambda: &Lambda, captured: &[Var]) -> u32 {
        let method = match self.member.owner {
            Some(Owner::Method(id)) => Some(self.types.method(id)),
            Some(Owner::Field(id)) if !self.types.field(id).flags.contains(Flags::STATIC) => {
                self.types.constructors(id.class).last()
            }
            _ => None,
        };
        let mut text = format!("{}:", method.map_or("()V".into(), |it| self.method_signature(it).text));
        text += &format!("{} ", lambda.function.declarer.replace('/', "."));
        text.extend(lambda.assigned_to.map(|name| format!("{name}=")));
        for local in captured.iter().map(|it| self.local(*it)) {
            let signature = local.declared.as_ref().and_then(|it| self.type_signature(it));
            text += &format!("{} {},", signature.map_or_else(|| local.ty.descriptor(), |it| it.text), local.name);
        }
        string_hash(text.encode_utf16()) as u32
    }

    pub(super) fn note_if_serializable(&mut self, site: &Arc<CallSite>) {
        let all = &mut self.here_mut().lambdas.serializable;
        let turn = all.iter().filter(|it| it.turn.is_some()).count();
        all.iter_mut().filter(|it| Arc::ptr_eq(&it.site, site)).for_each(|it| it.turn = Some(turn));
    }

    pub(super) fn deserializer(&mut self) {
        let mut all = std::mem::take(&mut self.here_mut().lambdas.serializable);
        all.retain(|it| it.turn.is_some());
        all.sort_by_key(|it| it.turn);
        if all.is_empty() {
            return;
        }
        let (line, label) = (self.here().first_line, self.new_label());
        let parameter = self.add_variable("lambda", Ty::named(SERIALIZED), false);
        let mut by_name: IndexMap<Name, Vec<Stmt>> = IndexMap::new();
        all.iter()
            .for_each(|it| by_name.entry(it.method.name).or_default().push(remake(it, &self.read(parameter), line)));
        // javac takes them in the order of a `HashMap`.
        let buckets = (by_name.len() * 4).div_ceil(3).next_power_of_two().max(16) as u32;
        by_name.sort_by_cached_key(|name, _| {
            let hash = string_hash(name.encode_utf16()) as u32;
            (hash ^ hash >> 16) % buckets
        });
        let names: Vec<_> = by_name.keys().map(|it| Constant::String(it.encode_utf16().collect())).collect();
        let (name, mut before) = (property(&self.read(parameter), "getImplMethodName", Ty::string()), Vec::new());
        let (selector, keys) = self.string_keys(name, &names.iter().map(Some).collect::<Vec<_>>(), line, &mut before);
        let case = |(key, mut body): (_, Vec<Stmt>)| {
            body.push(StmtKind::Break(label).at(line));
            Case { keys: vec![key], body }
        };
        let switch =
            Switch::new(label, selector, keys.into_iter().zip(by_name.into_values()).map(case).collect(), line);
        let message = vec![Expr::string("Invalid lambda deserialization")];
        let failure =
            StmtKind::Throw(Expr::construct("java/lang/IllegalArgumentException", "(Ljava/lang/String;)V", message));
        let body = Stmt::group(vec![Prepared { before, switch }.statement(), failure.at(line)], line);
        let member = Member::new("", "$deserializeLambda$", &method_descriptor([Ty::named(SERIALIZED)], Ty::object()));
        let plan = classes::generated_method(
            access::PRIVATE | access::STATIC | access::SYNTHETIC,
            member,
            vec![parameter],
            Ty::object(),
            body,
        );
        self.here_mut().plan.methods.push(MethodPlan { rank: Rank::Deserializer, ..plan });
    }
}

fn property(serialized: &Expr, getter: &str, ty: Ty) -> Expr {
    serialized.clone().invoke(Member::new(SERIALIZED, getter, &method_descriptor([], ty)), Vec::new(), ty, NO_LINE)
}

/// Returns a new instance of the lambda, if it is the one that was serialized.
fn remake(lambda: &Serializable, serialized: &Expr, line: Line) -> Stmt {
    let expected = [
        ("getFunctionalInterfaceClass", lambda.interface.class_name()),
        ("getFunctionalInterfaceMethodName", lambda.site.name),
        ("getFunctionalInterfaceMethodSignature", lambda.erased),
        ("getImplClass", lambda.method.owner),
        ("getImplMethodSignature", lambda.method.descriptor),
    ];
    let has_kind =
        property(serialized, "getImplMethodKind", Ty::INT).test(BinaryOp::Equal, Expr::int(lambda.dispatch as i32));
    let matches = expected.into_iter().fold(has_kind, |earlier, (getter, text)| {
        let equals = Member::new(&KNOWN.object.0, "equals", "(Ljava/lang/Object;)Z");
        earlier.and(property(serialized, getter, Ty::string()).invoke(
            equals,
            vec![Expr::string(&text)],
            Ty::BOOLEAN,
            NO_LINE,
        ))
    });
    let argument = |(ty, index): (&Ty, i32)| {
        let getter = Member::new(SERIALIZED, "getCapturedArg", "(I)Ljava/lang/Object;");
        let value = serialized.clone().invoke(getter, vec![Expr::int(index)], Ty::object(), NO_LINE);
        match ty.primitive() {
            Some(primitive) => erasure::unboxed(value.cast(erasure::box_type(primitive)), primitive, NO_LINE),
            None if *ty == Ty::object() => value,
            None => value.cast(*ty),
        }
    };
    let made = Kind::Dynamic(lambda.site.clone(), lambda.captured.iter().zip(0..).map(argument).collect())
        .of(lambda.interface);
    Stmt::when(matches, made.returned(line), line)
}
