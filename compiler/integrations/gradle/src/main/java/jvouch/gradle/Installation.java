package jvouch.gradle;

import java.io.IOException;
import jvouch.build.Jvouch;
import org.gradle.api.file.DirectoryProperty;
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

    default Jvouch find() throws IOException {
        return Jvouch.find(
                getExecutable().get(),
                getProjectFolder().get().getAsFile().toPath(),
                getJdk().get().getAsFile().toPath());
    }
}
