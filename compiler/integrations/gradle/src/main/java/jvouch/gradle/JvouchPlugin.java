package jvouch.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.ClasspathNormalizer;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Makes the compile task of every source set run jvouch, and rerun whenever a proof could change. */
public final class JvouchPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        JvouchExtension extension = project.getExtensions().create("jvouch", JvouchExtension.class);
        extension.getExecutable().convention(project.getProviders().gradleProperty("jvouch.executable"));
        // The fork options are not lazy, so they can only be set once the script has chosen its toolchain.
        project.afterEvaluate(evaluated -> {
            Optional<File> archive = extension.getExecutable().isPresent() ? Optional.empty() : Download.archive(project);
            java(project).getSourceSets().all(sources -> redirect(project, sources, archive));
        });
    }

    private static JavaPluginExtension java(Project project) {
        return project.getExtensions().getByType(JavaPluginExtension.class);
    }

    private static void redirect(Project project, SourceSet sources, Optional<File> archive) {
        TaskProvider<JavaCompile> compile = project.getTasks().named(sources.getCompileJavaTaskName(), JavaCompile.class);
        TaskProvider<Prepare> prepare = project.getTasks().register(
                sources.getTaskName("prepare", "Jvouch"), Prepare.class, task -> {
                    locate(task, project, archive);
                    describe(task, sources, compile);
                });
        compile.configure(task -> {
            task.getOptions().setFork(true);
            // Unlike the executable, the home is no input of the task, which so stays relocatable.
            task.getOptions().getForkOptions().setJavaHome(compilerHome(project, archive));
            task.getOptions().getForkOptions().setExecutable(null);
            // Gradle would pass a changed file and its direct users only, but frames flow through all callers.
            task.getOptions().setIncremental(false);
            // By itself Gradle sees only the signatures of dependencies, and not their contracts and bodies.
            task.getInputs()
                    .files((Callable<FileCollection>) task::getClasspath)
                    .withPropertyName("jvouchClassPath")
                    .withNormalizer(ClasspathNormalizer.class);
            task.getInputs()
                    .file(prepare.flatMap(Prepare::getFingerprint))
                    .withPropertyName("jvouchFingerprint")
                    .withPathSensitivity(PathSensitivity.NONE);
        });
    }

    private static void describe(Prepare task, SourceSet sources, Provider<JavaCompile> compile) {
        Project project = task.getProject();
        DirectoryProperty build = project.getLayout().getBuildDirectory();
        task.setDescription("Describes the " + sources.getName() + " sources to jvouch and to editors.");
        task.getCompilerOptions().set(project.provider(() -> options(compile.get())));
        task.getClassPath().from((Callable<FileCollection>) () -> compile.get().getClasspath());
        task.getSourceRoots().from(sources.getJava().getSourceDirectories());
        task.dependsOn(task.getSourceRoots(), task.getClassPath());
        task.getArgumentFile().set(build.file("jvouch/" + sources.getName() + ".args"));
        task.getFingerprint().set(build.file("jvouch/" + sources.getName() + ".fingerprint"));
    }

    /** The options that bear on what the sources mean, jvouch's own flags among them. */
    private static List<String> options(JavaCompile compile) {
        CompileOptions given = compile.getOptions();
        List<String> options = new ArrayList<>();
        if (given.getEncoding() != null) {
            options.addAll(List.of("-encoding", given.getEncoding()));
        }
        if (given.getRelease().isPresent()) {
            options.addAll(List.of("--release", given.getRelease().get().toString()));
        }
        if (given.getGeneratedSourceOutputDirectory().isPresent()) {
            options.addAll(List.of("-s", given.getGeneratedSourceOutputDirectory().get().toString()));
        }
        options.addAll(given.getAllCompilerArgs());
        return options;
    }

    private static File compilerHome(Project project, Optional<File> archive) {
        return project.getProviders().of(CompilerHome.class, source -> locate(source.getParameters(), project, archive)).get();
    }

    private static void locate(Installation installation, Project project, Optional<File> archive) {
        JavaToolchainService toolchains = project.getExtensions().getByType(JavaToolchainService.class);
        installation.getExecutable().set(project.getExtensions().getByType(JvouchExtension.class).getExecutable());
        archive.ifPresent(installation.getArchive()::set);
        installation.getStore().set(new File(project.getGradle().getGradleUserHomeDir(), "jvouch"));
        installation.getProjectFolder().set(project.getLayout().getProjectDirectory());
        installation.getJdk().set(
                toolchains.compilerFor(java(project).getToolchain()).get().getMetadata().getInstallationPath());
    }
}
