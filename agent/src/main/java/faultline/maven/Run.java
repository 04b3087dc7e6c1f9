package faultline.maven;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/** This build's part in a run of faultline. docs/recording.md describes the files that they exchange. */
final class Run {
    static final String VARIABLE = "FAULTLINE_RUN";
    static final String OFF = "off";

    final String agent;
    final Origins origins;
    private final MavenSession session;
    private final Path runFolder;
    private final Path folder;
    private final Path root;
    /** Whether this build started the run, as after "faultline init maven", and so must ask for the report. */
    private final boolean reports;
    private volatile boolean hasTested;

    private Run(MavenSession session, Path runFolder, boolean reports) throws IOException {
        this.session = session;
        this.runFolder = runFolder;
        this.reports = reports;
        origins = new Origins(session);
        agent = new String(Files.readAllBytes(runFolder.resolve("agent")), StandardCharsets.UTF_8);
        folder = Files.createTempDirectory(runFolder, "maven");
        root = Paths.get(session.getExecutionRootDirectory()).toAbsolutePath().normalize();
    }

    /** Null if nothing is to be recorded, as on a machine without faultline. */
    static Run join(MavenSession session) throws IOException {
        String given = session.getSystemProperties().getProperty("env." + VARIABLE);
        String runFolder = given != null ? given : start();
        if (OFF.equals(runFolder) || runFolder.isEmpty()) {
            return null;
        }
        Run run = new Run(session, Paths.get(runFolder), given == null);
        run.log("root", "", run.root.toString());
        for (MavenProject project : session.getProjects()) {
            if (new File(project.getBuild().getTestSourceDirectory()).exists()
                    || new File(project.getBasedir(), "src/test/kotlin").exists()) {
                run.log("planned", project, "");
            }
        }
        return run;
    }

    private static String start() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try {
            int status = execute(new ProcessBuilder("faultline", "plugin", "start"), printed);
            return status == 0 ? printed.toString("UTF-8").trim() : OFF;
        } catch (IOException notInstalled) {
            return OFF;
        }
    }

    /** Only after a failure, which the agent has marked by noting its launch, so that a green build pays nothing. */
    void describe(List<Compilation> compilations) throws IOException {
        try (DirectoryStream<Path> launches = Files.newDirectoryStream(folder, "*.launch")) {
            if (launches.iterator().hasNext()) {
                Description.save(session, compilations, origins.fromCache(), folder.toFile());
            }
        }
    }

    void finish(boolean failed) throws IOException {
        if (reports) {
            String status = failed ? "failed" : hasTested ? "succeeded" : "untested";
            ProcessBuilder report = new ProcessBuilder("faultline", "plugin", "finish", runFolder.toString(), status);
            execute(report.directory(root.toFile()).redirectErrorStream(true), System.out);
        }
    }

    static int execute(ProcessBuilder command, OutputStream output) throws IOException {
        Process process = command.start();
        try (InputStream in = process.getInputStream()) {
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                output.write(buffer, 0, count);
                output.flush();
            }
            return process.waitFor();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IOException(interrupted);
        }
    }

    void log(String event, MavenProject project, String detail) throws IOException {
        log(event, module(project), detail);
    }

    private synchronized void log(String event, String module, String detail) throws IOException {
        byte[] entry = (event + '\0' + module + '\0' + detail + '\0').getBytes(StandardCharsets.UTF_8);
        Files.write(folder.resolve("journal"), entry, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private String module(MavenProject project) {
        Path base = project.getBasedir() == null ? root : project.getBasedir().toPath().normalize();
        return root.relativize(base).toString().replace(File.separatorChar, '/');
    }

    /** Asks the agent's jar which options a test JVM needs. {@code variables} are those that the build sets for it. */
    List<?> jvmOptions(File settings, String given, Map<?, ?> variables, File workingFolder)
            throws IOException, ReflectiveOperationException {
        Map<Object, Object> environment = new HashMap<>(System.getenv());
        environment.putAll(variables);
        File jar = new File(agent);
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toURI().toURL()}, null)) {
            return (List<?>) loader.loadClass("sun.faultline.TestJvm")
                    .getMethod("options", File.class, File.class, String.class, Map.class, File.class)
                    .invoke(null, jar, settings, given, environment, workingFolder);
        }
    }

    /** Tells the agent where to write, and where every module keeps its classes and sources. */
    File writeSettings(MavenProject tested, String suite, File testClasses) throws IOException {
        hasTested = true;
        Properties settings = new Properties();
        settings.setProperty("recordings", folder.toString());
        settings.setProperty("launches", folder.toString());
        settings.setProperty("root", root.toString());
        settings.setProperty("module", module(tested));
        settings.setProperty("suite", suite);
        int outputs = 0;
        for (MavenProject project : session.getAllProjects()) {
            String tests = project.equals(tested) ? testClasses.getPath() : project.getBuild().getTestOutputDirectory();
            settings.setProperty("output." + outputs + ".test", "true");
            describe(settings, "output." + outputs++, project, tests);
            String key = "output." + outputs++;
            File jar = origins.jarInPlaceOfClasses(project, tested);
            describe(settings, key, project, jar == null ? project.getBuild().getOutputDirectory() : jar.getPath());
            settings.setProperty(key + ".installed", String.valueOf(jar != null && origins.isInstalled(project)));
            List<String> sources = new ArrayList<>(project.getCompileSourceRoots());
            // Plugins for other languages, and annotation processors, do not always declare their folders.
            for (String language : Arrays.asList("kotlin", "groovy", "scala", "aspect")) {
                sources.add(new File(project.getBasedir(), "src/main/" + language).getPath());
            }
            sources.add(new File(project.getBuild().getDirectory(), "generated-sources/annotations").getPath());
            for (int index = 0; index < sources.size(); index++) {
                settings.setProperty(key + ".source." + index, absolute(project, sources.get(index)));
            }
        }
        Path file = Files.createTempFile(folder, "agent", ".properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        return file.toFile();
    }

    private void describe(Properties settings, String key, MavenProject project, String classes) {
        settings.setProperty(key, absolute(project, classes));
        settings.setProperty(key + ".module", module(project));
        settings.setProperty(key + ".build", absolute(project, project.getBuild().getDirectory()));
    }

    private String absolute(MavenProject project, String path) {
        return root.resolve(module(project)).resolve(path).normalize().toString();
    }
}
