//! What is observed in a source, and where. This depends on no spec, so a record stays valid after inferred clauses are
//! added.

use itertools::Itertools;
use jvouch_contracts::{class_of, enum_constants, extends, is_enum, nullary_method};
use jvouch_semantics::model::{Class, ClassId, ClassKind, FieldId, Flags, Method, MethodId, Primitive, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Db, File};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind::*, SyntaxNode};

use super::record::RESIDUES;

const SIZES: &str = include_str!("../../../../stdlib-specs/sizes.txt");
/// These bound the work of one observation.
const MOST_QUANTITIES: usize = 24;
const MOST_PAIRED: usize = 6;
/// In bytes of source. Probes might push a longer method past the JVM's limit.
const LONGEST_BODY: usize = 20_000;
const MOST_RETURNS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    Entry(MethodId),
    Return(MethodId),
    /// Wherever the invariants of the class would have to hold.
    Object(ClassId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Parameter(u32),
    /// A field of `this`.
    Field(FieldId),
    Result,
}

/// How a value is turned into a number. Characters are never recorded, so a record holds no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Integer,
    /// The size by this method, or an array's length if there is no method. It is negative if unknown.
    Size(Option<MethodId>),
    Truth,
    NonNull,
    /// The ordinal of an enum constant. The last residue stands for null.
    Ordinal,
    /// See [`super::Interval::reals`].
    Real,
}

#[derive(Clone, Debug)]
pub struct Quantity {
    pub subject: Subject,
    pub aspect: Aspect,
    pub ty: Type,
    /// The Java expression for the subject.
    pub(super) java: String,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub site: Site,
    /// The quantities. The numbers that are compared in pairs come first, followed by the flags that are.
    pub quantities: Vec<Quantity>,
    pub(super) numbers: usize,
    pub(super) flags: usize,
}

pub struct Layout {
    /// The name of the record's file.
    pub file_name: String,
    pub points: Vec<Point>,
    /// A digest of the Java tokens and the points.
    pub(super) digest: String,
}

impl Aspect {
    pub fn is_number(self) -> bool {
        matches!(self, Aspect::Integer | Aspect::Size(_))
    }

    pub fn is_flag(self) -> bool {
        matches!(self, Aspect::Truth | Aspect::NonNull)
    }

    fn all_of(db: &dyn Db, ty: &Type) -> Vec<Aspect> {
        let size = |line: &str| {
            let (owner, (sized, name)) = (class_of(db, ty)?, line.split_once(' ')?);
            extends(db, owner, ClassId::named(sized)).then(|| Aspect::Size(nullary_method(db, owner, name)))
        };
        let is_small_enum =
            || is_enum(db, ty) && ty.class_id().is_some_and(|it| enum_constants(db, it).len() < RESIDUES as usize);
        match ty {
            Type::Void | Type::Spec(_) | Type::Primitive(Primitive::Char) => Vec::new(),
            Type::Primitive(Primitive::Boolean) => vec![Aspect::Truth],
            Type::Primitive(Primitive::Float | Primitive::Double) => vec![Aspect::Real],
            Type::Primitive(_) => vec![Aspect::Integer],
            Type::Array(_) => vec![Aspect::NonNull, Aspect::Size(None)],
            _ if is_small_enum() => vec![Aspect::NonNull, Aspect::Ordinal],
            _ => {
                let mut sized = SIZES.lines().filter(|line| !line.starts_with('#')).filter_map(size);
                [Aspect::NonNull].into_iter().chain(sized.find(|it| *it != Aspect::Size(None))).collect()
            }
        }
    }
}

impl Point {
    fn new(site: Site, mut quantities: Vec<Quantity>) -> Option<Point> {
        quantities.truncate(MOST_QUANTITIES);
        let mut leading =
            |test: fn(Aspect) -> bool, most| quantities.extract_if(.., |it| test(it.aspect)).take(most).collect_vec();
        let numbers = leading(Aspect::is_number, MOST_PAIRED);
        let flags = leading(Aspect::is_flag, if matches!(site, Site::Object(_)) { MOST_PAIRED } else { 0 });
        let point = Point {
            site,
            numbers: numbers.len(),
            flags: flags.len(),
            quantities: [numbers, flags, quantities].concat(),
        };
        (!point.quantities.is_empty()).then_some(point)
    }

    /// The indices of the quantities whose differences are kept, in the order of the record.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let flags = self.numbers..self.numbers + self.flags;
        (0..self.numbers).tuple_combinations().chain(flags.tuple_combinations())
    }
}

fn quantities(db: &dyn Db, subject: Subject, java: String, ty: &Type) -> Vec<Quantity> {
    let quantity = |aspect| Quantity { subject, aspect, ty: ty.clone(), java: java.clone() };
    Aspect::all_of(db, ty).into_iter().map(quantity).collect()
}

/// The body of a method of the Java program, if the user wrote it and it has room for probes.
pub(super) fn body_of(db: &dyn Db, declared: &Method) -> Option<SyntaxNode> {
    let is_written = !declared.flags.intersects(Flags::IMPLICIT | Flags::MODEL);
    let name = semantics::name_span(db, Owner::Method(declared.id));
    let (file, range) = semantics::locate(db, name.filter(|it| is_written && !semantics::is_generated(db, *it))?);
    let mut around = semantics::parse(db, file).root().covering_element(range).ancestors();
    let node = around.find(|it| matches!(it.kind(), MethodDecl | ConstructorDecl))?;
    let is_fit = |body: &SyntaxNode| {
        !node.ancestors().any(|it| it.has_spec_modifier("model"))
            && java_words(body).map(|it| it.len()).sum::<usize>() <= LONGEST_BODY
            && body.descendants().filter(|it| it.kind() == ReturnStmt).count() <= MOST_RETURNS
    };
    node.child(Block).filter(is_fit)
}

/// The nodes of the code, outside its specs.
fn java_nodes(body: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    let (mut pending, is_java) = (vec![body.clone()], |it: &SyntaxNode| !matches!(it.kind(), LoopSpec | SpecStmt));
    std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children().filter(is_java))))
}

fn java_words(body: &SyntaxNode) -> impl Iterator<Item = String> + use<> {
    let tokens = java_nodes(body).flat_map(|it| it.tokens().collect_vec());
    tokens.filter(|it| !it.kind().is_trivia()).map(|it| it.text().to_owned())
}

fn is_assignment(node: &SyntaxNode) -> bool {
    let steps = || node.tokens().any(|it| matches!(it.text(), "++" | "--"));
    node.kind() == AssignExpr || matches!(node.kind(), PrefixExpr | PostfixExpr) && steps()
}

pub(super) fn may_write(body: &SyntaxNode) -> bool {
    java_nodes(body).any(|it| it.kind() == CallExpr || is_assignment(&it))
}

fn points_of_method(db: &dyn Db, declared: &Method, fields: &[Quantity]) -> Vec<Option<Point>> {
    let Some(body) = body_of(db, declared) else { return Vec::new() };
    let parameters = (0..).zip(&declared.parameters);
    let parameters =
        parameters.flat_map(|(index, it)| quantities(db, Subject::Parameter(index), it.name.to_string(), &it.ty));
    let (parameters, words, writes) = (parameters.collect_vec(), java_words(&body).collect_vec(), may_write(&body));
    let matters = |field: &&Quantity| {
        let is_state = matches!(field.aspect, Aspect::Truth | Aspect::Ordinal);
        is_state && writes || words.iter().any(|it| field.java.strip_prefix("this.") == Some(it))
    };
    let has_object = !declared.is_static() && !declared.is_constructor();
    let at_entry = parameters.iter().chain(fields.iter().filter(|it| has_object && matters(it)));
    let entry = Point::new(Site::Entry(declared.id), at_entry.cloned().collect());

    // Only results of methods with loops are recorded, since callers know the result of other code exactly.
    let has_loop = java_nodes(&body).any(|it| matches!(it.kind(), ForStmt | ForEachStmt | WhileStmt | DoStmt));
    let result = quantities(db, Subject::Result, "$result".into(), &declared.result);
    let assigned = java_nodes(&body).filter(is_assignment).filter_map(|it| it.expr());
    let assigned = assigned.map(|target| java_words(&target).join("")).collect_vec();
    let steady = parameters.into_iter().filter(|it| it.aspect.is_number() && !assigned.contains(&it.java));
    let at_return = (has_loop && !result.is_empty()).then(|| result.into_iter().chain(steady).collect());
    vec![entry, at_return.and_then(|it| Point::new(Site::Return(declared.id), it))]
}

fn points_of_class(db: &dyn Db, declared: &Class) -> Vec<Point> {
    let is_generated = |anchor| semantics::is_generated(db, semantics::declaration_span(db, anchor));
    let fields = (0..).zip(&declared.fields).filter(|(_, it)| {
        !it.flags.intersects(Flags::STATIC | Flags::GHOST | Flags::MODEL) && !it.anchor.is_some_and(is_generated)
    });
    let fields = fields.flat_map(|(index, it)| {
        quantities(db, Subject::Field(FieldId { class: declared.id, index }), format!("this.{}", it.name), &it.ty)
    });
    let fields = fields.collect_vec();
    // The fields of a record are set only after its constructor's code.
    let object = Point::new(Site::Object(declared.id), fields.clone()).filter(|_| declared.kind != ClassKind::Record);
    declared.methods.iter().flat_map(|it| points_of_method(db, it, &fields)).chain([object]).flatten().collect()
}

impl Layout {
    /// None if the source has nothing to observe.
    pub fn of(db: &dyn Db, file: File) -> Option<Layout> {
        let (parse, classes) = (semantics::parse(db, file), semantics::named_classes_in(db, file));
        let declared = classes.iter().filter(|_| parse.errors.is_empty()).filter_map(|it| semantics::class(db, *it));
        let points = declared.flat_map(|it| points_of_class(db, it)).collect_vec();
        let first = jvouch_contracts::outermost(db, *classes.first().filter(|_| !points.is_empty())?);

        let plain = jvouch_syntax::parse(&super::probes::erased(db, file), ParseOptions { spec_comments: false });
        let tokens = plain.root().descendants_with_tokens().filter_map(|it| it.into_token());
        let code = tokens.filter(|it| !it.kind().is_trivia()).join("\0");
        let shape = |it: &Quantity| format!("{} {:?}", it.java, std::mem::discriminant(&it.aspect));
        let shapes = points.iter().map(|point| point.quantities.iter().map(shape).join(",")).join(";");
        let digest = blake3::hash(format!("{shapes}\0{code}").as_bytes()).to_hex().to_string();
        Some(Layout { file_name: format!("{}.runs", first.0.replace('/', ".")), points, digest })
    }
}
