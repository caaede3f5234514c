package jvouch.gradle;

import org.gradle.api.provider.Property;

/** The {@code jvouch} block of a build script. */
public interface JvouchExtension {
    /** The jvouch program: a name on the PATH, or a path. The default is the property {@code jvouch.executable}. */
    Property<String> getExecutable();
}
