package faultline.maven;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;

/** Records tests that run inside Maven's own JVM, with forkCount=0. */
public final class InProcess {
    private static final String AGENT = "sun.faultline.Agent";
    private static boolean attached;

    private InProcess() {
    }

    static synchronized void start(String agent, File settings) throws IOException, ReflectiveOperationException {
        if (!attached) {
            attach(agent);
            attached = true;
        }
        Class.forName(AGENT, true, null).getMethod("start", String.class).invoke(null, settings.getPath());
    }

    static synchronized void stop() throws ReflectiveOperationException {
        if (attached) {
            Class.forName(AGENT, true, null).getMethod("stop").invoke(null);
        }
    }

    /** A JVM may not attach to itself, so a short-lived one runs {@link #main}. */
    private static void attach(String agent) throws IOException {
        String home = System.getProperty("java.home");
        File extension;
        try {
            extension = new File(InProcess.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException problem) {
            throw new IOException(problem);
        }
        // Java 8 keeps the attach API in tools.jar.
        String classPath = extension + File.pathSeparator + new File(home, "../lib/tools.jar");
        String pid = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
        String java = new File(home, "bin/java").getPath();
        ProcessBuilder command = new ProcessBuilder(java, "-cp", classPath, InProcess.class.getName(), pid, agent);
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        if (Run.execute(command.redirectErrorStream(true), printed) != 0) {
            throw new IOException("the agent did not attach to Maven's JVM: " + printed.toString("UTF-8"));
        }
    }

    /** Loads the agent {@code arguments[1]} into the Maven process {@code arguments[0]} that started this one. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName("com.sun.tools.attach.VirtualMachine");
        Object machine = type.getMethod("attach", String.class).invoke(null, arguments[0]);
        type.getMethod("loadAgent", String.class).invoke(machine, arguments[1]);
        type.getMethod("detach").invoke(machine);
    }
}
