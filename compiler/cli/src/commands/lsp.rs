//! `jvouch lsp`.

use jvouch_driver::{Result, Status};

#[derive(clap::Args)]
#[command(about = "Serve an editor over the Language Server Protocol, on standard input and output")]
pub struct Lsp {
    /// Changes nothing: some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Result<Status> {
        jvouch_lsp::serve()
    }
}
