//! The calls of the recorder, which go on the lines that the source has already.

use itertools::Itertools;
use jvouch_semantics::model::{Class, Flags, Method};
use jvouch_semantics::{self as semantics, Db, File};
use jvouch_syntax::{NodeExt, SyntaxKind::*, SyntaxNode, TextSize};

use super::layout::{Aspect, Layout, Quantity, Site, body_of, may_write};
use crate::Instrumented;
use crate::edits::Edits;
use crate::java::{Viewpoint, string_literal};

const RECORDER: &str = include_str!("../../java/Recorder.java");
const BRACE: TextSize = TextSize::new(1);

struct Probes<'a> {
    db: &'a dyn Db,
    layout: &'a Layout,
    /// The name of this source's copy of the recorder.
    recorder: String,
    edits: Edits,
}

/// The source without its inline specs.
pub(super) fn erased(db: &dyn Db, file: File) -> String {
    let fields = semantics::define_fields(db, file);
    let is_field = |node: &SyntaxNode| fields.iter().any(|it| node.text_range().contains((*it).into()));
    jvouch_syntax::erase(&semantics::parse(db, file).root(), is_field)
}

/// The source with probes that record into a folder, whose path is absolute.
pub fn instrument(db: &dyn Db, file: File, folder: &str) -> Instrumented {
    let (parse, erased) = (semantics::parse(db, file), erased(db, file));
    let Some(layout) = Layout::of(db, file) else {
        return Instrumented { text: parse.has_inline_specs.then_some(erased), ..Instrumented::default() };
    };
    let owner = layout.file_name.rsplit('.').nth(1).unwrap_or_default();
    let edits = Edits::without_specs(parse, file.text(db), &erased);
    let mut probes = Probes { db, layout: &layout, recorder: format!("{owner}$$Runs"), edits };
    let classes = semantics::named_classes_in(db, file).iter().filter_map(|it| semantics::class(db, *it));
    classes.for_each(|it| probes.class(it));
    let recorder = probes.recorder_class(folder);
    probes.edits.insert(file.text(db).len(), format!("\n{recorder}"));
    Instrumented { text: Some(probes.edits.finish()), ..Instrumented::default() }
}

/// The `return` statements of the method itself.
fn returns(body: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    let is_own = move |node: &SyntaxNode| {
        !node.ancestors().take_while(|it| it != body).any(|it| matches!(it.kind(), LambdaExpr | ClassBody))
    };
    body.descendants().filter(move |it| it.kind() == ReturnStmt && is_own(it))
}

impl Probes<'_> {
    fn recorder_class(&self, folder: &str) -> String {
        let counts = self.layout.points.iter().flat_map(|it| [it.quantities.len(), it.numbers, it.flags]);
        let shapes: String = counts.map(|count| char::from(b'0' + count as u8)).collect();
        let (header, name) = (self.layout.header(), self.layout.file_name.as_str());
        let settings = [("SHAPES", &*shapes), ("HEADER", &header), ("FILE", name), ("FOLDER", folder)];
        let set = |text: String, (key, value)| text.replace(&format!("\"@{key}@\""), &string_literal(value));
        settings.into_iter().fold(RECORDER.replace("Recorder", &self.recorder), set)
    }

    /// The statement that observes a point, if there is one at the site.
    fn probe(&self, site: Site) -> Option<String> {
        let (index, point) = self.layout.points.iter().find_position(|it| it.site == site)?;
        let recorder = &self.recorder;
        let number = |Quantity { java, aspect, .. }: &Quantity| match aspect {
            Aspect::Integer => java.clone(),
            Aspect::Size(None) => format!("{java} == null ? -1 : {java}.length"),
            Aspect::Size(Some(_)) => format!("{recorder}.size({java})"),
            Aspect::Truth => format!("{java} ? 1 : 0"),
            Aspect::NonNull => format!("{java} == null ? 0 : 1"),
            Aspect::Ordinal => format!("{recorder}.ordinal({java})"),
            Aspect::Real => format!("{recorder}.real({java})"),
        };
        Some(format!(" {recorder}.observe({index}, {}); ", point.quantities.iter().map(number).join(", ")))
    }

    fn class(&mut self, declared: &Class) {
        let object = self.probe(Site::Object(declared.id));
        let is_open = |flags: Flags| !flags.intersects(Flags::PRIVATE | Flags::FINAL | Flags::STATIC);
        let is_unprobed = |it: &Method| !it.flags.intersects(Flags::IMPLICIT) && body_of(self.db, it).is_none();
        // A write with no probe after it is observed at the start of the next method instead.
        let has_other_writers =
            declared.fields.iter().any(|it| is_open(it.flags)) || declared.methods.iter().any(is_unprobed);
        declared.methods.iter().for_each(|it| self.method(it, object.as_deref(), has_other_writers));

        let has_default_constructor =
            declared.methods.iter().any(|it| it.is_constructor() && it.flags.contains(Flags::IMPLICIT));
        let body = semantics::class_name_span(self.db, declared.id).and_then(|name| {
            let (file, range) = semantics::locate(self.db, name);
            let mut around = semantics::parse(self.db, file).root().covering_element(range).ancestors();
            around.find(|it| it.kind().is_type_decl()).filter(|_| !semantics::is_generated(self.db, name))
        });
        let body = body.and_then(|it| it.child(ClassBody)).filter(|_| has_default_constructor);
        if let Some((probe, body)) = object.zip(body) {
            // An enum's constants need a semicolon after them.
            self.edits.insert(body.text_range().end() - BRACE, format!("; {{{probe}}} "));
        }
    }

    fn method(&mut self, declared: &Method, object: Option<&str>, has_other_writers: bool) {
        let Some(body) = body_of(self.db, declared) else { return };
        let delegation = body.stmts().find(|it| it.has(ConstructorCall));
        let start = delegation.map_or(body.text_range().start() + BRACE, |it| it.text_range().end());
        let end = body.text_range().end() - BRACE;
        self.edits.insert(start, self.probe(Site::Entry(declared.id)).unwrap_or_default());

        if declared.is_constructor() {
            let Some(probe) = object else { return };
            // The condition keeps the probe reachable after code that always throws.
            self.edits.insert(start, " if (true) { ");
            for statement in returns(&body) {
                self.edits.insert(statement.text_range().start(), format!("{{{probe}"));
                self.edits.insert(statement.text_range().end(), " }");
            }
            self.edits.insert(end, format!(" }}{probe}"));
            return;
        }
        let object = object.filter(|_| !declared.flags.intersects(Flags::PRIVATE | Flags::STATIC));
        self.edits.insert(start, object.filter(|_| has_other_writers).unwrap_or_default());
        let at_exit = object.filter(|_| may_write(&body));
        self.edits.insert(start, at_exit.map_or("", |_| " try { "));
        self.results(declared, &body);
        self.edits.insert(end, at_exit.map(|probe| format!(" }} finally {{{probe}}} ")).unwrap_or_default());
    }

    fn results(&mut self, declared: &Method, body: &SyntaxNode) {
        let ty = Viewpoint { db: self.db, class: declared.id.class }.generic(&declared.result);
        let Some((probe, ty)) = self.probe(Site::Return(declared.id)).zip(ty) else { return };
        for (statement, keyword) in returns(body).filter_map(|it| Some((it.text_range(), it.token(ReturnKw)?))) {
            self.edits.replace(keyword.text_range(), format!("{{ {ty} $result ="));
            self.edits.insert(statement.end(), format!("{probe}return $result; }}"));
        }
    }
}
