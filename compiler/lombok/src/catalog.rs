//! Lombok's annotations: where each may stand, and the arguments that are modelled.

use Argument::*;
use Place::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Class,
    Enum,
    Record,
    Field,
    Component,
    Method,
    Constructor,
    Parameter,
    Local,
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Argument {
    Flag,
    Number,
    Text,
    Texts,
    /// One of these constants.
    Constant(&'static [&'static str]),
    /// `onMethod` and its like, which may have `_` after their names.
    Annotations,
    /// Its value is copied or has no effect.
    Any,
}

pub(crate) struct Entry {
    /// Below the package `lombok`.
    pub path: &'static str,
    pub places: &'static [Place],
    pub arguments: &'static [(&'static str, Argument)],
}

const LEVEL: Argument = Constant(&["PUBLIC", "MODULE", "PROTECTED", "PACKAGE", "PRIVATE", "NONE"]);
const TYPES: &[Place] = &[Class, Enum, Record];
const ANYWHERE: &[Place] = &[Class, Enum, Record, Field, Component, Method, Constructor, Parameter, Local, Elsewhere];
const CONSTRUCTOR: &[(&str, Argument)] = &[("staticName", Text), ("onConstructor", Annotations), ("access", LEVEL)];
const ACCESSOR: &[(&str, Argument)] = &[("value", LEVEL), ("onMethod", Annotations), ("onParam", Annotations)];
const LOGGER: &[(&str, Argument)] = &[("topic", Any), ("access", LEVEL)];

const fn entry(path: &'static str, places: &'static [Place], arguments: &'static [(&'static str, Argument)]) -> Entry {
    Entry { path, places, arguments }
}

#[rustfmt::skip]
pub(crate) const MODELLED: &[Entry] = &[
    entry("AllArgsConstructor", &[Class, Enum], CONSTRUCTOR),
    entry("Builder", &[Class, Record, Method, Constructor], &[
        ("builderMethodName", Text), ("buildMethodName", Text), ("builderClassName", Text), ("toBuilder", Flag),
        ("access", LEVEL), ("setterPrefix", Text),
    ]),
    entry("Builder.Default", &[Field], &[]),
    entry("Builder.ObtainVia", &[Field, Component, Parameter], &[("field", Text), ("method", Text), ("isStatic", Flag)]),
    entry("Cleanup", &[Local], &[("value", Text)]),
    entry("CustomLog", TYPES, LOGGER),
    entry("Data", &[Class], &[("staticConstructor", Text)]),
    entry("EqualsAndHashCode", &[Class], &[
        ("exclude", Texts), ("of", Texts), ("callSuper", Flag), ("doNotUseGetters", Flag),
        ("cacheStrategy", Constant(&["NEVER", "LAZY"])), ("onParam", Annotations), ("onlyExplicitlyIncluded", Flag),
    ]),
    entry("EqualsAndHashCode.Exclude", &[Field], &[]),
    entry("EqualsAndHashCode.Include", &[Field, Method], &[("replaces", Text), ("rank", Number)]),
    entry("Generated", ANYWHERE, &[]),
    entry("Getter", &[Class, Enum, Field], &[("value", LEVEL), ("onMethod", Annotations), ("lazy", Flag)]),
    entry("Locked", &[Method], &[("value", Text)]),
    entry("Locked.Read", &[Method], &[("value", Text)]),
    entry("Locked.Write", &[Method], &[("value", Text)]),
    entry("NoArgsConstructor", &[Class, Enum], &[
        ("staticName", Text), ("onConstructor", Annotations), ("access", LEVEL), ("force", Flag),
    ]),
    entry("NonNull", ANYWHERE, &[]),
    entry("RequiredArgsConstructor", &[Class, Enum], CONSTRUCTOR),
    entry("Setter", &[Class, Field], ACCESSOR),
    entry("Singular", &[Field, Component, Parameter], &[("value", Text), ("ignoreNullCollections", Flag)]),
    entry("SneakyThrows", &[Method, Constructor], &[("value", Any)]),
    entry("Synchronized", &[Method], &[("value", Text)]),
    entry("ToString", &[Class, Enum], &[
        ("includeFieldNames", Flag), ("exclude", Texts), ("of", Texts), ("callSuper", Flag), ("doNotUseGetters", Flag),
        ("onlyExplicitlyIncluded", Flag),
    ]),
    entry("ToString.Exclude", &[Field], &[]),
    entry("ToString.Include", &[Field, Method], &[("rank", Number), ("name", Text)]),
    entry("Value", &[Class], &[("staticConstructor", Text)]),
    entry("With", &[Class, Record, Field, Component], ACCESSOR),
    entry("experimental.Accessors", &[Class, Enum, Record, Field], &[
        ("fluent", Flag), ("chain", Flag), ("makeFinal", Flag), ("prefix", Texts),
    ]),
    entry("experimental.FieldDefaults", &[Class, Enum], &[("level", LEVEL), ("makeFinal", Flag)]),
    entry("experimental.NonFinal", &[Class, Field, Parameter, Local], &[]),
    entry("experimental.PackagePrivate", &[Class, Field, Method, Constructor], &[]),
    entry("experimental.Tolerate", &[Method, Constructor], &[]),
    entry("experimental.UtilityClass", &[Class], &[]),
    entry("extern.apachecommons.CommonsLog", TYPES, LOGGER),
    entry("extern.flogger.Flogger", TYPES, &[("access", LEVEL)]),
    entry("extern.jackson.Jacksonized", &[Class, Record, Method, Constructor], &[]),
    entry("extern.java.Log", TYPES, LOGGER),
    entry("extern.jbosslog.JBossLog", TYPES, LOGGER),
    entry("extern.log4j.Log4j", TYPES, LOGGER),
    entry("extern.log4j.Log4j2", TYPES, LOGGER),
    entry("extern.slf4j.Slf4j", TYPES, LOGGER),
    entry("extern.slf4j.XSlf4j", TYPES, LOGGER),
];

/// The others, for when they are imported on demand.
pub(crate) const UNMODELLED: &[&str] = &[
    "Delegate",
    "experimental.Delegate",
    "experimental.ExtensionMethod",
    "experimental.FieldNameConstants",
    "experimental.Helper",
    "experimental.StandardException",
    "experimental.SuperBuilder",
    "experimental.WithBy",
    "experimental.Wither",
];

/// The annotations on a field for which Lombok checks the arguments of its setter and constructors.
pub(crate) const NON_NULL: &[&str] = &[
    "android.annotation.NonNull",
    "android.support.annotation.NonNull",
    "android.support.annotation.RecentlyNonNull",
    "androidx.annotation.NonNull",
    "androidx.annotation.RecentlyNonNull",
    "com.android.annotations.NonNull",
    "com.google.firebase.database.annotations.NotNull",
    "com.mongodb.lang.NonNull",
    "com.sun.istack.NotNull",
    "com.unboundid.util.NotNull",
    "edu.umd.cs.findbugs.annotations.NonNull",
    "io.micrometer.core.lang.NonNull",
    "io.reactivex.annotations.NonNull",
    "io.reactivex.rxjava3.annotations.NonNull",
    "jakarta.annotation.Nonnull",
    "javax.annotation.Nonnull",
    "libcore.util.NonNull",
    "lombok.NonNull",
    "org.checkerframework.checker.nullness.compatqual.NonNullDecl",
    "org.checkerframework.checker.nullness.compatqual.NonNullType",
    "org.checkerframework.checker.nullness.qual.NonNull",
    "org.codehaus.commons.nullanalysis.NotNull",
    "org.eclipse.jdt.annotation.NonNull",
    "org.jetbrains.annotations.NotNull",
    "org.jmlspecs.annotation.NonNull",
    "org.jspecify.annotations.NonNull",
    "org.netbeans.api.annotations.common.NonNull",
    "org.springframework.lang.NonNull",
    "reactor.util.annotation.NonNull",
];
