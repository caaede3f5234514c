package jvouch.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** An installed jvouch, together with the JDK whose javac it is to run. */
public final class Jvouch {
    private final Path executable;
    private final Path jdk;

    private Jvouch(Path executable, Path jdk) {
        this.executable = executable;
        this.jdk = jdk;
    }

    /** Finds a bare name on the PATH, and any other from the folder {@code base}. */
    public static Jvouch find(String name, Path base, Path jdk) throws IOException {
        String folders = name.contains(File.separator) ? "" : System.getenv().getOrDefault("PATH", "");
        for (String folder : folders.split(File.pathSeparator)) {
            Path candidate = base.resolve(folder).resolve(name);
            if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                return new Jvouch(candidate.toAbsolutePath(), jdk);
            }
        }
        throw new IOException("cannot find " + name + ": put jvouch on the PATH, or set jvouch.executable");
    }

    /** A digest of what decides verdicts besides the code: jvouch itself, its settings, sidecars and the baseline. */
    public String fingerprint(Path projectFolder, Path argumentFile, String... flags) throws IOException {
        List<String> command = new ArrayList<>(List.of(executable.toString(), "fingerprint", "@" + argumentFile));
        command.addAll(List.of(flags));
        ProcessBuilder builder = new ProcessBuilder(command).directory(projectFolder.toFile());
        builder.redirectErrorStream(true).environment().put("JAVA_HOME", jdk.toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output.strip());
        }
        return output;
    }

    /** The shell command that stands for javac. */
    public String compilerCommand() {
        return "JAVA_HOME=" + quoted(jdk) + " exec " + quoted(executable) + " \"$@\"";
    }

    /** The shell command that stands for java. */
    public String launcherCommand() {
        return "exec " + quoted(jdk.resolve("bin/java")) + " \"$@\"";
    }

    /** A path as one word of a shell script. */
    public static String quoted(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }

    /** Writes a shell script so that a build running beside this one never sees half of it. */
    public static void writeScript(Path file, String commands) throws IOException {
        String text = "#!/bin/sh\n" + commands + "\n";
        if (Files.isExecutable(file) && Files.readString(file).equals(text)) {
            return;
        }
        Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "script", null);
        Files.writeString(partial, text);
        Files.setPosixFilePermissions(partial, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
