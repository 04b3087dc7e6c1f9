package faultline.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.BuildSuccess;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/**
 * Knows where each module's classes come from in this build: its compiler, Maven's build cache, or a repository.
 *
 * <p>The cache tells no listener of the goals that it spares, and restores a module's jar but not its classes folder.
 */
final class Origins {
    private final MavenSession session;
    private final Set<MavenProject> compiled = ConcurrentHashMap.newKeySet();
    private final Set<MavenProject> tested = ConcurrentHashMap.newKeySet();

    Origins(MavenSession session) {
        this.session = session;
    }

    void note(MavenProject project, MojoExecution execution, boolean runsTests) {
        if (runsTests) {
            tested.add(project);
        } else if (execution.getGoal().endsWith("compile") || execution.getGoal().endsWith("Compile")) {
            compiled.add(project);
        }
    }

    /** Whether the build leaves the module out, as with -pl, and takes it from a repository. */
    boolean isInstalled(MavenProject module) {
        return !session.getProjects().contains(module);
    }

    /** The jar that {@code user} gets the module's classes from in place of their folder, or null. */
    File jarInPlaceOfClasses(MavenProject module, MavenProject user) {
        // The agent compares an installed jar with the classes of an earlier build, where there are any.
        boolean hasClasses = new File(module.getBuild().getOutputDirectory()).isDirectory();
        if (compiled.contains(module) || isInstalled(module) && hasClasses) {
            return null;
        }
        for (Artifact artifact : user.getArtifacts()) {
            if (artifact.getArtifactId().equals(module.getArtifactId())
                    && artifact.getGroupId().equals(module.getGroupId()) && !artifact.hasClassifier()) {
                File file = artifact.getFile();
                return file != null && file.isFile() && file.getName().endsWith(".jar") ? file : null;
            }
        }
        return null;
    }

    /** Once the build has ended: the modules that succeeded without running the goals that were asked for. */
    List<MavenProject> fromCache() {
        List<MavenProject> cached = new ArrayList<>();
        for (MavenProject module : session.getProjects()) {
            if (isFromCache(module)) {
                cached.add(module);
            }
        }
        return cached;
    }

    private boolean isFromCache(MavenProject module) {
        boolean wereTestsAskedFor = !tested.isEmpty() || module.hasLifecyclePhase("package");
        return wereTestsAskedFor && !compiled.contains(module) && !tested.contains(module)
                && !"pom".equals(module.getPackaging())
                && session.getResult().getBuildSummary(module) instanceof BuildSuccess;
    }
}
