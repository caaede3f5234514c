//! What must hold of both plugins.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask::editor::Editor;

use super::checkout::{Checkout, Setting, Tool};

pub const SHELF: &str = "stock/src/main/java/stock/Shelf.java";
pub const TILL: &str = "checkout/src/main/java/checkout/Till.java";
const TILL_TEST: &str = "checkout/src/test/java/checkout/TillTest.java";

pub fn modules(setting: &Setting) -> Result<()> {
    let shop = setting.check_out("shop", "modules")?;
    shop.build()?.accepted()?;
    editor_knows_the_class_path(setting, &shop)?;

    let compiled = || shop.classes("checkout").join("checkout/Till.class").metadata()?.modified();
    let (first, again) = (compiled()?, shop.build()?.accepted()?);
    ensure!(compiled()? == first, "a build with no change compiled again:\n{}", again.log);
    if setting.tool == Tool::Gradle {
        again.says("Reusing configuration cache")?;
        let second = setting.check_out("shop", "second checkout")?;
        let build = second.build()?.accepted()?;
        build.says(":checkout:compileJava FROM-CACHE")?.says(":checkout:compileTestJava FROM-CACHE")?;
        ensure!(second.classes("stock").join("META-INF/jvouch/stock.Shelf.json").exists(), "the contracts were lost");
    }

    // Neither edit changes a signature, and the first changes no class file.
    let contract = ("requires 0 < amount && amount <= count;", "requires 1 < amount && amount <= count;");
    shop.edit(SHELF, contract.0, contract.1)?;
    shop.build()?.rejected("Till.java", "precondition")?;
    shop.edit(SHELF, contract.1, contract.0)?;
    shop.edit(SHELF, "inspected = true;", "count = 0;")?;
    shop.build()?.rejected("Till.java", "precondition")
}

fn editor_knows_the_class_path(setting: &Setting, shop: &Checkout) -> Result<()> {
    let mut editor = Editor::start(shop.prepare(Command::new(setting.jvouch())).arg("lsp"), serde_json::json!({}))?;
    for (file, old, new) in [(TILL, "take(1)", "take(2)"), (TILL_TEST, "Shelf(3)", "Shelf(0)")] {
        let file = shop.root.join(file);
        editor.open(&file, &xtask::read(&file)?.replace(old, new))?;
        let shown = editor.diagnostics(&file)?;
        // With a class missing there would be errors of plain Java.
        let are_proofs = shown.iter().all(|it| it["code"] != "java");
        ensure!(are_proofs && shown.iter().any(|it| it["code"] == "precondition"), "the editor shows {shown:?}");
    }
    Ok(())
}

pub fn inputs(setting: &Setting) -> Result<()> {
    let shop = setting.check_out("shop", "inputs")?;
    shop.run(&[if setting.tool == Tool::Maven { "package" } else { "build" }])?.accepted()?;

    shop.edit(TILL_TEST, "new Shelf(3)", "new Shelf(0)")?;
    shop.build()?.rejected("TillTest.java", "precondition")?;
    shop.build()?.rejected("TillTest.java", "precondition")?;
    xtask::write(&shop.root.join("jvouch.toml"), "exclude = ['checkout']\n")?;
    shop.build()?.accepted()?;
    xtask::write(&shop.root.join("jvouch.toml"), "")?;
    shop.build()?.rejected("TillTest.java", "precondition")?;
    shop.edit(TILL_TEST, "new Shelf(0)", "new Shelf(3)")?;

    let sidecar = "checkout/specs/checkout/Till.jml";
    xtask::write(&shop.root.join("checkout/jvouch.toml"), "spec-path = ['specs']\n")?;
    let text =
        "package checkout;\nclass Till {\n    //@ ensures \\result >= 0;\n    int sellOne(stock.Shelf shelf);\n}\n";
    xtask::write(&shop.root.join(sidecar), text)?;
    shop.build()?.accepted()?;
    shop.edit(sidecar, ">= 0", "> 0")?;
    shop.build()?.rejected("Till.java", "postcondition")
}

pub fn download(setting: &Setting) -> Result<()> {
    let mut shop = setting.check_out("shop", "download")?;
    let (home, is_maven) = (shop.root.join("other home"), setting.tool == Tool::Maven);
    xtask::copy(&setting.repository(), &home.join("share/maven"))?;
    let zip = xtask::files_below(&home, "zip").pop().context("the repository holds no compiler")?;
    shop.home = Some(home);

    setting.forget_downloads()?;
    xtask::write(&zip, "damaged")?;
    shop.build()?.refused("does not have the SHA-256 digest")?;
    ensure!(setting.store().read_dir_utf8()?.next().is_none(), "a damaged archive left something behind");

    setting.forget_downloads()?;
    std::fs::remove_file(&zip)?;
    shop.edit(TILL, "shelf.take(1)", "shelf.take(2)")?;
    let (goal, flag) = if is_maven { ("compile", "-D") } else { ("classes", "-P") };
    shop.run(&[goal, &format!("{flag}jvouch.executable={}", setting.jvouch())])?
        .rejected("Till.java", "precondition")?;
    shop.run(&[goal])?.refused("has no compiler for")?;
    shop.has_jvouch_on_path = true;
    shop.run(&[goal])?.says("jvouch on the PATH is used")?.rejected("Till.java", "precondition")?;

    setting.forget_downloads()?;
    let shops = [setting.check_out("shop", "one of two")?, setting.check_out("shop", "two of two")?];
    // Maven's own downloads are not safe side by side, so only the unpacking is left to race.
    shops[0].run(&[goal])?.accepted()?;
    xtask::remove_folder(&setting.store())?;
    let builds = std::thread::scope(|scope| shops.each_ref().map(|it| scope.spawn(|| it.build())).map(|it| it.join()));
    builds.into_iter().try_for_each(|build| build.expect("a build does not panic")?.accepted().map(drop))
}

pub fn processor(setting: &Setting) -> Result<()> {
    let project = setting.check_out("generated", "processor")?;
    project.build()?.accepted()?;
    ensure!(project.classes("app").join("app/PagerLimit.class").exists(), "the generated class is missing");
    project.edit("app/src/main/java/app/Pager.java", "@Limit(50)", "@Limit(500)")?;
    project.build()?.rejected("Pager.java", "postcondition")
}

pub fn commons_lang(setting: &Setting) -> Result<()> {
    let project = setting.check_out("library", "commons lang")?;
    let sources = xtask::maven::sources(xtask::maven::COMMONS_LANG)?;
    xtask::copy(&sources.join("org"), &project.root.join("src/main/java/org"))?;
    project.build()?.accepted()?;
    for source in xtask::files_below(&sources, "java").iter().filter(|file| !file.ends_with("package-info.java")) {
        let class = project.classes("").join(source.strip_prefix(&sources)?).with_extension("class");
        ensure!(class.exists(), "{class} is missing");
    }
    // Only jvouch would object to this, which shows who has been compiling.
    let method = "public static boolean isEmpty(final CharSequence cs)";
    let file = "src/main/java/org/apache/commons/lang3/StringUtils.java";
    project.edit(file, method, &format!("/*: ensures return:true */ {method}"))?;
    project.build()?.rejected("StringUtils.java", "postcondition")
}

pub fn plain_fork(setting: &Setting) -> Result<()> {
    let shop = setting.check_out("shop", "plain fork")?;
    shop.edit("pom.xml", "<extensions>true</extensions>", "")?;
    let executable = format!("-Dmaven.compiler.executable={}", setting.jvouch());
    let build = || shop.run(&["test-compile", "-Dmaven.compiler.fork=true", &executable]);
    build()?.accepted()?;
    ensure!(!shop.products("stock").join("jvouch").exists(), "the plugin ran");
    shop.edit(TILL, "shelf.take(1)", "shelf.take(2)")?;
    build()?.rejected("Till.java", "precondition")
}
