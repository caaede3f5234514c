package jvouch.maven;

import static java.util.stream.Collectors.toList;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.inject.Inject;
import jvouch.build.Archive;
import jvouch.build.ArgumentFile;
import jvouch.build.Jvouch;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/**
 * Runs just before the compiler plugin, which goes by time stamps and knows nothing of contracts. Unless exactly
 * these inputs have been proved, it makes that plugin compile every source again.
 */
abstract class Preparation extends AbstractMojo {
    /** A jvouch to run in place of the plugin's own: a name on the PATH, or a path. */
    @Parameter(property = "jvouch.executable")
    private String executable;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    @Inject
    private ToolchainManager toolchains;

    @Inject
    private RepositorySystem repositories;

    private final Sources sources;

    Preparation(Sources sources) {
        this.sources = sources;
    }

    @Override
    public final void execute() throws MojoExecutionException {
        try {
            prepare();
        } catch (IOException | DependencyResolutionRequiredException problem) {
            throw new MojoExecutionException("jvouch: " + problem.getMessage(), problem);
        }
    }

    private void prepare() throws IOException, DependencyResolutionRequiredException {
        Path folder = project.getBasedir().toPath();
        Jvouch jvouch = new Jvouch(locate(folder), jdk());
        CompilerSettings settings = new CompilerSettings(session, project, sources);
        List<File> classPath = files(sources.classPath(project).stream(), sources.output(project));
        List<File> roots = files(sources.roots(project).stream(), sources.generated(project).toString());

        Path arguments = sources.file(project, "args");
        List<String> options = settings.options();
        options.addAll(List.of("-s", sources.generated(project).toString()));
        ArgumentFile.write(arguments, options, classPath, roots);
        String inputs = jvouch.fingerprint(folder, arguments, "--with-code") + settings.describe();
        // The receipt tells that jvouch has accepted the recorded inputs, so it goes before they change.
        Path recorded = sources.file(project, "inputs");
        Path receipt = sources.file(project, "proved");
        if (!Files.exists(receipt) || !Files.exists(recorded) || !Files.readString(recorded).equals(inputs)) {
            Files.deleteIfExists(receipt);
            for (File root : roots) {
                removeClassFiles(root.toPath());
            }
            Files.writeString(recorded, inputs);
        }
        jvouch.standIn(folder, sources.standIn(project), "--receipt", receipt.toString());
    }

    /** The named executable, else the one from the plugin's repository, else the one on the PATH. */
    private Path locate(Path folder) throws IOException {
        if (executable != null) {
            return Jvouch.named(executable, folder);
        }
        Optional<Archive> archive = Archive.forThisMachine();
        if (archive.isPresent()) {
            DefaultArtifact artifact = new DefaultArtifact(archive.get().mavenCoordinates());
            ArtifactRequest request = new ArtifactRequest(artifact, project.getRemotePluginRepositories(), null);
            try {
                File zip = repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile();
                Path local = session.getRepositorySession().getLocalRepository().getBasedir().toPath();
                return archive.get().unpack(zip.toPath(), local.resolve(".cache").resolve("jvouch"));
            } catch (ArtifactResolutionException problem) {
                getLog().warn("The jvouch on the PATH is used. " + problem.getMessage());
            }
        }
        return Jvouch.onPath(folder);
    }

    private static List<File> files(Stream<String> paths, String except) {
        return paths.map(File::new).filter(file -> !file.equals(new File(except))).collect(toList());
    }

    private Path jdk() {
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
        String javac = toolchain == null ? null : toolchain.findTool("javac");
        return javac == null ? Path.of(System.getProperty("java.home")) : Path.of(javac).getParent().getParent();
    }

    /** A source with no class file is stale. What other compilers wrote into the same folder stays. */
    private void removeClassFiles(Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            return;
        }
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Path source : files.filter(file -> file.toString().endsWith(".java")).collect(toList())) {
                String classFile = root.relativize(source).toString().replaceFirst("java$", "class");
                Files.deleteIfExists(Path.of(sources.output(project), classFile));
            }
        }
    }
}
