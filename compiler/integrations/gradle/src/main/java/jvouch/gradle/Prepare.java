package jvouch.gradle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jvouch.build.ArgumentFile;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Writes a compilation's argument file for the editor, and the fingerprint that its compile task depends on. */
@UntrackedTask(because = "only jvouch knows which settings, sidecars and baseline apply")
public abstract class Prepare extends DefaultTask implements Installation {
    @Internal
    public abstract ListProperty<String> getCompilerOptions();

    @Internal
    public abstract ConfigurableFileCollection getClassPath();

    @Internal
    public abstract ConfigurableFileCollection getSourceRoots();

    @OutputFile
    public abstract RegularFileProperty getArgumentFile();

    @OutputFile
    public abstract RegularFileProperty getFingerprint();

    @TaskAction
    public void prepare() throws IOException {
        Path arguments = getArgumentFile().get().getAsFile().toPath();
        ArgumentFile.write(
                arguments, getCompilerOptions().get(), getClassPath().getFiles(), getSourceRoots().getFiles());
        String fingerprint = find().fingerprint(getProjectFolder().get().getAsFile().toPath(), arguments);
        Files.writeString(getFingerprint().get().getAsFile().toPath(), fingerprint);
    }
}
