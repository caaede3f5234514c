package jvouch.maven;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.project.MavenProject;

/** A project's two sets of sources, and how Maven compiles each. */
enum Sources {
    MAIN("compile", "prepare", "process-resources"),
    TEST("testCompile", "prepare-tests", "process-test-resources");

    static final String COMPILER_PLUGIN = "org.apache.maven.plugins:maven-compiler-plugin";

    final String compilerGoal;
    final String preparingGoal;
    /** The last phase before compilation, by when all sources have been generated. */
    final String preparingPhase;

    Sources(String compilerGoal, String preparingGoal, String preparingPhase) {
        this.compilerGoal = compilerGoal;
        this.preparingGoal = preparingGoal;
        this.preparingPhase = preparingPhase;
    }

    /** One of the plugin's own files, such as {@code target/jvouch/main.args}. */
    Path file(MavenProject project, String extension) {
        return Path.of(project.getBuild().getDirectory(), "jvouch", name().toLowerCase(Locale.ROOT) + "." + extension);
    }

    /** The folder whose javac is jvouch. */
    Path standIn(MavenProject project) {
        return file(project, "jdk");
    }

    List<String> roots(MavenProject project) {
        return this == MAIN ? project.getCompileSourceRoots() : project.getTestCompileSourceRoots();
    }

    List<String> classPath(MavenProject project) throws DependencyResolutionRequiredException {
        return this == MAIN ? project.getCompileClasspathElements() : project.getTestClasspathElements();
    }

    String output(MavenProject project) {
        return this == MAIN ? project.getBuild().getOutputDirectory() : project.getBuild().getTestOutputDirectory();
    }

    /** Where annotation processors write, unless the project says otherwise. */
    Path generated(MavenProject project) {
        String folder = this == MAIN ? "generated-sources/annotations" : "generated-test-sources/test-annotations";
        return Path.of(project.getBuild().getDirectory(), folder);
    }
}
