package jvouch.gradle;

import java.io.IOException;
import java.nio.file.Path;
import jvouch.build.Archive;
import jvouch.build.Jvouch;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;

/** Which jvouch and which JDK a project is compiled with. */
public interface Installation {
    @Internal
    Property<String> getExecutable();

    @Internal
    DirectoryProperty getProjectFolder();

    @Internal
    DirectoryProperty getJdk();

    /** The compiler's archive, if no executable is named and a repository has it. */
    @Internal
    RegularFileProperty getArchive();

    /** The folder where the plugin keeps what it unpacks. */
    @Internal
    DirectoryProperty getStore();

    default Jvouch find() throws IOException {
        Path folder = getProjectFolder().get().getAsFile().toPath();
        Path executable;
        if (getExecutable().isPresent()) {
            executable = Jvouch.named(getExecutable().get(), folder);
        } else if (getArchive().isPresent()) {
            Path zip = getArchive().get().getAsFile().toPath();
            executable = Archive.forThisMachine().orElseThrow().unpack(zip, getStore().get().getAsFile().toPath());
        } else {
            executable = Jvouch.onPath(folder);
        }
        return new Jvouch(executable, getJdk().get().getAsFile().toPath());
    }
}
