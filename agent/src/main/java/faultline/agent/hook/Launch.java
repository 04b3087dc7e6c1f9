package faultline.agent.hook;

import faultline.json.Json;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;

/**
 * How the build launched this JVM, so that its tests can be re-run in the same way.
 *
 * <p>It holds the environment, secrets included. So it is written only once a test has failed, and only to the run's
 * private folder.
 */
public final class Launch {
    private static Properties settings;
    private static String startClassPath;
    private static Properties properties;
    private static ClassLoader loader;
    private static Class<?> framework;
    private static volatile boolean hasSnapshot;

    private Launch() {
    }

    public static synchronized void expect(Properties agentSettings) {
        // An extension or script from an earlier release names no such folder.
        settings = agentSettings.containsKey("launches") ? agentSettings : null;
        // Inside Maven's own JVM, the class path is not the tests'.
        startClassPath = System.getProperty("classworlds.conf") == null ? System.getProperty("java.class.path") : null;
        hasSnapshot = false;
    }

    /** By a framework's first event the build has set its properties, and no test has changed them yet. */
    static void snapshot(Object frameworkObject) {
        if (!hasSnapshot) {
            synchronized (Launch.class) {
                properties = (Properties) System.getProperties().clone();
                loader = Thread.currentThread().getContextClassLoader();
                framework = frameworkObject.getClass();
                hasSnapshot = true;
            }
        }
    }

    static synchronized void save() {
        if (settings == null || !hasSnapshot) {
            return;
        }
        Properties known = settings;
        settings = null;
        try {
            Map<String, String> texts = new TreeMap<>();
            for (String name : properties.stringPropertyNames()) {
                texts.put(name, properties.getProperty(name));
            }
            File folder = new File(known.getProperty("launches"));
            new Json()
                    .put("module", known.getProperty("module"))
                    .put("suite", known.getProperty("suite"))
                    .put("started", ManagementFactory.getRuntimeMXBean().getStartTime())
                    .put("arguments", ManagementFactory.getRuntimeMXBean().getInputArguments())
                    .put("class_path", classPath())
                    .put("properties", texts)
                    .put("environment", System.getenv())
                    .save(File.createTempFile("jvm", ".launch", folder));
        } catch (IOException | URISyntaxException | RuntimeException | LinkageError unsaved) {
            // The report then says that the tests could not be re-run.
            return;
        }
    }

    private static Set<File> classPath() throws IOException, URISyntaxException {
        Set<File> entries = new LinkedHashSet<>();
        for (ClassLoader next = loader; next instanceof URLClassLoader; next = next.getParent()) {
            if (next == ClassLoader.getSystemClassLoader() || next.getClass().getName().endsWith("ClassRealm")) {
                break;
            }
            for (URL url : ((URLClassLoader) next).getURLs()) {
                entries.add(new File(url.toURI()));
            }
        }
        if (startClassPath != null) {
            addAll(entries, startClassPath);
            // Gradle's worker on Java 8 extends the class path after the JVM has started.
            addAll(entries, properties.getProperty("java.class.path"));
        }
        // Before version 9, Gradle brings the Platform's launcher in a loader of its own.
        CodeSource launcher = framework.getProtectionDomain().getCodeSource();
        if (launcher != null && framework.getName().startsWith("org.junit.platform")) {
            entries.add(new File(launcher.getLocation().toURI()));
        }
        return entries;
    }

    private static void addAll(Set<File> entries, String classPath) throws IOException, URISyntaxException {
        for (String entry : classPath.split(File.pathSeparator)) {
            File file = new File(entry).getAbsoluteFile();
            if (file.getName().matches("surefirebooter.*\\.jar")) {
                // It only lists the real class path, and Surefire deletes it after the tests.
                try (JarFile jar = new JarFile(file)) {
                    for (String listed : jar.getManifest().getMainAttributes().getValue("Class-Path").split(" ")) {
                        entries.add(new File(file.toURI().resolve(listed)));
                    }
                }
            } else if (!entry.isEmpty()) {
                entries.add(file);
            }
        }
    }
}
