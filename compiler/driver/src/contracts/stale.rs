//! `[stale]`: this build breaks what the proof of a compiled class relied on, or relies on a class that has changed.

use crate::{Progress, Report};
use camino::Utf8Path;
use itertools::Itertools;
use jvouch_diagnostics::{Diagnostic, Location, Severity};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Database};

use super::additions::{self, Conflict};
use super::code::Graph;
use super::digests::{ClassFiles, Digests};
use super::reliance::Reliances;
use super::top_level::TopLevel;
use super::{ship, unrecorded};
use crate::libraries::Libraries;
use crate::shipped::member::{Aspect, CLASS_CLAUSES, Member, display};
use crate::shipped::resource::Shipped;
use crate::{Converter, Options, Result, Session, Snapshot, files};

/// `class_files` is None if this run writes none, so that the output folder is no concern of it.
fn find_stale(session: &Session, class_files: Option<&ClassFiles>) -> Result<Vec<Diagnostic>> {
    let (options, snapshot, no_files) = (session.options(), session.snapshot(), ClassFiles::new());
    let sources = TopLevel::of(&snapshot)?;
    if !ship::ships(session, &sources) {
        return Ok(Vec::new());
    }
    let output = options.output().filter(|_| class_files.is_some() && !options.run.ignores_output);
    let digests = Digests::new(&sources, class_files.unwrap_or(&no_files), &session.libraries);
    let judge = Judge { options, digests: &digests, converter: &Converter::default() };
    let mut found = judge.compiled_classes(&snapshot, output, None)?;
    if digests.compiled().next().is_some() {
        let graph = Graph::new(&snapshot, &digests)?;
        found.extend(judge.sources(&snapshot, &graph)?);
        found.extend(judge.additions(&snapshot, &graph)?);
        found.extend(judge.dependents(&snapshot, &graph)?);
    }

    // What stays in the output folder will run with the new classes, even if javac is not shown it.
    let class_path = &session.libraries.class_path;
    let is_shown = |folder| class_path.container_paths().any(|it| files::absolute(it) == files::absolute(folder));
    let hidden = output.filter(|&folder| !is_shown(folder) && !session.libraries.has_compiled_modules());
    if let Some(folder) = hidden.filter(|folder| unrecorded::has_other_classes(folder, &digests)) {
        let mut search = class_path.options().clone();
        search.class_path.insert(0, folder.to_owned());
        let libraries = snapshot.pool().install(|| Libraries::open(options, search))?;
        let with_output = Digests::new(&sources, digests.class_files, &libraries);
        let judge = Judge { digests: &with_output, ..judge };
        found.extend(judge.compiled_classes(&snapshot, output, Some(folder))?);
        found.extend(judge.hidden(&snapshot, &Graph::new(&snapshot, &digests)?, folder)?);
    }
    Ok(found.into_iter().unique_by(|it| it.message.clone()).collect())
}

#[derive(Clone, Copy)]
struct Judge<'a> {
    options: &'a Options,
    digests: &'a Digests<'a>,
    converter: &'a Converter,
}

impl Judge<'_> {
    /// Judges every compiled class that no source replaces, or those in `only` one folder.
    fn compiled_classes(
        &self,
        snapshot: &Snapshot,
        output: Option<&Utf8Path>,
        only: Option<&Utf8Path>,
    ) -> Result<Vec<Diagnostic>> {
        let is_judged = |container: &Utf8Path| only.is_none_or(|only| only == container);
        let recorded = self.digests.compiled().filter(|(_, it)| is_judged(&it.container));
        let mut found = snapshot.try_map(&recorded.collect_vec(), |db, (class, it)| self.recorded(db, class, it))?;
        let mut leftovers = unrecorded::leftovers(self.digests, output);
        leftovers.retain(|leftover| is_judged(leftover.container));
        found.extend(snapshot.try_map(&leftovers, |db, leftover| {
            let used = leftover.unchecked_use(db, self.digests)?;
            let user = leftover.class.split('$').next().unwrap_or(&leftover.class);
            let (name, other) = (display(user, CLASS_CLAUSES), display(&used, CLASS_CLAUSES));
            let message = format!("{name} in {} uses {other}, and has not been checked against it", leftover.container);
            Some(self.report(
                user,
                message,
                self.location(db, &used, CLASS_CLAUSES),
                self.rebuild(user, leftover.container),
            ))
        })?);
        Ok(found.into_iter().flatten().collect())
    }

    /// The first thing that its proofs relied on and that no longer holds.
    fn recorded(&self, db: &Database, class: &str, shipped: &Shipped) -> Option<Diagnostic> {
        let name = format!("{} in {}", display(class, CLASS_CLAUSES), shipped.container);
        if shipped.is_altered {
            // Its old proofs speak of other code. They count only where the user trusts them.
            let message = format!("{name} has other code than was proved");
            return self.options.trusts_stale(class).then(|| self.report(class, message, None, String::new()));
        }
        let mut relied_on = shipped.contract.relied_on.iter().flat_map(|(other, aspects)| {
            aspects.iter().flat_map(move |(&aspect, members)| members.iter().map(move |it| (other, aspect, it)))
        });
        relied_on.find_map(|(other, aspect, (member, recorded))| {
            let what = display(other, member);
            let change = match aspect {
                _ if self.is_broken_promise(db, other, member, aspect) => {
                    format!("relies on {what}, which has other code than was proved")
                }
                _ if self.digests.holds(db, other, member, aspect, recorded) => return None,
                Aspect::Precondition | Aspect::Contract if recorded.is_empty() => {
                    format!("was compiled when {what} had no contract")
                }
                Aspect::Precondition | Aspect::Contract => format!("was proved against another contract of {what}"),
                Aspect::Declaration => format!("was proved against another declaration of {what}"),
                Aspect::Effects => format!("was proved when {what} wrote, threw or called other things"),
                Aspect::Code => format!("was proved against other code of {what}"),
            };
            let mut found = self.report(
                class,
                format!("{name} {change}"),
                self.location(db, other, member),
                self.rebuild(class, &shipped.container),
            );
            let container = self.digests.libraries.class_path.container_of(other).filter(|_| found.location.is_none());
            found.notes.splice(
                ..0,
                container.map(|it| format!("this build takes {} from {it}", display(other, CLASS_CLAUSES))),
            );
            Some(found)
        })
    }

    /// The sources whose proofs rest on the promises of an altered class.
    fn sources(&self, snapshot: &Snapshot, graph: &Graph) -> Result<Vec<Diagnostic>> {
        let (libraries, sources) = (self.digests.libraries, self.digests.sources);
        if !libraries.contracts.keys().any(|class| libraries.is_distrusted(class) && sources.around(class).is_none()) {
            return Ok(Vec::new());
        }
        let found = snapshot.try_map(&sources.all().map(|(class, _)| class).sorted().collect_vec(), |db, class| {
            let is_broken =
                |(it, aspect): &(Member, Aspect)| self.is_broken_promise(db, &it.class.0, &it.name, *aspect);
            let (member, _) = Reliances::of(graph, db, class).all(Vec::new()).into_iter().find(is_broken)?;
            let (altered, shipped) = self.digests.shipped(&member.class.0)?;
            let (name, what) = (display(class, CLASS_CLAUSES), display(&member.class.0, &member.name));
            let message =
                format!("{name} relies on {what} in {}, which has other code than was proved", shipped.container);
            let location = self.location(db, class, CLASS_CLAUSES);
            Some(self.report(altered, message, location, self.rebuild(altered, &shipped.container)))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// What this build brings together that some compiled proof has ruled out.
    fn additions(&self, snapshot: &Snapshot, graph: &Graph) -> Result<Vec<Diagnostic>> {
        let found = snapshot.try_map(&additions::conflicts(snapshot, graph)?, |db, conflict| {
            let Conflict { proved, added_by, span, message, note } = conflict;
            let (class, shipped) = self.digests.shipped(&proved.class.0)?;
            let (name, other) = (display(class, CLASS_CLAUSES), display(added_by, CLASS_CLAUSES));
            let what = display(&proved.class.0, &proved.name);
            let verb = if proved.name.starts_with('<') { "were" } else { "was" };
            let message = format!("{what} in {} {verb} proved {message}", shipped.container);
            let remedy = format!("change {other}, or compile {name} again in one build with it\n{}", to_trust(class));
            let mut found = self.report(class, message, span.map(|it| self.converter.location(db, it)), remedy);
            found.notes.splice(..0, note.clone());
            Some(found)
        })?;
        let unrecorded = self.digests.compiled().filter(|(_, it)| !it.contract.is_recorded());
        let assumed = unrecorded.map(|(_, it)| &it.container).unique().map(|container| {
            let message =
                format!("this build breaks no proof in {container}, whose contracts do not say what they relied on");
            Diagnostic::new(Severity::Note, message).with_code("assumption")
        });
        Ok(found.into_iter().flatten().chain(assumed).collect())
    }

    /// The compiled users of the sources that have code which the proofs of the sources ruled out.
    fn dependents(&self, snapshot: &Snapshot, graph: &Graph) -> Result<Vec<Diagnostic>> {
        let dependents = snapshot.try_map(&[()], |db, ()| additions::dependents(self.digests, db))?.concat();
        let sources = self.digests.sources.all().map(|(class, _)| class).filter(|_| !dependents.is_empty());
        let found = snapshot.try_map(&sources.sorted().collect_vec(), |db, class| {
            let (proved, other, what) = additions::unseen_code(graph, db, class, &dependents)?;
            let (name, container) = (display(other, CLASS_CLAUSES), &self.digests.shipped(other)?.1.container);
            let proof = display(&proved.class.0, &proved.name);
            let message = format!("{name} in {container} {what}, and the proof of {proof} has not seen it");
            let remedy = format!("compile {name} again in the same build\n{}", to_trust(other));
            Some(self.report(other, message, self.location(db, &proved.class.0, &proved.name), remedy))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// The overriders and lambdas that stay in a folder which the proofs of the sources were not shown.
    fn hidden(&self, snapshot: &Snapshot, graph: &Graph, folder: &Utf8Path) -> Result<Vec<Diagnostic>> {
        let found = snapshot.try_map(
            &self.digests.sources.all().map(|(class, _)| class).sorted().collect_vec(),
            |db, class| {
                let (proved, other) = additions::unseen_implementers(graph, db, class, self.digests, folder)?;
                let (what, name) = (display(&proved.class.0, &proved.name), display(other, CLASS_CLAUSES));
                let message = format!("{name} in {folder} has code that {what} may run, and the proof has not seen it");
                let remedy = format!("put {folder} on the class path, or {}", self.rebuild(other, folder));
                Some(self.report(other, message, self.location(db, &proved.class.0, &proved.name), remedy))
            },
        )?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Whether this is a reliance on what an altered class promised. Its preconditions still bind.
    fn is_broken_promise(&self, db: &Database, class: &str, member: &str, aspect: Aspect) -> bool {
        let libraries = self.digests.libraries;
        let Some((top, _)) = self.digests.shipped(class) else { return false };
        libraries.is_distrusted(top)
            && self.digests.sources.around(class).is_none()
            && match aspect {
                Aspect::Contract => {
                    self.digests.specs(db, class).promises(class, member)
                        || semantics::shipped_effects(db, ClassId::named(top)).is_some()
                }
                Aspect::Effects => true,
                Aspect::Precondition | Aspect::Declaration | Aspect::Code => false,
            }
    }

    fn rebuild(&self, class: &str, container: &Utf8Path) -> String {
        let name = display(class, CLASS_CLAUSES);
        let remedy = match container.is_dir() {
            true => format!("compile {name} again with jvouch, or delete its class files if it is gone"),
            false => format!("rebuild {container} with jvouch, against the classes that this build uses"),
        };
        format!("{remedy}\n{}", to_trust(class))
    }

    /// An error, or else an assumption if the user trusts the class that is to be rebuilt.
    fn report(&self, class: &str, message: String, location: Option<Location>, remedy: String) -> Diagnostic {
        if self.options.trusts_stale(class) {
            let note = Diagnostic::new(Severity::Note, format!("trust-stale tolerates this: {message}"));
            return Diagnostic { location, ..note.with_code("assumption") };
        }
        Diagnostic { location, notes: vec![remedy], ..Diagnostic::error(message).with_code("stale") }
    }

    /// Where the sources declare the member, or else its class.
    fn location(&self, db: &Database, class: &str, member: &str) -> Option<Location> {
        let (top, _) = self.digests.sources.around(class)?;
        let member = Member::new(ClassId::named(class), member);
        let owner = member.methods(db).next().map(|it| Owner::Method(it.id)).or(member.as_field(db).map(Owner::Field));
        let span = (owner.and_then(|owner| semantics::name_span(db, owner))).or_else(|| {
            [member.class, ClassId::named(top)].into_iter().find_map(|it| semantics::class_name_span(db, it))
        })?;
        Some(self.converter.location(db, span))
    }
}

fn to_trust(class: &str) -> String {
    format!("to trust it as it is, add \"{}\" to trust-stale in jvouch.toml", class.replace('/', "."))
}

/// Adds what is stale among the compiled classes. `class_files` are those that this run is about to publish.
pub(crate) fn add_stale(
    report: &mut Report,
    session: &Session,
    class_files: Option<&ClassFiles>,
    progress: Option<&dyn Progress>,
) -> Result<()> {
    progress.inspect(|it| it.start("finding stale proofs", 1));
    let stale = report.timed("finding stale proofs", || find_stale(session, class_files))?;
    report.diagnostics.extend(stale);
    Ok(())
}
