//! The classes that a name may stand for, judged from the file alone.

use jvouch_syntax::NodeExt;
use jvouch_syntax::ast::{self, AstNode};

pub(crate) struct Imports {
    single: Vec<String>,
    on_demand: Vec<String>,
    /// The classes that the file declares, which hide those that are imported on demand.
    declared: Vec<String>,
}

impl Imports {
    pub fn of(file: &ast::SourceFile) -> Imports {
        let paths = |is_on_demand: bool| {
            let imports = file.imports().filter(|it| it.star_token().is_some() == is_on_demand);
            imports.filter_map(|it| Some(it.path()?.dotted())).collect()
        };
        let declared =
            file.descendants().filter_map(|it| Some(ast::TypeDecl::cast(it)?.name()?.into_owned())).collect();
        Imports { single: paths(false), on_demand: paths(true), declared }
    }

    /// The qualified names that a written one may stand for. The first is certain if it is the only one.
    pub fn candidates(&self, written: &str) -> Vec<String> {
        let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
        if let Some(import) = self.single.iter().find(|it| it.rsplit('.').next() == Some(first)) {
            return vec![format!("{import}{rest}")];
        }
        let on_demand = self.on_demand.iter().filter(|_| !self.declared.iter().any(|it| it == first));
        [written.to_owned()].into_iter().chain(on_demand.map(|it| format!("{it}.{written}"))).collect()
    }

    pub fn may_mean(&self, written: &str, qualified: &[&str]) -> bool {
        self.candidates(written).iter().any(|it| qualified.contains(&it.as_str()))
    }
}
