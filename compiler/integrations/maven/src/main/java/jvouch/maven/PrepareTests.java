package jvouch.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Prepares the compilation of the test sources. */
@Mojo(name = "prepare-tests", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
public final class PrepareTests extends Preparation {
    public PrepareTests() {
        super(Sources.TEST);
    }
}
