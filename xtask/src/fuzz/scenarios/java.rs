//! The Java of a program: `Main`, the `Owner` of the claim, and the classes of the catalog that they name.

use std::collections::BTreeSet;

use super::catalog::Type;
use super::program::{Claim, End, Place, Program, Step, Term, Trace};

pub const IMPORTS: &str = "import java.io.*; import java.math.*; import java.time.*; import java.util.*;
import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.stream.*;
";

/// The top-level classes of a program.
pub struct Classes {
    pub main: String,
    pub owner: String,
    /// The subclass that states the invariant or constraint, or nothing.
    pub heir: String,
}

struct Writer<'a> {
    program: &'a Program<'a>,
    trace: &'a Trace,
    /// The variables that are fields of the owner.
    fields: BTreeSet<usize>,
    throws: &'static str,
}

/// The claim must make sense of the trace: see [`Program::is_broken_by`].
pub fn classes(program: &Program, trace: &Trace) -> Classes {
    let used = program.steps.iter().filter(|step| step.place > Place::Constructor).flat_map(|it| it.term.variables());
    let mut fields: BTreeSet<_> = used.filter(|id| program.step(*id).place == Place::Constructor).collect();
    if program.claim.is_class_clause() {
        fields.extend(program.steps.last().into_iter().flat_map(|step| step.term.variables()));
    }
    let throws = if program.operations().any(|it| it.feature.throws_checked) { " throws Exception" } else { "" };
    let writer = Writer { program, trace, fields, throws };
    Classes { main: writer.main(), owner: writer.owner(), heir: writer.heir() }
}

/// The whole program as one file, with no package.
pub fn source(program: &Program, trace: &Trace) -> String {
    let Classes { main, owner, heir } = classes(program, trace);
    let own = main + &owner + &heir;
    let needed = program.catalog.needed_by(&own).into_iter().map(|it| program.catalog.declarations[it].text.as_str());
    format!("{IMPORTS}{own}{}", needed.collect::<String>())
}

fn block(header: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body: String =
        lines.into_iter().collect::<Vec<_>>().join("\n").lines().map(|it| format!("    {it}\n")).collect();
    format!("{header} {{\n{body}}}")
}

/// A fault that a `catch` handles is no error, so this keeps jvouch from rejecting a program for a side issue.
fn guarded(lines: Vec<String>) -> String {
    block("try", lines) + " catch (Exception e) { throw new IllegalStateException(); }"
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    fn steps(&self, place: Place) -> impl Iterator<Item = &Step> {
        let baseline = self.program.baseline().filter(|_| self.program.claim.is_class_clause());
        let steps = self.program.steps.iter().enumerate();
        steps.filter(move |(at, step)| step.place == place && Some(*at) != baseline).map(|(_, step)| step)
    }

    fn type_name(&self, term: &Term) -> &str {
        self.program.catalog.name(self.program.type_of(term))
    }

    fn declared(&self, id: usize) -> String {
        format!("{} v{id}", self.type_name(&Term::Variable(id)))
    }

    /// `is_outside` says that fields are reached through getters.
    fn term(&self, term: &Term, is_outside: bool, depth: usize) -> String {
        let arguments = match term {
            Term::Variable(id) if is_outside && self.fields.contains(id) => {
                return format!("{}.v{id}()", self.target());
            }
            Term::Variable(id) => return format!("v{id}"),
            Term::Apply(_, arguments) => arguments,
        };
        let operation = self.program.operation(term);
        operation.fill(depth, |hole| {
            let (text, given) =
                (self.term(&arguments[hole], is_outside, depth + 1), self.program.type_of(&arguments[hole]));
            match operation.holes[hole] {
                Type::STATEMENT if given != Type::VOID => text + ";",
                // The cast picks the overload that the interpreter runs.
                Type::OBJECT if given != Type::OBJECT => format!("((Object) {text})"),
                _ => text,
            }
        })
    }

    fn target(&self) -> &str {
        if self.program.owner.is_cloned { "copy" } else { "owner" }
    }

    /// The variables that these steps need from outside, but for fields.
    fn inputs<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<usize> {
        let (mut needed, mut own) = (BTreeSet::new(), self.fields.clone());
        for step in steps {
            needed.extend(step.term.variables());
            own.insert(step.id);
        }
        needed.difference(&own).copied().collect()
    }

    fn constructor_inputs(&self) -> Vec<usize> {
        let needed = self.steps(Place::Constructor).flat_map(|it| it.term.variables()).chain(self.fields.clone());
        needed.filter(|id| self.program.step(*id).place == Place::Before).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn parameters(&self, inputs: &[usize]) -> String {
        format!("({}){}", list(inputs.iter().map(|id| self.declared(*id))), self.throws)
    }

    fn arguments(inputs: &[usize]) -> String {
        format!("({})", list(inputs.iter().map(|id| format!("v{id}"))))
    }

    fn statement(&self, step: &Step) -> String {
        let is_void = self.program.type_of(&step.term) == Type::VOID;
        let is_outside = step.place == Place::Between;
        let code = if step.is_helper {
            let receiver = if is_outside { format!("{}.", self.target()) } else { String::new() };
            let arguments = Self::arguments(&self.inputs([step].into_iter()));
            format!("{receiver}step{}{arguments}{}", step.id, if is_void { ";" } else { "" })
        } else {
            self.term(&step.term, is_outside, 0)
        };
        if is_void { code } else { format!("{} = {code};", self.declared(step.id)) }
    }

    fn statements(&self, place: Place) -> Vec<String> {
        self.steps(place).map(|step| self.statement(step)).collect()
    }

    fn helper(&self, step: &Step) -> String {
        let code = self.term(&step.term, false, 0);
        let code = if self.program.type_of(&step.term) == Type::VOID { code } else { format!("return {code};") };
        let body = if self.program.claim.is_class_clause() { guarded(vec![code]) } else { code };
        let access = if step.place == Place::Claim { "private " } else { "" };
        let parameters = self.parameters(&self.inputs([step].into_iter()));
        block(&format!("{access}{} step{}{parameters}", self.type_name(&step.term), step.id), [body])
    }

    fn main(&self) -> String {
        let Program { owner, claim, .. } = self.program;
        let class = if owner.is_extended { "Heir" } else { "Owner" };
        let mut lines = self.statements(Place::Before);
        lines.push(format!("{class} owner = new {class}{};", Self::arguments(&self.constructor_inputs())));
        lines.extend(owner.is_cloned.then(|| "Owner copy = owner.copy();".to_owned()));
        lines.extend(self.statements(Place::Between));
        let call = format!("owner.claim{}", Self::arguments(&self.inputs(self.steps(Place::Claim))));
        lines.push(match claim {
            Claim::Invariant | Claim::Constraint => "if (!owner.holds()) throw new AssertionError();".to_owned(),
            Claim::Postcondition => format!("if (!{call}) throw new AssertionError();"),
            Claim::Assertion | Claim::Precondition => format!("{call};"),
            Claim::Division | Claim::NormalBehavior => {
                format!("try {{ {call}; }} catch (Exception | LinkageError e) {{ throw new AssertionError(e); }}")
            }
        });
        block("class Main", [block("public static void main(String[] args) throws Exception", lines)]) + "\n"
    }

    fn owner(&self) -> String {
        let Program { owner, claim, steps, .. } = self.program;
        let access = if owner.is_extended && !owner.has_query { "protected" } else { "private" };
        let modifiers = if owner.is_static { "static final" } else { "final" };
        let mut members: Vec<_> =
            self.fields.iter().map(|id| format!("{access} {modifiers} {};", self.declared(*id))).collect();
        members.extend(self.constructors());
        let outside = self.steps(Place::Between).filter(|step| !step.is_helper).flat_map(|step| step.term.variables());
        let getters = &outside.collect::<BTreeSet<_>>() & &self.fields;
        members.extend(getters.iter().map(|id| format!("{}() {{ return v{id}; }}", self.declared(*id))));
        members.extend(steps.iter().filter(|step| step.is_helper).map(|step| self.helper(step)));
        if owner.is_cloned {
            members.push("Owner copy() throws CloneNotSupportedException { return (Owner) super.clone(); }".to_owned());
        }
        if !claim.is_class_clause() {
            members.push(self.claim());
        } else if owner.has_query {
            let fact = self.fact();
            members.push(format!(
                "//@ ensures \\result == ({fact});\n/*@ pure helper @*/ boolean query() {{ return {fact}; }}"
            ));
        }
        if claim.is_class_clause() && !owner.is_extended {
            members.push(self.class_clause());
        }
        let interfaces = if owner.is_cloned { " implements Cloneable" } else { "" };
        block(&format!("/*@ nullable_by_default @*/ class Owner{interfaces}"), members) + "\n"
    }

    fn constructors(&self) -> Vec<String> {
        let Program { owner, claim, .. } = self.program;
        let mut lines = self.statements(Place::Constructor);
        let check = (claim.is_class_clause() && !owner.is_extended).then(|| self.establishment());
        let header = format!("Owner{}", self.parameters(&self.constructor_inputs()));
        if owner.is_static {
            // A static initializer may not qualify the field that it sets, so its variables are the fields themselves.
            for (line, step) in lines.iter_mut().zip(self.steps(Place::Constructor)) {
                if self.fields.contains(&step.id) {
                    line.replace_range(..=self.type_name(&step.term).len(), "");
                }
            }
            return vec![block("static", self.guard_if_specified(lines)), block(&header, check)];
        }
        lines.extend(self.fields.iter().map(|id| format!("this.v{id} = v{id};")));
        let lines = self.guard_if_specified(lines);
        Vec::from_iter((!lines.is_empty()).then(|| block(&header, lines.into_iter().chain(check))))
    }

    fn guard_if_specified(&self, lines: Vec<String>) -> Vec<String> {
        if self.program.claim.is_class_clause() { vec![guarded(lines)] } else { lines }
    }

    fn heir(&self) -> String {
        if !self.program.owner.is_extended {
            return String::new();
        }
        let inputs = self.constructor_inputs();
        let body = [format!("super{};", Self::arguments(&inputs)), self.establishment()];
        let members = [block(&format!("Heir{}", self.parameters(&inputs)), body), self.class_clause()];
        block("/*@ nullable_by_default @*/ class Heir extends Owner", members) + "\n"
    }

    /// What the last step's query gave in the constructor.
    fn fact(&self) -> String {
        let at = self.program.baseline().expect("a class clause has a baseline");
        let term = &self.program.steps[at].term;
        let guards: String = term.variables().iter().map(|id| format!("v{id} != null && ")).collect();
        format!("{guards}({}) == {}", self.term(term, false, 0), self.trace.values[at])
    }

    fn condition(&self) -> String {
        if self.program.owner.has_query { "query()".to_owned() } else { self.fact() }
    }

    /// A constructor that tests its invariant needs no precise specs to prove it.
    fn establishment(&self) -> String {
        format!("if (!({})) throw new IllegalStateException();", self.condition())
    }

    fn class_clause(&self) -> String {
        let condition = self.condition();
        let clause = match self.program.claim {
            Claim::Invariant => format!("invariant {condition}"),
            _ => format!("constraint \\old({condition}) ==> {condition}"),
        };
        format!("//@ {clause};\nboolean holds() {{ return {condition}; }}")
    }

    /// What the run showed of the observed steps.
    fn outcome(&self) -> String {
        let seen = self.program.steps.iter().zip(&self.trace.values).filter(|(step, _)| step.is_observed);
        let facts = seen.map(|(Step { id, term, .. }, value)| match value.as_str() {
            "null" => format!("v{id} == null"),
            _ if self.program.type_of(term).is_reference() => format!("v{id} != null"),
            _ => format!("v{id} == {value}"),
        });
        Some(facts.collect::<Vec<_>>().join(" && ")).filter(|it| !it.is_empty()).unwrap_or("true".to_owned())
    }

    /// The claim's steps, each of which first returns if a variable that held an object is null.
    fn null_safe(&self) -> Vec<String> {
        let seen = self.program.steps.iter().zip(&self.trace.values);
        let objects = seen.filter(|(step, value)| *value != "null" && self.program.type_of(&step.term).is_reference());
        let mut untested: BTreeSet<_> = objects.map(|(step, _)| step.id).collect();
        let mut lines = Vec::new();
        for step in self.steps(Place::Claim) {
            let needed = step.term.variables().into_iter().filter(|id| untested.remove(id));
            lines.extend(needed.map(|id| format!("if (v{id} == null) return;")));
            lines.push(self.statement(step));
        }
        lines
    }

    fn claim(&self) -> String {
        let parameters = self.parameters(&self.inputs(self.steps(Place::Claim)));
        let mut lines = self.statements(Place::Claim);
        let (contract, result, last) = match self.program.claim {
            Claim::NormalBehavior => {
                return block(&format!("//@ normal_behavior requires true;\nvoid claim{parameters}"), self.null_safe());
            }
            Claim::Postcondition => ("//@ ensures \\result;\n", "boolean", "return holds;"),
            Claim::Division => ("//@ requires true;\n", "int", "return 1 / (holds ? 1 : 0);"),
            Claim::Precondition => ("", "void", "Demand.that(holds);"),
            _ => ("//@ requires true;\n", "void", "assert holds;"),
        };
        let outcome = self.outcome();
        match &self.trace.end {
            End::Threw { class, is_checked } => {
                let (caught, test) = if *is_checked {
                    ("Exception", format!("t instanceof {class} && "))
                } else {
                    (class.as_str(), String::new())
                };
                let attempt = block("try", lines.pop());
                lines.push(format!("{attempt} catch ({caught} t) {{ holds = !({test}{outcome}); }}"));
            }
            End::Returned if self.program.denies => lines.push(format!("holds = !({outcome});")),
            End::Returned => lines.push(format!("holds = {outcome};")),
            End::Broke | End::Diverged => {}
        }
        let body =
            ["boolean holds = true;".to_owned(), block("try", lines) + " catch (Exception e) { }", last.to_owned()];
        block(&format!("{contract}{result} claim{parameters}"), body)
    }
}
