package faultline.runner;

import faultline.agent.hook.Traces;
import faultline.json.Json;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles Java on request. It stays warm between trials, with its jars open and its processors loaded. */
public final class Javac {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

    private final StandardJavaFileManager files;
    private final ClassLoader processors;

    private Javac(Request request) throws IOException {
        Charset encoding = request.has("encoding") ? Charset.forName(request.one("encoding")) : null;
        files = COMPILER.getStandardFileManager(null, Locale.ROOT, encoding);
        files.setLocation(StandardLocation.CLASS_PATH, asFiles(request.all("class_path")));
        // Otherwise javac would look for sources on the class path.
        files.setLocation(StandardLocation.SOURCE_PATH, Collections.<File>emptyList());
        List<URL> path = new ArrayList<>();
        for (File entry : asFiles(request.all("processor_path"))) {
            path.add(entry.toURI().toURL());
        }
        processors = new URLClassLoader(path.toArray(new URL[0]));
    }

    public static void main(String[] arguments) throws IOException {
        Channel channel = Channel.open();
        Map<String, Javac> byCompilation = new HashMap<>();
        while (true) {
            Request request = channel.next();
            try {
                String name = request.one("compilation");
                if (!byCompilation.containsKey(name)) {
                    byCompilation.put(name, new Javac(request));
                }
                channel.answer(new Json().put("errors", byCompilation.get(name).compile(request)));
            } catch (Throwable problem) {
                channel.answer(new Json().put("problem", Traces.print(problem)));
            }
        }
    }

    private List<Json> compile(Request request) throws IOException, ReflectiveOperationException {
        files.setLocation(StandardLocation.CLASS_OUTPUT, asFiles(request.all("classes")));
        files.setLocation(StandardLocation.SOURCE_OUTPUT, asFiles(request.all("generated")));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        JavaCompiler.CompilationTask task = COMPILER.getTask(new StringWriter(), files, diagnostics,
                request.all("option"), null, files.getJavaFileObjectsFromStrings(request.all("source")));
        List<Processor> chosen = new ArrayList<>();
        for (String name : request.all("processor")) {
            chosen.add((Processor) processors.loadClass(name).getConstructor().newInstance());
        }
        if (chosen.isEmpty()) {
            for (Processor processor : ServiceLoader.load(Processor.class, processors)) {
                chosen.add(processor);
            }
        }
        task.setProcessors(chosen);
        boolean hasCompiled = task.call();
        List<Json> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
            if (found.getKind() == Diagnostic.Kind.ERROR) {
                errors.add(new Json().put("file", found.getSource() == null ? "" : found.getSource().getName())
                        .put("line", Math.max(found.getLineNumber(), 0)).put("message", found.getMessage(Locale.ROOT)));
            }
        }
        if (!hasCompiled && errors.isEmpty()) {
            throw new IOException("javac failed without an error");
        }
        return errors;
    }

    private static List<File> asFiles(List<String> paths) {
        List<File> files = new ArrayList<>();
        for (String path : paths) {
            files.add(new File(path));
        }
        return files;
    }
}
