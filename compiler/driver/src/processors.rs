//! Whether Lombok runs and how it is configured, and which classes other annotation processors have changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::Utf8PathBuf;
use jvouch_classfile::{ClassPath, ClassPathOptions};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::{LombokConfig, NewFile, Processors};
use rustc_hash::FxHashMap;

use crate::inputs::Files;
use crate::{Options, inputs::configs_above};

const LOMBOK_PROCESSOR: &str = "lombok/launch/AnnotationProcessorHider$AnnotationProcessor";
/// The first JDK whose javac looks for processors only if a flag asks it to.
const EXPLICIT_PROCESSORS_SINCE: u32 = 23;

/// Classes whose class files have other members than jvouch expects, each with one of those.
pub(crate) type Altered = FxHashMap<ClassId, String>;

pub(crate) struct Processing {
    pub starts_javac: bool,
    runs_lombok: bool,
    pub altered: Altered,
}

impl Processing {
    pub fn new(options: &Options, class_path: &ClassPath, starts_javac: bool) -> Processing {
        Processing {
            starts_javac,
            runs_lombok: runs_lombok(options, class_path, starts_javac),
            altered: Altered::default(),
        }
    }

    pub fn processors(&self, files: &[NewFile], configs: &Files) -> Processors {
        let sources = files.iter().filter(|it| !it.role.is_sidecar()).map(|it| &it.path);
        Processors { lombok: self.runs_lombok.then(|| lombok_configs(sources, configs)), altered: self.altered.clone() }
    }
}

/// A command that starts no javac takes Lombok to run unless the flags rule that out, as an editor's plugin does.
fn runs_lombok(options: &Options, class_path: &ClassPath, starts_javac: bool) -> bool {
    let javac = &options.javac;
    let has_lombok = |path: &ClassPath| path.container_of(LOMBOK_PROCESSOR).is_some();
    let named = javac.value("-processor");
    if javac.suffix("-proc:") == Some("none") || named.is_some_and(|it| !it.contains("lombok.")) {
        return false;
    }
    let jdk = &class_path.options().jdk;
    let processor_path = [javac.paths("--processor-path"), javac.paths("--processor-module-path")].concat();
    if !processor_path.is_empty() {
        let path = ClassPathOptions { class_path: processor_path, ..ClassPathOptions::new(jdk.clone()) };
        return ClassPath::open(path).is_ok_and(|it| has_lombok(&it));
    }
    let is_asked = named.is_some() || javac.suffix("-proc:").is_some() || jdk.feature < EXPLICIT_PROCESSORS_SINCE;
    (is_asked || !starts_javac) && has_lombok(class_path)
}

/// The settings for the folder of each source.
fn lombok_configs<'a>(
    sources: impl Iterator<Item = &'a Utf8PathBuf>,
    configs: &Files,
) -> FxHashMap<Utf8PathBuf, Arc<LombokConfig>> {
    let folders: BTreeSet<_> = sources.filter(|_| !configs.is_empty()).filter_map(|it| it.parent()).collect();
    let of =
        |folder| LombokConfig::of(configs_above(folder).iter().filter_map(|it| Some(configs.get(it)?.text.as_str())));
    folders.into_iter().map(|folder| (folder.to_owned(), Arc::new(of(folder)))).collect()
}
