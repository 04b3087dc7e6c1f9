package faultline.maven;

import faultline.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Tells the binary how to rebuild this project in a scratch copy. src/build/description.rs explains each field. */
final class Description {
    private Description() {
    }

    static void save(MavenSession session, List<Compilation> compilations, List<MavenProject> cached, File folder)
            throws IOException {
        List<Json> modules = new ArrayList<>();
        List<Json> suites = new ArrayList<>();
        for (MavenProject project : session.getAllProjects()) {
            modules.add(module(project, cached.contains(project)));
            suites.add(suite(project));
        }
        List<Json> compiled = new ArrayList<>();
        for (Compilation compilation : compilations) {
            try {
                compiled.add(compilation.describe());
            } catch (ReflectiveOperationException | RuntimeException ofAnotherCompiler) {
                // Maven itself then compiles these sources for each trial.
                continue;
            }
        }
        new Json().put("command", command(session))
                .put("folder", session.getExecutionRootDirectory())
                .put("java_home", System.getProperty("java.home"))
                .put("modules", modules).put("compilations", compiled).put("suites", suites)
                .save(new File(folder, "maven.description"));
    }

    /** This Maven with the options that it was given, and no goal. */
    private static List<String> command(MavenSession session) {
        MavenExecutionRequest request = session.getRequest();
        File home = new File(System.getProperty("maven.home"));
        String script = File.separatorChar == '/' ? "bin/mvn" : "bin/mvn.cmd";
        List<String> words = new ArrayList<>(Arrays.asList(new File(home, script).getPath(), "--batch-mode", "--quiet",
                "--file", request.getPom().getPath(), "-Dmaven.repo.local=" + request.getLocalRepositoryPath()));
        addFile(words, "--settings", request.getUserSettingsFile());
        addFile(words, "--toolchains", request.getUserToolchainsFile());
        if (request.isOffline()) {
            words.add("--offline");
        }
        for (String profile : request.getActiveProfiles()) {
            words.add("-P" + profile);
        }
        for (String profile : request.getInactiveProfiles()) {
            words.add("-P-" + profile);
        }
        if (session.getProjects().size() < session.getAllProjects().size()) {
            for (MavenProject project : session.getProjects()) {
                words.addAll(Arrays.asList("--projects", project.getGroupId() + ":" + project.getArtifactId()));
            }
        }
        // However it was given, this list holds our extension.
        words.add("-Dmaven.ext.class.path=" + session.getUserProperties().getProperty("maven.ext.class.path",
                session.getSystemProperties().getProperty("maven.ext.class.path")));
        for (String name : session.getUserProperties().stringPropertyNames()) {
            // Maven 4 lists what it defines for itself among the user's properties.
            if (!name.matches("maven\\.(ext\\.class\\.path|repo\\.local)|session\\..*|maven\\.(project|user)\\..*")) {
                words.add("-D" + name + "=" + session.getUserProperties().getProperty(name));
            }
        }
        return words;
    }

    private static void addFile(List<String> words, String option, File file) {
        if (file != null && file.isFile()) {
            words.addAll(Arrays.asList(option, file.getAbsolutePath()));
        }
    }

    private static Json module(MavenProject project, boolean isFromCache) {
        File classes = new File(project.getBuild().getOutputDirectory());
        File testClasses = new File(project.getBuild().getTestOutputDirectory());
        List<Json> resources = new ArrayList<>();
        addResources(resources, project.getResources(), project, classes);
        addResources(resources, project.getTestResources(), project, testClasses);
        Map<Object, Object> jars = new TreeMap<>();
        String jar = new File(project.getBuild().getDirectory(), project.getBuild().getFinalName()).getPath();
        // The build cache restores the jars alone.
        if (!isFromCache) {
            jars.put(jar + ".jar", Arrays.asList(classes));
            jars.put(jar + "-tests.jar", Arrays.asList(testClasses));
        }
        return new Json().put("name", project.getArtifactId()).put("folder", project.getBasedir())
                .put("outputs", Arrays.asList(classes, testClasses)).put("jars", jars).put("resources", resources);
    }

    private static void addResources(List<Json> all, List<Resource> resources, MavenProject project, File output) {
        for (Resource resource : resources) {
            String target = resource.getTargetPath() == null ? "" : resource.getTargetPath();
            Path folder = project.getBasedir().toPath().resolve(resource.getDirectory());
            all.add(new Json()
                    .put("folder", folder.normalize().toString())
                    .put("output", output.toPath().resolve(target).normalize().toString())
                    .put("may_filter", resource.isFiltering()));
        }
    }

    /** What the POM gives the test JVM. The binary applies the difference between two versions to a launch. */
    private static Json suite(MavenProject project) {
        List<File> libraries = new ArrayList<>();
        // The artifacts in view are those of the last goal's scope.
        project.setArtifactFilter(new ScopeArtifactFilter("test"));
        for (Artifact artifact : project.getArtifacts()) {
            if (artifact.getFile() != null && artifact.getArtifactHandler().isAddedToClasspath()) {
                libraries.add(artifact.getFile());
            }
        }
        String argLine = project.getProperties().getProperty("argLine", "");
        Map<String, String> properties = new TreeMap<>();
        Map<String, String> environment = new TreeMap<>();
        StringBuilder rest = new StringBuilder();
        for (String name : Arrays.asList("surefire", "failsafe")) {
            Plugin plugin = project.getPlugin("org.apache.maven.plugins:maven-" + name + "-plugin");
            if (plugin == null) {
                continue;
            }
            Xpp3Dom settings = (Xpp3Dom) plugin.getConfiguration();
            for (Xpp3Dom setting : settings == null ? new Xpp3Dom[0] : settings.getChildren()) {
                if ("argLine".equals(setting.getName()) && setting.getValue() != null) {
                    argLine = setting.getValue();
                } else if (setting.getName().endsWith("Variables")) {
                    for (Xpp3Dom entry : setting.getChildren()) {
                        (setting.getName().startsWith("env") ? environment : properties)
                                .put(entry.getName(), entry.getValue() == null ? "" : entry.getValue());
                    }
                } else {
                    rest.append(setting);
                }
            }
            for (PluginExecution execution : plugin.getExecutions()) {
                rest.append(execution.getId().startsWith("default-") ? "" : execution.getConfiguration());
            }
        }
        return new Json().put("folder", project.getBasedir()).put("class_path", libraries).put("arg_line", argLine)
                .put("properties", properties).put("environment", environment).put("rest", rest);
    }
}
