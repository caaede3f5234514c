package jvouch.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import jvouch.build.Jvouch;
import org.gradle.api.GradleException;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/**
 * A folder that Gradle takes for a JDK, whose javac is jvouch. Gradle looks into it before any task runs. It asks a
 * value source again even when it reuses a configuration, so the folder is always there.
 */
public abstract class CompilerHome implements ValueSource<File, CompilerHome.Parameters> {
    /** The installation, and the folder that holds the homes of all installations. */
    public interface Parameters extends Installation, ValueSourceParameters {
        DirectoryProperty getHomes();
    }

    @Override
    public File obtain() {
        try {
            Jvouch jvouch = getParameters().find();
            String name = UUID.nameUUIDFromBytes(jvouch.compilerCommand().getBytes(UTF_8)).toString();
            Path home = getParameters().getHomes().get().getAsFile().toPath().resolve(name);
            Jvouch.writeScript(home.resolve("bin/javac"), jvouch.compilerCommand());
            Jvouch.writeScript(home.resolve("bin/java"), jvouch.launcherCommand());
            return home.toFile();
        } catch (IOException problem) {
            throw new GradleException("jvouch: " + problem.getMessage(), problem);
        }
    }
}
