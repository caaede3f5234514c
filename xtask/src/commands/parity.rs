//! `cargo xtask parity`. The work is in `xtask/parity`, since it links the type checker and must be optimised.

/// Compare the type checker with javac on real code
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Parity {
    /// The profile to build the type checker with
    #[arg(long, default_value = "release")]
    profile: String,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Parity {
    pub fn run(self) -> anyhow::Result<()> {
        let mut cargo = xtask::cargo();
        cargo.args(["run", "--quiet", "--package", "jvouch-parity"]);
        let status = cargo.args(["--profile", &self.profile, "--"]).args(self.arguments).status()?;
        anyhow::ensure!(status.success(), "jvouch and javac do not agree");
        Ok(())
    }
}
