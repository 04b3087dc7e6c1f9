package faultline.agent.instrument;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A module's compiled classes: a folder, or its jar if this build did not compile it. */
final class Output {
    final File classes;
    final String module;
    final boolean isTest;
    /** Whether it is a jar from a repository, which may be of other sources than the checkout's. */
    final boolean isInstalled;
    final File buildFolder;
    final List<File> sourceRoots = new ArrayList<>();
    /** Null for a folder. */
    private final ZipFile jar;

    Output(Properties settings, String key) throws IOException {
        classes = new File(settings.getProperty(key));
        module = settings.getProperty(key + ".module");
        isTest = Boolean.parseBoolean(settings.getProperty(key + ".test"));
        isInstalled = Boolean.parseBoolean(settings.getProperty(key + ".installed"));
        buildFolder = new File(settings.getProperty(key + ".build"));
        for (int index = 0; settings.containsKey(key + ".source." + index); index++) {
            sourceRoots.add(new File(settings.getProperty(key + ".source." + index)));
        }
        jar = classes.isFile() ? new ZipFile(classes) : null;
    }

    boolean isJar() {
        return jar != null;
    }

    boolean hasPackage(String path) {
        return jar == null ? new File(classes, path).isDirectory() : jar.getEntry(path + "/") != null;
    }

    boolean holds(String className) {
        return jar == null ? classFile(className).isFile() : jar.getEntry(className + ".class") != null;
    }

    byte[] read(String className) throws IOException {
        if (jar == null) {
            return Files.readAllBytes(classFile(className).toPath());
        }
        ZipEntry entry = jar.getEntry(className + ".class");
        byte[] bytes = new byte[(int) entry.getSize()];
        try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
            in.readFully(bytes);
        }
        return bytes;
    }

    File classFile(String className) {
        return new File(classes, className + ".class");
    }
}
