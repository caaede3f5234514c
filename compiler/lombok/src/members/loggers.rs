//! `@Slf4j` and the other annotations that declare a logger.

use crate::Expander;
use crate::annotations::Annotation;
use crate::class::Class;

/// Each in the form of `lombok.log.custom.declaration`: its type, its factory, and the factory's parameter lists.
const LOGGERS: &[(&str, &str)] = &[
    (
        "extern.apachecommons.CommonsLog",
        "org.apache.commons.logging.Log org.apache.commons.logging.LogFactory.getLog(TYPE)(TOPIC)",
    ),
    ("extern.flogger.Flogger", "com.google.common.flogger.FluentLogger.forEnclosingClass()"),
    ("extern.java.Log", "java.util.logging.Logger.getLogger(NAME)(TOPIC)"),
    ("extern.jbosslog.JBossLog", "org.jboss.logging.Logger.getLogger(TYPE)(TOPIC)"),
    ("extern.log4j.Log4j", "org.apache.log4j.Logger.getLogger(TYPE)(TOPIC)"),
    (
        "extern.log4j.Log4j2",
        "org.apache.logging.log4j.Logger org.apache.logging.log4j.LogManager.getLogger(TYPE)(TOPIC)",
    ),
    ("extern.slf4j.Slf4j", "org.slf4j.Logger org.slf4j.LoggerFactory.getLogger(TYPE)(TOPIC)"),
    ("extern.slf4j.XSlf4j", "org.slf4j.ext.XLogger org.slf4j.ext.XLoggerFactory.getXLogger(TYPE)(TOPIC)"),
];

impl Expander<'_> {
    pub(crate) fn loggers(&mut self, class: &mut Class) {
        let config = self.context.config;
        let name = config.value("lombok.log.fieldName").unwrap_or("log");
        for annotation in class.annotations.0.clone() {
            let declaration = match LOGGERS.iter().find(|it| it.0 == annotation.path) {
                Some((_, declaration)) => declaration,
                None if annotation.path == "CustomLog" => {
                    config.value("lombok.log.custom.declaration").unwrap_or_default()
                }
                None => continue,
            };
            let Some(access) = annotation.access("access", "private").filter(|_| !class.has_field(name)) else {
                continue;
            };
            let Some((ty, value)) = self.logger(class, &annotation, declaration) else {
                self.give_up(&annotation.node, annotation.title() + " with this declaration");
                continue;
            };
            let shared = if config.flag("lombok.log.fieldIsStatic") == Some(false) { "" } else { "static" };
            class.add_field(name, annotation.range(), format!("{access} {shared} final {ty} {name} = {value};"));
        }
    }

    /// The type and the value of the field.
    fn logger<'a>(&self, class: &Class, annotation: &Annotation, declaration: &'a str) -> Option<(&'a str, String)> {
        let (head, lists) = declaration.split_once('(')?;
        let factory = head.split_whitespace().last()?;
        let ty = head.split_once(' ').or(factory.rsplit_once('.'))?.0;
        let topic = annotation.argument("topic").map(|it| self.java(&it)).filter(|it| it != "\"\"");
        let list = lists.strip_suffix(')')?.split(")(").find(|list| list.contains("TOPIC") == topic.is_some())?;
        let argument = |word: &str| match word.trim() {
            "TYPE" => Some(format!("{}.class", class.name)),
            "NAME" => Some(format!("{}.class.getName()", class.name)),
            "TOPIC" => topic.clone(),
            "NULL" => Some("null".into()),
            _ => None,
        };
        let arguments: Vec<_> = list.split(',').filter(|it| !it.is_empty()).map(argument).collect::<Option<_>>()?;
        Some((ty, format!("{factory}({})", arguments.join(", "))))
    }
}
