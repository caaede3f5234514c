//! `jvouch test`: random inputs, with each method's contract as the oracle.

use camino::Utf8PathBuf;
use jvouch_contracts::{self as contracts, contract};
use jvouch_diagnostics::{Diagnostic, Location};
use jvouch_lower::{Unit, lower};
use jvouch_semantics::model::{Flags, MethodId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{self as semantics, Database};

use super::jvm::{self, Budget, Failure, Trial};
use super::plan::{Plan, obstacle};
use super::{junit, models};
use crate::compile::Checked;
use crate::{Converter, Depth, Interruption, Options, Report, Request, Result, Session, Status};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "How to test", about = None, long_about = None)]
pub struct TestFlags {
    /// The same seed gives the same inputs
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// How many inputs that meet its precondition each method gets
    #[arg(long, default_value_t = 200, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    pub runs: u32,
    /// How long one call may take
    #[arg(long, default_value_t = 2000, value_name = "MILLISECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400_000))]
    pub time_limit: u64,
    /// Test only the methods whose names contain this text
    #[arg(long, value_name = "TEXT")]
    pub method: Option<String>,
    /// Write each failure as a JUnit 5 test into this folder of sources
    #[arg(long, value_name = "FOLDER")]
    pub junit: Option<Utf8PathBuf>,
}

fn specified_methods(db: &Database) -> Vec<MethodId> {
    let members = contracts::source_classes(db).iter().flat_map(|it| semantics::owners(db, *it));
    let methods = members.filter_map(|it| if let Owner::Method(id) = it.owner { Some(id) } else { None });
    methods
        .filter(|it| contracts::is_specified(db, *it) && !semantics::method(db, *it).flags.contains(Flags::MODEL))
        .collect()
}

fn subject(db: &Database, id: MethodId) -> String {
    let declared = semantics::method(db, id);
    let parameters: Vec<String> = declared.parameters.iter().map(|it| semantics::display(db, &it.ty)).collect();
    let name = if declared.is_constructor() { String::new() } else { format!(".{}", declared.name) };
    format!("{}{name}({})", semantics::qualified_name(db, id.class), parameters.join(", "))
}

pub fn test(mut options: Options, flags: &TestFlags) -> Result<Report> {
    options.require_sources()?;
    options.project.runtime_checks = true;
    let mut session = Session::open(options)?;
    session.follow_javac();
    let mut report =
        session.check(&Request { depth: Depth::Types, ..Request::default() }).map_err(|_| Interruption::Cancelled)?;
    if report.status() != Status::Accepted {
        return Ok(report);
    }
    let Some(checked) = Checked::compile(&session, &mut report)? else { return Ok(report) };
    report.diagnostics.extend(checked.skipped(&session));
    let snapshot = session.snapshot();
    let mut methods = snapshot.try_map(&[()], |db, ()| specified_methods(db))?.concat();
    methods.retain(|it| flags.method.as_ref().is_none_or(|part| subject(session.db(), *it).contains(part)));
    let db = session.db();
    for (id, reason) in methods.iter().filter_map(|it| Some((it, obstacle(db, &checked, *it)?))) {
        report.output += &format!("{}: not tested: {reason}\n", subject(db, *id));
    }
    methods.retain(|it| obstacle(db, &checked, *it).is_none());

    let (solvers, prover) = (snapshot.solvers(), snapshot.prover_options());
    let seeds = snapshot.try_map(&methods, |db, &id| {
        let asks = contract(db, id).cases.iter().any(|case| !case.is_built_in() && case.requires().next().is_some());
        asks.then(|| models::admitted_input(solvers, &prover, lower(db, Unit::Method(id)))).flatten()
    })?;
    let mut plan = Plan::new(db, &checked);
    methods.iter().zip(seeds).for_each(|(id, seed)| plan.job(*id, seed));
    let budget = Budget { seed: flags.seed, runs: flags.runs, milliseconds: flags.time_limit };
    let trials =
        report.timed("testing", || jvm::run(session.options(), &checked, &plan.text, methods.len(), budget))?;

    let mut failures = Vec::new();
    for (id, trial) in methods.iter().zip(&trials) {
        report.output += &format!("{}: {}\n", subject(db, *id), summary(trial));
        if let Some(failure) = &trial.failure {
            let found = diagnostic(db, *id, failure);
            if !report.diagnostics.iter().any(|it| (&it.location, it.code) == (&found.location, found.code)) {
                report.diagnostics.push(found);
                failures.push((*id, failure));
            }
        }
    }
    let tested = trials.iter().filter(|it| it.admitted > 0).count();
    let failed = trials.iter().filter(|it| it.failure.is_some()).count();
    report.output += &format!("methods tested: {tested}, failed: {failed}, seed: {}\n", flags.seed);
    if let Some(folder) = &flags.junit {
        report.output += &junit::write(db, folder, &failures)?;
    }
    Ok(report)
}

fn summary(trial: &Trial) -> String {
    let verdict = match trial {
        Trial { failure: Some(_), .. } => "FAILED",
        Trial { admitted: 0, .. } => "not tested",
        _ => "passed",
    };
    let obstacle = trial.obstacle.map(|it| format!("; then {it}")).unwrap_or_default();
    format!("{verdict}: {} of {} inputs met the precondition{obstacle}", trial.admitted, trial.tried)
}

/// The line that the tester blames, if it is in a source.
fn blamed_line(db: &Database, failure: &Failure) -> Option<Location> {
    let (name, converter) = (failure.class.replace('.', "/"), Converter::default());
    let encloses = |id: &&semantics::model::ClassId| {
        name.strip_prefix(id.0.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
    };
    let class = contracts::source_classes(db).iter().find(encloses)?;
    let source = converter.source(db, semantics::class(db, *class)?.anchor?.file());
    let mut code = source.text.char_indices().filter(|(_, letter)| !letter.is_whitespace());
    let (start, letter) = code.find(|(at, _)| source.position(*at).line >= failure.line)?;
    Some(source.locate(start..start + letter.len_utf8()))
}

fn diagnostic(db: &Database, id: MethodId, failure: &Failure) -> Diagnostic {
    let own = || semantics::name_span(db, Owner::Method(id)).map(|it| Converter::default().location(db, it));
    Diagnostic {
        code: jvouch_diagnostics::explain(&failure.code).map(|it| it.code),
        location: blamed_line(db, failure).or_else(own),
        notes: vec![format!("to see it, run: {}", failure.statements.join(" "))],
        subject: Some(subject(db, id).into()),
        ..Diagnostic::error(&failure.message)
    }
}
