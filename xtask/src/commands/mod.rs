//! The commands.

mod corpus;

/// Set-up, packaging, benchmarks and long tests
#[derive(clap::Parser)]
#[command(bin_name = "cargo xtask")]
pub enum Command {
    Corpus(corpus::Corpus),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Corpus(command) => command.run(),
        }
    }
}
