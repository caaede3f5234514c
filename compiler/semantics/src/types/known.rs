//! The classes and names that the language itself speaks of.

use std::sync::LazyLock;

use crate::model::{Class, ClassId, ClassKind, ClassType, Flags, Name, Nesting, Origin};

pub static KNOWN: LazyLock<Known> = LazyLock::new(Known::new);

pub struct Known {
    pub object: ClassId,
    pub string: ClassId,
    pub class: ClassId,
    pub enumeration: ClassId,
    pub record: ClassId,
    pub void: ClassId,
    pub cloneable: ClassId,
    pub serializable: ClassId,
    pub iterable: ClassId,
    pub auto_closeable: ClassId,
    pub throwable: ClassId,
    pub exception: ClassId,
    pub runtime_exception: ClassId,
    pub error: ClassId,
    /// In the order of [`crate::model::Primitive::ALL`].
    pub boxes: [ClassId; 8],
    /// `<init>`
    pub constructor: Name,
    /// Stands for a class that cannot be loaded.
    pub missing: Class,
}

impl Known {
    fn new() -> Known {
        let lang = |name: &str| ClassId::named(&format!("java/lang/{name}"));
        Known {
            object: lang("Object"),
            string: lang("String"),
            class: lang("Class"),
            enumeration: lang("Enum"),
            record: lang("Record"),
            void: lang("Void"),
            cloneable: lang("Cloneable"),
            serializable: ClassId::named("java/io/Serializable"),
            iterable: lang("Iterable"),
            auto_closeable: lang("AutoCloseable"),
            throwable: lang("Throwable"),
            exception: lang("Exception"),
            runtime_exception: lang("RuntimeException"),
            error: lang("Error"),
            boxes: ["Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"].map(lang),
            constructor: Name::from("<init>"),
            missing: missing_class(lang("Object")),
        }
    }
}

fn missing_class(object: ClassId) -> Class {
    Class {
        id: ClassId::named("<missing>"),
        name: Name::from("<missing>"),
        package: Name::default(),
        kind: ClassKind::Class,
        flags: Flags::PUBLIC,
        origin: Origin::ClassPath,
        nesting: Nesting::TopLevel,
        outer: None,
        has_outer_instance: false,
        type_parameters: Vec::new(),
        superclass: Some(ClassType::raw(object)),
        interfaces: Vec::new(),
        permitted: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
        components: Vec::new(),
        member_classes: Vec::new(),
        annotations: Vec::new(),
        anchor: None,
    }
}
