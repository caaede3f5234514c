package jvouch.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A jvouch executable, together with the JDK whose javac it is to run. */
public final class Jvouch {
    static final String SUFFIX = File.separatorChar == '\\' ? ".exe" : "";

    private final Path executable;
    private final Path jdk;

    public Jvouch(Path executable, Path jdk) {
        this.executable = executable.toAbsolutePath();
        this.jdk = jdk;
    }

    /** The program that the setting names: a bare name on the PATH, or a path from the folder {@code base}. */
    public static Path named(String name, Path base) throws IOException {
        return search(name, base).orElseThrow(() -> new IOException("cannot find " + name + ", which jvouch.executable names"));
    }

    /** What serves when the plugin cannot bring its own compiler. */
    public static Path onPath(Path base) throws IOException {
        return search("jvouch", base).orElseThrow(() -> new IOException("the plugin's repository has no compiler for "
                + Archive.platform() + ": put jvouch on the PATH, or set jvouch.executable"));
    }

    private static Optional<Path> search(String name, Path base) {
        boolean isPath = name.contains("/") || name.contains(File.separator);
        String folders = isPath ? "" : Optional.ofNullable(System.getenv("PATH")).orElse("");
        // Unlike Path, File tolerates the quotes and other debris that a PATH may hold.
        return Stream.of(folders.split(File.pathSeparator))
                .flatMap(folder -> Stream.of(name + SUFFIX, name).map(file -> folder.isEmpty() ? new File(file) : new File(folder, file)))
                .map(file -> file.isAbsolute() ? file : new File(base.toFile(), file.getPath()))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::toPath)
                .findFirst();
    }

    /** The compiler in a folder that {@link #standIn} has made. */
    public static Path javacIn(Path standIn) {
        return standIn.resolve("bin").resolve("javac" + SUFFIX);
    }

    /** A name that differs for each pair of an executable and a JDK. */
    public String identity() {
        return UUID.nameUUIDFromBytes((executable + "\n" + jdk).getBytes(UTF_8)).toString();
    }

    /** A digest of what decides verdicts besides the code: jvouch itself, its settings, sidecars and the baseline. */
    public String fingerprint(Path projectFolder, Path argumentFile, String... flags) throws IOException {
        return run(projectFolder, List.of("fingerprint", "@" + argumentFile), flags);
    }

    /** Makes a folder that passes for the JDK, and whose javac is jvouch. */
    public void standIn(Path projectFolder, Path folder, String... flags) throws IOException {
        run(projectFolder, List.of("stand-in", folder.toString(), "--compiler", executable.toString()), flags);
    }

    private String run(Path projectFolder, List<String> arguments, String... flags) throws IOException {
        List<String> command = new ArrayList<>(List.of(executable.toString()));
        command.addAll(arguments);
        command.addAll(List.of(flags));
        ProcessBuilder builder = new ProcessBuilder(command).directory(projectFolder.toFile());
        builder.redirectErrorStream(true).environment().put("JAVA_HOME", jdk.toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(executable + " " + arguments.get(0) + ": " + output.strip());
        }
        return output;
    }
}
