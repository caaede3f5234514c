package jvouch.maven;

import java.nio.file.Path;
import jvouch.build.Jvouch;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Makes Maven's own compiler plugin run jvouch, so that all of its settings keep their meaning. This happens in the
 * model, since a parent's explicit {@code fork} or {@code executable} would beat any property.
 */
public final class CompilerRedirection extends AbstractMavenLifecycleParticipant {
    private static final String THIS_PLUGIN = "jvouch:jvouch-maven-plugin";

    @Override
    public void afterProjectsRead(MavenSession session) {
        for (MavenProject project : session.getProjects()) {
            Plugin jvouch = project.getPlugin(THIS_PLUGIN);
            Plugin compiler = project.getPlugin(Sources.COMPILER_PLUGIN);
            if (jvouch != null && compiler != null) {
                redirect(compiler, Sources.MAIN.standIn(project));
                for (Sources sources : Sources.values()) {
                    jvouch.addExecution(preparation(jvouch, sources));
                    compiler.getExecutions().stream()
                            .filter(execution -> execution.getGoals().contains(sources.compilerGoal))
                            .forEach(execution -> redirect(execution, sources.standIn(project)));
                }
                jvouch.flushExecutionMap();
            }
        }
    }

    private static PluginExecution preparation(Plugin jvouch, Sources sources) {
        PluginExecution execution = new PluginExecution();
        execution.setId("jvouch-" + sources.preparingGoal);
        execution.setPhase(sources.preparingPhase);
        execution.addGoal(sources.preparingGoal);
        execution.setConfiguration(configurationCopy(jvouch));
        return execution;
    }

    private static void redirect(ConfigurationContainer compiler, Path standIn) {
        Xpp3Dom configuration = configurationCopy(compiler);
        set(configuration, "compilerId", "javac");
        set(configuration, "fork", "true");
        set(configuration, "executable", Jvouch.javacIn(standIn).toString());
        compiler.setConfiguration(configuration);
    }

    /** Modules share what they inherit, so a configuration is never changed in place. */
    private static Xpp3Dom configurationCopy(ConfigurationContainer container) {
        Xpp3Dom configuration = (Xpp3Dom) container.getConfiguration();
        return configuration == null ? new Xpp3Dom("configuration") : new Xpp3Dom(configuration);
    }

    private static void set(Xpp3Dom configuration, String name, String value) {
        if (configuration.getChild(name) == null) {
            configuration.addChild(new Xpp3Dom(name));
        }
        configuration.getChild(name).setValue(value);
    }
}
