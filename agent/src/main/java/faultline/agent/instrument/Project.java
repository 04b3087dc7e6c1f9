package faultline.agent.instrument;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Which classes are the build's own, and where their sources are.
 *
 * <p>A class is the build's if a module has compiled one of its name. That holds however it is loaded: from the
 * module's jar, a nested jar, or a loader that rewrites it.
 */
public final class Project {
    /** A production source file. {@code location} and {@code digest} are empty where it was not found. */
    static final class Source {
        final String path;
        final String module;
        String location = "";
        String digest = "";
        boolean isGenerated;

        Source(String path, String module) {
            this.path = path;
            this.module = module;
        }
    }

    private static final int SOURCES_KEPT = 128;

    private final Path root;
    private final Map<String, List<Output>> outputsByPackage = new ConcurrentHashMap<>();
    /** The files used last. A file's classes tend to load together, and all files would take too much heap. */
    private final Map<File, Source> sources = Collections.synchronizedMap(
            new LinkedHashMap<File, Source>(SOURCES_KEPT, 1, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<File, Source> eldest) {
                    return size() > SOURCES_KEPT;
                }
            });

    public Project(Properties settings) throws IOException {
        root = new File(settings.getProperty("root")).toPath();
        List<Output> outputs = new ArrayList<>();
        for (int index = 0; settings.containsKey("output." + index); index++) {
            Output output = new Output(settings, "output." + index);
            outputs.add(output.module.equals(settings.getProperty("module")) ? 0 : outputs.size(), output);
        }
        outputsByPackage.put("", outputs);
    }

    /** The output that a class comes from, or null for a class of the JDK or a library. */
    Output outputOf(String className, ProtectionDomain domain) {
        List<Output> outputs = outputsWith(packageOf(className));
        if (outputs.isEmpty()) {
            return null;
        }
        Path origin = origin(domain);
        Output best = null;
        for (Output output : outputs) {
            if (output.holds(className)
                    && (best == null || closeness(output, origin) > closeness(best, origin))) {
                best = output;
            }
        }
        return best;
    }

    /** Whether any output has the package of this class. */
    boolean mayHold(String className) {
        return !outputsWith(packageOf(className)).isEmpty();
    }

    /** 2 if the class was loaded from the output itself, 1 if from elsewhere in its build folder, and otherwise 0. */
    private static int closeness(Output output, Path origin) {
        if (output.classes.toPath().equals(origin)) {
            return 2;
        }
        return origin != null && origin.startsWith(output.buildFolder.toPath()) ? 1 : 0;
    }

    /** Whether the class comes from a jar built elsewhere, such as an installed copy of a module, and differs. */
    boolean isOtherVersion(Output output, String className, ProtectionDomain domain) throws IOException {
        if (output.isInstalled) {
            return true;
        }
        Path origin = origin(domain);
        if (origin == null || closeness(output, origin) > 0 || !origin.toString().endsWith(".jar")) {
            return false;
        }
        try (ZipFile jar = new ZipFile(origin.toFile())) {
            ZipEntry entry = jar.getEntry(className + ".class");
            CRC32 compiled = new CRC32();
            compiled.update(output.read(className));
            return entry != null && entry.getCrc() != compiled.getValue();
        }
    }

    private static Path origin(ProtectionDomain domain) {
        CodeSource code = domain == null ? null : domain.getCodeSource();
        URL location = code == null ? null : code.getLocation();
        try {
            return location != null && "file".equals(location.getProtocol())
                    ? new File(location.toURI()).toPath() : null;
        } catch (URISyntaxException | IllegalArgumentException notAPath) {
            return null;
        }
    }

    /** Narrows package by package, so that a library's classes cost one map look-up each. */
    private List<Output> outputsWith(String packagePath) {
        List<Output> outputs = outputsByPackage.get(packagePath);
        if (outputs == null) {
            outputs = new ArrayList<>(0);
            for (Output output : outputsWith(packageOf(packagePath))) {
                if (output.hasPackage(packagePath)) {
                    outputs.add(output);
                }
            }
            outputsByPackage.put(packagePath, outputs);
        }
        return outputs;
    }

    private static String packageOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    Source source(Output output, String className, String fileName) throws IOException {
        String path = className.substring(0, className.lastIndexOf('/') + 1) + fileName;
        File key = new File(output.classes, path);
        Source source = sources.get(key);
        if (source == null) {
            source = new Source(path, output.module);
            File file = find(output, path);
            // A jar may also hold generated code and whole libraries.
            source.isGenerated = output.isJar();
            if (file != null) {
                source.isGenerated = file.toPath().startsWith(output.buildFolder.toPath());
                source.location = relative(file.toPath());
                source.digest = digest(Files.readAllBytes(file.toPath()));
            }
            sources.put(key, source);
        }
        return source;
    }

    private String relative(Path file) {
        boolean isOnSameDrive = file.getRoot().equals(root.getRoot());
        return isOnSameDrive ? root.relativize(file).toString().replace(File.separatorChar, '/') : "";
    }

    private static File find(Output output, String path) {
        for (File sourceRoot : output.sourceRoots) {
            File file = new File(sourceRoot, path);
            if (file.isFile()) {
                return file;
            }
        }
        // Kotlin projects leave out the folders of the root package.
        int slash = path.indexOf('/');
        return slash < 0 || path.endsWith(".java") ? null : find(output, path.substring(slash + 1));
    }

    /** Ignores carriage returns, so that checkouts on Windows and Linux agree. */
    private static String digest(byte[] text) {
        int length = 0;
        for (byte next : text) {
            if (next != '\r') {
                text[length++] = next;
            }
        }
        CRC32 checksum = new CRC32();
        checksum.update(text, 0, length);
        return Long.toHexString((long) length << Integer.SIZE | checksum.getValue());
    }
}
