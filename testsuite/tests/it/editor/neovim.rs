//! A real editor.

use std::process::Command;

use crate::project::{Project, Run};

#[test]
#[ignore = "needs nvim on the PATH"]
fn neovim_shows_a_failure_and_clears_it() {
    let source =
        "class Sign {\n    static int abs(int x) ensures !return:neg {\n        return x < 0 ? -x : x;\n    }\n}\n";
    let project = Project::new(&[("Sign.java", source), ("session.lua", include_str!("neovim.lua"))]);
    let server = project.command("lsp");
    let mut neovim = Command::new("nvim");
    neovim.current_dir(&project.root).envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    neovim.env("JVOUCH", server.get_program()).env("XDG_CACHE_HOME", project.temporary_folder());
    let shown =
        Run::of(neovim.args(["--headless", "--clean", "-n", "Sign.java", "-c", "luafile session.lua"])).accepted();
    assert_eq!(shown.stdout, "3:9 postcondition\ncleared\n");
}
