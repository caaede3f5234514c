package jvouch.maven;

import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Prepares the compilation of the main sources. */
@Mojo(name = "prepare", requiresDependencyResolution = ResolutionScope.COMPILE, threadSafe = true)
public final class PrepareMain extends Preparation {
    public PrepareMain() {
        super(Sources.MAIN);
    }
}
