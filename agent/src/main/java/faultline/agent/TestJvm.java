package faultline.agent;

import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides which options a test JVM gets. docs/recording.md gives the reason for each.
 *
 * <p>The Maven extension and the Gradle script load this class from the agent's jar. Users commit copies of those two,
 * so {@link #options} must keep its name and parameters.
 */
public final class TestJvm {
    private static final long KB = 1024;
    private static final long MB = KB * KB;
    /** HotSpot refuses to start with more. */
    private static final long LARGEST_STACK = KB * MB;
    /** Probes enlarge a method's frame, and keep it in the larger frames of the first compiler for longer. */
    private static final int STACK_FACTOR = 8;
    private static final Pattern STACK_OPTION =
            Pattern.compile("(-Xss|-XX:ThreadStackSize=)(\\d{1,10})([kKmMgG]?)");
    private static final Pattern OPTION_FILE = Pattern.compile("(?:@|-XX:VMOptionsFile=)(.+)");
    /** A word, which may hold white space between quotes. */
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");

    private TestJvm() {
    }

    /**
     * The options to add after {@code given}, which are the build's own as they would be typed in a shell.
     * {@code environment} and {@code folder} are those that the JVM will start with.
     */
    public static List<String> options(File agent, File settings, String given, Map<String, ?> environment, File folder)
            throws IOException {
        List<String> launcher = words(environment.get("JDK_JAVA_OPTIONS"), folder);
        launcher.addAll(words(given, folder));
        // In rising precedence.
        List<String> all = words(environment.get("JAVA_TOOL_OPTIONS"), folder);
        all.addAll(launcher);
        all.addAll(words(environment.get("_JAVA_OPTIONS"), folder));

        List<String> options = new ArrayList<>();
        // The launcher sizes the main thread's stack, and does not see the other two variables.
        long stack = Math.max(stackSize(launcher), stackSize(all));
        if (stack < LARGEST_STACK) {
            options.add("-Xss" + Math.min(stack * STACK_FACTOR, LARGEST_STACK) / KB + "k");
        }
        if (!directsCompiler(all)) {
            options.add("-XX:CompileCommand=quiet");
            options.add("-XX:CompileCommand=dontinline,sun.faultline.instrument.*::*");
            options.add("-XX:CompileCommand=dontinline,sun.faultline.hook.*::*");
        }
        options.add("-javaagent:" + agent + "=" + URLEncoder.encode(settings.getPath(), "UTF-8"));
        return options;
    }

    /** Splits options, and replaces the name of a file of options by the words in it. */
    private static List<String> words(Object options, File folder) throws IOException {
        List<String> words = new ArrayList<>();
        for (String word : split(options == null ? "" : options.toString())) {
            Matcher named = OPTION_FILE.matcher(word);
            File file = named.matches() ? folder.toPath().resolve(named.group(1)).toFile() : null;
            if (file != null && file.isFile()) {
                String text = new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
                words.addAll(split(text.replaceAll("(?m)(^|\\s)#.*", " ")));
            } else {
                words.add(word);
            }
        }
        return words;
    }

    private static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        for (Matcher word = WORD.matcher(text); word.find();) {
            words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        return words;
    }

    /** The bytes of stack that these options give a thread. */
    private static long stackSize(List<String> options) {
        long size = 0;
        for (String option : options) {
            Matcher stack = STACK_OPTION.matcher(option);
            if (stack.matches()) {
                String suffix = stack.group(3).toLowerCase(Locale.ROOT);
                int power = suffix.isEmpty() ? 0 : 1 + "kmg".indexOf(suffix);
                double unit = Math.pow(KB, "-Xss".equals(stack.group(1)) ? power : power + 1);
                size = (long) (Long.parseLong(stack.group(2)) * unit);
            } else if (option.startsWith("-Xss") || option.startsWith("-XX:ThreadStackSize=")) {
                // A size that we cannot read must stay the last word.
                size = LARGEST_STACK;
            }
        }
        // HotSpot's default is 1 MB on x86, and at most 2 MB on other processors.
        return size != 0 ? size : System.getProperty("os.arch").matches("amd64|.*86.*") ? MB : 2 * MB;
    }

    /** Our "quiet" would silence the JVM's echo of the user's own commands. */
    private static boolean directsCompiler(List<String> options) {
        for (String option : options) {
            if (option.matches("-XX:Compile(Command|Only|rDirectives).*")) {
                return true;
            }
        }
        return false;
    }
}
