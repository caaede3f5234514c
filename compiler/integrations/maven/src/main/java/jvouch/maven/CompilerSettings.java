package jvouch.maven;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What a project tells the compiler plugin about one set of sources. */
final class CompilerSettings {
    private final List<Xpp3Dom> configurations;
    private final Properties properties = new Properties();

    CompilerSettings(MavenSession session, MavenProject project, Sources sources) {
        configurations = Stream.ofNullable(project.getPlugin(Sources.COMPILER_PLUGIN))
                .flatMap(compiler -> compiler.getExecutions().stream())
                .filter(execution -> execution.getGoals().contains(sources.compilerGoal))
                .flatMap(execution -> Stream.ofNullable((Xpp3Dom) execution.getConfiguration()))
                .collect(toList());
        properties.putAll(project.getProperties());
        properties.putAll(session.getUserProperties());
    }

    /** A setting of the first execution that has it, or else the property that is its default. */
    Optional<String> value(String name, String property) {
        return children(name)
                .flatMap(setting -> Stream.ofNullable(setting.getValue()))
                .findFirst()
                .or(() -> Optional.ofNullable(properties.getProperty(property)))
                .filter(value -> !value.isBlank() && !value.startsWith("${"));
    }

    /** The options that bear on what the sources mean, jvouch's own flags among them. */
    List<String> options() {
        List<String> options = new ArrayList<>();
        value("encoding", "project.build.sourceEncoding").ifPresent(name -> options.addAll(List.of("-encoding", name)));
        value("release", "maven.compiler.release")
                .map(release -> List.of("--release", release))
                .or(() -> value("source", "maven.compiler.source").map(source -> List.of("-source", source)))
                .ifPresent(options::addAll);
        Stream<Xpp3Dom> listed = children("compilerArgs").flatMap(list -> Stream.of(list.getChildren()));
        Stream.concat(listed, children("compilerArgument"))
                .flatMap(argument -> Stream.ofNullable(argument.getValue()))
                .forEach(options::add);
        return options;
    }

    /** All of the configuration as text, which differs whenever a setting does. */
    String describe() {
        return configurations.toString();
    }

    private Stream<Xpp3Dom> children(String name) {
        return configurations.stream().flatMap(configuration -> Stream.of(configuration.getChildren(name)));
    }
}
