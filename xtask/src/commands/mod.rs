//! The commands.

mod audit_specs;
mod bench;
mod codegen;
mod corpus;
mod dist;
mod formatters;
mod fuzz;
mod fuzz_parsers;
mod infer;
mod integrations;
mod layouts;
mod lombok;
mod null_faults;
mod parity;
mod round_trip;
mod stability;

/// Set-up, packaging, benchmarks and long tests
#[derive(clap::Parser)]
#[command(bin_name = "cargo xtask")]
pub enum Command {
    AuditSpecs(audit_specs::AuditSpecs),
    Bench(bench::Bench),
    Codegen(codegen::Codegen),
    Corpus(corpus::Corpus),
    Dist(dist::Dist),
    Formatters(formatters::Formatters),
    Fuzz(fuzz::Fuzz),
    FuzzParsers(fuzz_parsers::FuzzParsers),
    Infer(infer::Infer),
    Integrations(integrations::Integrations),
    Layouts(layouts::Layouts),
    Lombok(lombok::Lombok),
    NullFaults(null_faults::NullFaults),
    Parity(parity::Parity),
    RoundTrip(round_trip::RoundTrip),
    Stability(stability::Stability),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::AuditSpecs(command) => command.run(),
            Command::Bench(command) => command.run(),
            Command::Codegen(command) => command.run(),
            Command::Corpus(command) => command.run(),
            Command::Dist(command) => command.run(),
            Command::Formatters(command) => command.run(),
            Command::Fuzz(command) => command.run(),
            Command::FuzzParsers(command) => command.run(),
            Command::Infer(command) => command.run(),
            Command::Integrations(command) => command.run(),
            Command::Layouts(command) => command.run(),
            Command::Lombok(command) => command.run(),
            Command::NullFaults(command) => command.run(),
            Command::Parity(command) => command.run(),
            Command::RoundTrip(command) => command.run(),
            Command::Stability(command) => command.run(),
        }
    }
}
