package jvouch.gradle;

import org.gradle.api.provider.Property;

/** The {@code jvouch} block of a build script. */
public interface JvouchExtension {
    /**
     * A jvouch to run in place of the plugin's own: a name on the PATH, or a path. The default is the property
     * {@code jvouch.executable}.
     */
    Property<String> getExecutable();
}
