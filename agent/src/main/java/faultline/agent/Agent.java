package faultline.agent;

import faultline.agent.hook.Launch;
import faultline.agent.instrument.GradleLauncher;
import faultline.agent.instrument.LoadedEarlier;
import faultline.agent.instrument.Project;
import faultline.agent.instrument.ThreadPatch;
import faultline.agent.instrument.Transformer;
import faultline.agent.probe.Recording;
import faultline.agent.probe.Scopes;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.URLDecoder;
import java.util.Properties;

/**
 * The entry point. The agent prints nothing and throws nothing, since either would disturb the build.
 *
 * <p>It uses no lambdas: the first one in a JVM costs tens of milliseconds.
 */
public final class Agent {
    private static final String GRADLE_LAUNCHER = "gradle-launcher";
    private static final Transformer TRANSFORMER = new Transformer();

    private Agent() {
    }

    /** {@code option} is the URL-encoded path of the settings that the build wrote. */
    public static void premain(String option, Instrumentation instrumentation) {
        try {
            if (GRADLE_LAUNCHER.equals(option)) {
                instrumentation.addTransformer(new GradleLauncher());
                return;
            }
            start(URLDecoder.decode(option, "UTF-8"));
            install(instrumentation);
        } catch (IOException | RuntimeException unrecorded) {
            // The tests run all the same, and faultline reports that their results have no recording.
            return;
        }
    }

    /** For tests that run inside Maven's own JVM. The extension then calls {@link #start} and {@link #stop}. */
    public static void agentmain(String option, Instrumentation instrumentation) {
        install(instrumentation);
    }

    private static void install(Instrumentation instrumentation) {
        instrumentation.addTransformer(TRANSFORMER);
        try {
            ThreadPatch.install(instrumentation);
            LoadedEarlier.install(instrumentation, TRANSFORMER);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError refused) {
            Recording.gap(Recording.Gap.HOOK_FAILED, refused.toString());
        }
    }

    public static void start(String settingsFile) throws IOException {
        Properties settings = new Properties();
        try (InputStream in = new FileInputStream(settingsFile)) {
            settings.load(in);
        }
        File folder = new File(settings.getProperty("recordings"));
        Recording.open(folder, settings.getProperty("module"), settings.getProperty("suite"));
        Scopes.reset();
        Launch.expect(settings);
        TRANSFORMER.watch(new Project(settings));
    }

    public static void stop() throws IOException {
        TRANSFORMER.watch(null);
        Recording.close();
    }
}
