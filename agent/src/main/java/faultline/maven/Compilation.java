package faultline.maven;

import faultline.json.Json;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.maven.toolchain.Toolchain;

/** One run of the Compiler Plugin. Its settings are private to it and differ by version, so they are read by name. */
final class Compilation {
    private final Object mojo;

    Compilation(Object mojo) {
        this.mojo = mojo;
    }

    Json describe() throws ReflectiveOperationException {
        if (!"javac".equals(get("compilerId")) || Boolean.TRUE.equals(get("multiReleaseOutput"))) {
            throw new UnsupportedOperationException();
        }
        Object classPath = get("compilePath") != null ? get("compilePath") : get("testPath");
        Object processors = get("annotationProcessors");
        Toolchain toolchain = (Toolchain) get("getToolchain");
        File javac = toolchain == null ? null : new File(toolchain.findTool("javac"));
        return new Json()
                .put("sources", get("getCompileSourceRoots"))
                .put("output", get("getOutputDirectory"))
                .put("generated", get("getGeneratedSourcesDirectory"))
                .put("class_path", classPath != null ? classPath : get("classpathElements"))
                .put("processor_path", get("resolveProcessorPathEntries"))
                .put("processors", processors == null ? null : Arrays.asList((Object[]) processors))
                .put("encoding", get("encoding"))
                .put("options", options())
                .put("java_home", javac == null ? null : javac.getParentFile().getParent());
    }

    private List<Object> options() throws ReflectiveOperationException {
        List<Object> options = new ArrayList<>();
        Object release = get("getRelease");
        if (release != null && !"".equals(release)) {
            Collections.addAll(options, "--release", release);
        } else {
            Collections.addAll(options, "-source", get("getSource"), "-target", get("getTarget"));
        }
        String[][] flags = {{"debug", "-g"}, {"parameters", "-parameters"}, {"enablePreview", "--enable-preview"}};
        for (String[] flag : flags) {
            options.add(Boolean.TRUE.equals(get(flag[0])) ? flag[1] : null);
        }
        options.add(get("proc") == null ? null : "-proc:" + get("proc"));
        options.add(get("getCompilerArgument"));
        options.addAll(get("compilerArgs") == null ? Collections.emptyList() : (List<?>) get("compilerArgs"));
        Map<?, ?> named = (Map<?, ?>) get("getCompilerArguments");
        for (Map.Entry<?, ?> option : (named == null ? Collections.emptyMap() : named).entrySet()) {
            String name = option.getKey().toString().replaceFirst("^-?", "-");
            boolean isJoined = name.startsWith("-A") && option.getValue() != null;
            options.add(isJoined ? name + "=" + option.getValue() : name);
            options.add(isJoined ? null : option.getValue());
        }
        options.removeAll(Arrays.asList(null, ""));
        return options;
    }

    /** The value of a field, or of a method without parameters. Null where this version has neither. */
    private Object get(String name) throws ReflectiveOperationException {
        for (Class<?> type = mojo.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field.get(mojo);
                }
            }
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == 0) {
                    method.setAccessible(true);
                    return method.invoke(mojo);
                }
            }
        }
        return null;
    }
}
