//! Watch mode, through edits of every kind.

use crate::project::{BAD_CLIENT, GOOD_CLIENT, PAUSED_JVM, Project, SHARE};

pub struct Watcher(xtask::watcher::Watcher);

impl Watcher {
    pub fn start(project: &Project, arguments: &str) -> Watcher {
        Watcher(xtask::watcher::Watcher::start(&mut project.command(&format!("watch {arguments}"))).unwrap())
    }

    pub fn round(&self) -> String {
        self.0.round().unwrap().printed
    }

    #[track_caller]
    fn expect(&self, part: &str) {
        let printed = self.round();
        assert!(printed.contains(part), "wanted {part:?}, got:\n{printed}");
    }
}

#[test]
fn the_output_follows_each_proved_state() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let watcher = Watcher::start(&project, "-d out --timings --no-cache src");
    watcher.expect("wrote 2 files");
    let proved = project.tree("out");

    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    watcher.expect("[precondition]");
    assert!(proved == project.tree("out"));

    project.write(GOOD_CLIENT.0, GOOD_CLIENT.1.replace("6, 3", "6, 2"));
    let printed = watcher.round();
    assert!(printed.contains("wrote 1 file") && !printed.contains("ms  lib.Share"), "{printed}");
    assert_eq!(project.tool("java", "-cp out app.Main"), "3\n");

    project.write("src/app/Extra.java", "package app; class Extra { static final int N = 1; class Inner {} }");
    watcher.expect("wrote");
    project.write(GOOD_CLIENT.0, GOOD_CLIENT.1.replace("6, 3", "6, Extra.N"));
    watcher.expect("wrote 1 file");
    project.write("src/app/Extra.java", "package app; class Extra { static final int N = 6; }");
    watcher.expect("wrote 3 files");
    project.jvouch("-d clean src").accepted();
    assert!(project.tree("out") == project.tree("clean"));

    std::fs::rename(project.root.join("src/app"), project.root.join("gone")).unwrap();
    watcher.expect("wrote");
    assert!(project.tree("out").keys().eq(["META-INF/jvouch/lib.Share.json", "lib/Share.class"]));
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    use std::io::Write;

    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let overwrite = |text: &str| {
        let mut file = std::fs::File::options().write(true).open(project.root.join(GOOD_CLIENT.0)).unwrap();
        file.write_all(text.as_bytes()).and_then(|()| file.set_modified(std::time::UNIX_EPOCH)).unwrap();
    };
    overwrite(GOOD_CLIENT.1);
    let watcher = Watcher::start(&project, "-d out src");
    watcher.expect("wrote 2 files");
    overwrite(BAD_CLIENT.1);
    watcher.expect("[precondition]");
}

#[test]
fn a_changed_jar_or_configuration_is_seen() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    project.jvouch("-d lib src/lib").accepted();
    project.jar("lib", "jars/share.jar");
    let watcher = Watcher::start(&project, "-d out -cp jars/share.jar src/app");
    watcher.expect("wrote 1 file");

    project.write("jars/share.jar", "half a jar");
    watcher.expect("jars/share.jar");
    project.write(SHARE.0, SHARE.1.replace("heads:pos", "heads:neg"));
    project.jvouch("-d lib src/lib").accepted();
    project.jar("lib", "jars/share.jar");
    watcher.expect("[precondition]");

    project.write("src/app/jvouch.toml", "exclude = ['app']");
    watcher.expect("wrote 1 file");
}

#[test]
fn random_edits_get_the_verdict_of_a_fresh_check() {
    let link = |index: usize, [needs, gives, passes]: [&str; 3]| {
        let call = if index == 0 { passes.to_owned() } else { format!("Link{}.f({passes})", index - 1) };
        format!("class Link{index} {{ static int f(int n) requires {needs} ensures {gives} {{ return {call}; }} }}")
    };
    let project = Project::new(&[]);
    (0..3).for_each(|index| project.write(&format!("src/Link{index}.java"), link(index, ["n:pos", "return:pos", "n"])));
    let watcher = Watcher::start(&project, "-d out src");
    watcher.expect("wrote 3 files");
    let mut random = fastrand::Rng::with_seed(4);
    let mut verdicts = std::collections::BTreeSet::new();
    for _ in 0..20 {
        let choices = [["n:pos", "n:pos", "!n:neg"], ["return:pos", "return:pos", "true"], ["n", "1", "2"]];
        let (index, parts) = (random.usize(..3), choices.map(|choice| choice[random.usize(..3)]));
        project.write(&format!("src/Link{index}.java"), link(index, parts));
        let (printed, fresh) = (watcher.round(), project.jvouch("check --no-cache src"));
        assert_eq!(printed.split("jvouch: ").next(), Some(fresh.stderr.as_str()));
        verdicts.insert(fresh.status);
    }
    assert!(verdicts.into_iter().eq([0, 1]));
}

#[test]
fn a_verdict_does_not_wait_for_the_build_of_an_older_state() {
    let project = Project::new(&[SHARE, GOOD_CLIENT]);
    let watcher = Watcher::start(&project, &format!("-d out {PAUSED_JVM} src"));
    while !project.has("paused") {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    watcher.expect("[precondition]");
    std::fs::remove_file(project.root.join("paused")).unwrap();
}
