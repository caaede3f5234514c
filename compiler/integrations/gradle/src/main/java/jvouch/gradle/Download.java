package jvouch.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jvouch.build.Archive;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.artifacts.ResolveException;

/** Resolves the compiler's archive. */
final class Download {
    private Download() {}

    /**
     * The script that named the plugin's version has the plugin's repositories, and it may be a parent's. A convention
     * plugin leaves no such script, so the project's own repositories are tried last.
     */
    static Optional<File> archive(Project project) {
        Optional<Archive> archive = released();
        if (archive.isEmpty()) {
            return Optional.empty();
        }
        List<ConfigurationContainer> places = new ArrayList<>();
        for (Project holder = project; holder != null; holder = holder.getParent()) {
            places.add(holder.getBuildscript().getConfigurations());
        }
        places.add(project.getConfigurations());
        for (ConfigurationContainer place : places) {
            Dependency dependency = project.getDependencies().create(archive.get().gradleCoordinates());
            try {
                return Optional.of(place.detachedConfiguration(dependency).getSingleFile());
            } catch (ResolveException problem) {
                project.getLogger().info("jvouch: the compiler is not in these repositories", problem);
            }
        }
        project.getLogger().warn("jvouch: cannot resolve {}, so the jvouch on the PATH is used", archive.get().gradleCoordinates());
        return Optional.empty();
    }

    private static Optional<Archive> released() {
        try {
            return Archive.forThisMachine();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
