package faultline.agent.hook;

import java.io.File;
import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The secrets that the environment and the system properties of this JVM have held. */
public final class SecretValues {
    /** The least part of a secret that is masked beside an ellipsis, or as one of its lines. */
    static final int FRAGMENT = 10;

    private static final Set<String> VALUES = ConcurrentHashMap.newKeySet();
    /** The last value of each property, which need not be examined again. */
    private static final Map<String, String> EXAMINED = new ConcurrentHashMap<>();
    /** Each is compiled when it is first needed, which for most is never. */
    private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();
    private static volatile boolean hasEnvironment;

    private SecretValues() {
    }

    /** Includes those of properties that have changed since. */
    static Set<String> current() {
        try {
            if (!hasEnvironment) {
                for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
                    examine(variable.getKey(), variable.getValue());
                }
                hasEnvironment = true;
            }
            Properties properties = System.getProperties();
            for (String name : properties.stringPropertyNames()) {
                noteProperty(name, properties.getProperty(name));
            }
            return VALUES;
        } catch (RuntimeException forbidden) {
            // A test's security manager may refuse. What was learned before it was installed still holds.
            return VALUES;
        }
    }

    /** The project's own code calls this before System.setProperty, so it throws nothing. */
    public static void noteProperty(String name, String value) {
        try {
            if (name != null && value != null && !value.equals(EXAMINED.get(name))) {
                examine(name, value);
                EXAMINED.put(name, value);
            }
        } catch (RuntimeException | VirtualMachineError unexamined) {
            // It is tried again when the next test begins or fails.
            return;
        }
    }

    /** Any value may hold a secret within it, as MAVEN_OPTS and DATABASE_URL do. */
    private static void examine(String name, String value) {
        if (isSecretName(name)) {
            add(value);
        }
        if (value.indexOf('=') >= 0) {
            Matcher assignment = matcher(SecretRules.ASSIGNMENT, value);
            while (assignment.find()) {
                if (isSecretName(assignment.group(1))) {
                    add(assignment.group(2).replaceAll("^[\"']+|[\"']+$", ""));
                }
            }
        }
        for (int[] span : shapesIn(value)) {
            add(value.substring(span[0], span[1]));
        }
    }

    private static boolean isSecretName(String name) {
        StringBuilder words = new StringBuilder();
        for (int at = 0; at < name.length(); at++) {
            char letter = name.charAt(at);
            boolean beginsWord = at > 0 && Character.isUpperCase(letter) && (!Character.isUpperCase(name.charAt(at - 1))
                    || at + 1 < name.length() && Character.isLowerCase(name.charAt(at + 1)));
            boolean isParted = words.length() == 0 || words.charAt(words.length() - 1) == '_';
            if (!isParted && (beginsWord || !Character.isLetterOrDigit(letter))) {
                words.append('_');
            }
            if (Character.isLetterOrDigit(letter)) {
                words.append(Character.toUpperCase(letter));
            }
        }
        return matcher(SecretRules.SECRET_NAME, words).find() && !matcher(SecretRules.PLAIN_NAME, words).find();
    }

    private static void add(String padded) {
        String value = padded.trim();
        if (matcher(SecretRules.ORDINARY_VALUE, value).find() || isPath(new File(value))) {
            return;
        }
        VALUES.add(value);
        for (String line : value.split("\n")) {
            if (line.trim().length() >= FRAGMENT) {
                VALUES.add(line.trim());
            }
        }
        VALUES.add(value.replace("\\", "\\\\").replace("\"", "\\\""));
        VALUES.add(Base64.getEncoder().withoutPadding().encodeToString(value.getBytes(StandardCharsets.UTF_8)));
        try {
            VALUES.add(URLEncoder.encode(value, "UTF-8"));
        } catch (UnsupportedEncodingException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static boolean isPath(File file) {
        try {
            return file.isAbsolute() && file.exists();
        } catch (SecurityException forbidden) {
            return false;
        }
    }

    /** The start and end of each secret that is known by its shape alone. */
    static List<int[]> shapesIn(String text) {
        List<int[]> spans = new ArrayList<>();
        String lower = text.toLowerCase(Locale.ROOT);
        for (int hint = 0; hint < SecretRules.SHAPES.length; hint += 2) {
            if (lower.contains(SecretRules.SHAPES[hint])) {
                Matcher shape = matcher(SecretRules.SHAPES[hint + 1], text);
                while (shape.find()) {
                    spans.add(new int[] {shape.start(1), shape.end(1)});
                }
            }
        }
        return spans;
    }

    static Matcher matcher(String rule, CharSequence text) {
        Pattern pattern = PATTERNS.get(rule);
        if (pattern == null) {
            pattern = Pattern.compile(rule);
            PATTERNS.put(rule, pattern);
        }
        return pattern.matcher(text);
    }
}
