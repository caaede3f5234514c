//! The annotations of a method in a class file, for the synthetic methods that copy them.

use jvouch_classfile as compiled;

use super::*;
use crate::plan::Annotation;

pub(super) fn of(lowerer: &Lowerer, method: &Method) -> MethodPlan {
    let mut plan = MethodPlan::default();
    let Ok(Some(found)) = semantics::class_path(lowerer.db).find_class(&method.id.class.0) else { return plan };
    let Some(compiled) = found.class.written_methods().nth(method.id.index as usize) else { return plan };
    let convert = |all: &[compiled::Annotation]| all.iter().map(|it| annotation(lowerer, it)).collect();
    plan.metadata.annotations = convert(&compiled.annotations);
    let written = &compiled.parameters[compiled.parameters.len().saturating_sub(method.parameters.len())..];
    plan.parameter_annotations = written.iter().map(|it| convert(&it.annotations)).collect();
    plan
}

fn annotation(lowerer: &Lowerer, annotation: &compiled::Annotation) -> Annotation {
    if !annotation.elements.is_empty() {
        lowerer.refuse("a synthetic method that copies the values of annotations from a class file");
    }
    lowerer.annotation_of(ClassId::named(&annotation.class), Vec::new())
}
