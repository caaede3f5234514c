package jvouch.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import jvouch.build.Jvouch;
import org.gradle.api.GradleException;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/**
 * A folder that Gradle takes for a JDK, whose javac is jvouch. Gradle looks into it before any task runs. It asks a
 * value source again even when it reuses a configuration, so the folder is always there.
 */
public abstract class CompilerHome implements ValueSource<File, CompilerHome.Parameters> {
    /** The installation to stand in for. */
    public interface Parameters extends Installation, ValueSourceParameters {}

    @Override
    public File obtain() {
        try {
            Jvouch jvouch = getParameters().find();
            Path home = getParameters().getStore().get().getAsFile().toPath().resolve("jdk-" + jvouch.identity());
            jvouch.standIn(getParameters().getProjectFolder().get().getAsFile().toPath(), home);
            return home.toFile();
        } catch (IOException problem) {
            throw new GradleException("jvouch: " + problem.getMessage(), problem);
        }
    }
}
