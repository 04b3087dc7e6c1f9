package faultline.maven;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.slf4j.LoggerFactory;

/**
 * Adds the agent to each run of Surefire and Failsafe.
 *
 * <p>It changes the configured mojo and not the project's model. So it sees the final argLine, wherever that came
 * from, and nothing of ours can reach a published POM or a build cache's key.
 */
@Named("faultline")
@Singleton
public final class RecordingExtension extends AbstractMavenLifecycleParticipant implements MojoExecutionListener {
    private volatile Run run;
    /** Maven tells no listener of a mojo that fails in the ordinary way, so those are the ones left here. */
    private final Map<MojoExecution, MavenProject> unfinished = new ConcurrentHashMap<>();
    private final List<Compilation> compilations = new CopyOnWriteArrayList<>();

    @Override
    public void afterProjectsRead(MavenSession session) {
        run = null;
        unfinished.clear();
        compilations.clear();
        try {
            run = Run.join(session);
        } catch (IOException problem) {
            warn(problem);
        }
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {
        if (run == null) {
            return;
        }
        unfinished.put(event.getExecution(), event.getProject());
        if ("maven-compiler-plugin".equals(event.getExecution().getArtifactId()) && !isWoven(event.getProject())) {
            compilations.add(new Compilation(event.getMojo()));
        }
        run.origins.note(event.getProject(), event.getExecution(), runsTests(event.getExecution()));
        if (!runsTests(event.getExecution())) {
            return;
        }
        try {
            attach(event.getMojo(), event.getProject(), event.getExecution());
        } catch (IOException | ReflectiveOperationException | RuntimeException problem) {
            warn(problem);
        }
    }

    private void attach(Object mojo, MavenProject project, MojoExecution execution)
            throws IOException, ReflectiveOperationException {
        if ((Boolean) get(mojo, "isSkip") || (Boolean) get(mojo, "isSkipTests") || (Boolean) get(mojo, "isSkipExec")) {
            run.log("skipped", project, "");
            return;
        }
        run.log("tested", project, get(mojo, "getReportsDirectory").toString());
        String id = execution.getExecutionId();
        boolean isUsual = "test".equals(execution.getGoal()) && id.startsWith("default-");
        File testClasses = (File) get(mojo, "getTestClassesDirectory");
        File settings = run.writeSettings(project, isUsual ? "" : execution.getGoal() + "@" + id, testClasses);
        if (!forks(mojo)) {
            InProcess.start(run.agent, settings);
            return;
        }
        // A build that a test starts is that test's subject, and no part of this run.
        Map<Object, Object> environment = new HashMap<>();
        Map<?, ?> configured = (Map<?, ?>) get(mojo, "getEnvironmentVariables");
        if (configured != null) {
            environment.putAll(configured);
        }
        environment.put(Run.VARIABLE, Run.OFF);
        mojo.getClass().getMethod("setEnvironmentVariables", Map.class).invoke(mojo, environment);

        Object configuredArgLine = get(mojo, "getArgLine");
        StringBuilder argLine = new StringBuilder(configuredArgLine == null ? "" : configuredArgLine.toString());
        String given = withLateProperties(argLine.toString(), project);
        File configuredFolder = (File) get(mojo, "getWorkingDirectory");
        File folder = configuredFolder == null ? project.getBasedir() : configuredFolder;
        // Last, because JaCoCo's agent must see classes as they were compiled.
        for (Object option : run.jvmOptions(settings, given, environment, folder)) {
            argLine.append(" \"").append(option).append('"');
        }
        mojo.getClass().getMethod("setArgLine", String.class).invoke(mojo, argLine.toString().trim());
    }

    /** Surefire replaces {@code @{name}} only as it starts the JVM. */
    private static String withLateProperties(String argLine, MavenProject project) {
        String replaced = argLine;
        for (String name : project.getProperties().stringPropertyNames()) {
            replaced = replaced.replace("@{" + name + "}", project.getProperties().getProperty(name));
        }
        return replaced;
    }

    private static boolean forks(Object mojo) throws ReflectiveOperationException {
        // Surefire has had a fork count since 2.14, and a fork mode until 3.
        Object mode = getIfPresent(mojo, "getForkMode");
        return !"never".equals(mode) && !"none".equals(mode) && !"0".equals(getIfPresent(mojo, "getForkCount"));
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        unfinished.remove(event.getExecution());
        afterExecutionFailure(event);
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        try {
            if (run != null && runsTests(event.getExecution()) && !forks(event.getMojo())) {
                InProcess.stop();
            }
        } catch (ReflectiveOperationException | RuntimeException problem) {
            warn(problem);
        }
    }

    @Override
    public void afterSessionEnd(MavenSession session) {
        describe(session);
        if (run == null) {
            return;
        }
        try {
            InProcess.stop();
            for (Map.Entry<MojoExecution, MavenProject> failure : unfinished.entrySet()) {
                MojoExecution execution = failure.getKey();
                if (!runsTests(execution)) {
                    run.log("failed", failure.getValue(), execution.getArtifactId() + ":" + execution.getGoal());
                }
            }
            for (MavenProject project : run.origins.fromCache()) {
                run.log("cached", project, "");
            }
            run.finish(session.getResult().hasExceptions());
        } catch (IOException | ReflectiveOperationException problem) {
            warn(problem);
        }
    }

    /** For re-running failing tests: in the user's build, or in the scratch copy where a version is compiled. */
    private void describe(MavenSession session) {
        String folder = session.getSystemProperties().getProperty("env.FAULTLINE_DESCRIBE");
        try {
            if (run != null) {
                run.describe(compilations);
            } else if (folder != null) {
                Description.save(session, compilations, Collections.emptyList(), new File(folder));
            }
        } catch (IOException | RuntimeException | LinkageError problem) {
            warn(problem);
        }
    }

    /** Then javac alone cannot make the module's classes, and a trial must leave that to Maven. */
    private static boolean isWoven(MavenProject project) {
        for (Plugin plugin : project.getBuildPlugins()) {
            if ("aspectj-maven-plugin".equals(plugin.getArtifactId())) {
                return true;
            }
        }
        return false;
    }

    private static boolean runsTests(MojoExecution execution) {
        String goal = execution.getArtifactId() + ":" + execution.getGoal();
        return "maven-surefire-plugin:test".equals(goal) || "maven-failsafe-plugin:integration-test".equals(goal);
    }

    private static Object get(Object mojo, String getter) throws ReflectiveOperationException {
        return mojo.getClass().getMethod(getter).invoke(mojo);
    }

    private static Object getIfPresent(Object mojo, String getter) throws ReflectiveOperationException {
        try {
            return get(mojo, getter);
        } catch (NoSuchMethodException ofAnotherVersion) {
            return null;
        }
    }

    private static void warn(Throwable problem) {
        LoggerFactory.getLogger(RecordingExtension.class).warn("faultline cannot record: {}", problem.toString());
    }
}
