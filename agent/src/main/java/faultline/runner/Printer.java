package faultline.runner;

import faultline.agent.hook.SecretValues;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Prints a value by what it holds. It never calls the project's toString, which could change what a test sees. */
final class Printer {
    private static final int DEPTH = 5;
    private static final int PARTS = 2000;
    /** The JDK's classes whose toString gives their whole value. */
    private static final Pattern SELF_PRINTING = Pattern.compile("java\\.(time|math)\\..*|java\\.lang\\.Class"
            + "|java\\.io\\.(File|StringWriter|ByteArrayOutputStream)|java\\.net\\.UR[IL]|sun\\.nio\\.fs\\..*Path"
            + "|java\\.util\\.(UUID|Date|Locale|Currency|BitSet|StringJoiner|Optional\\w+|regex\\.Pattern)"
            + "|java\\.util\\.concurrent\\.atomic\\.AtomicBoolean");

    private final boolean isShown;
    private int partsLeft = PARTS;

    private Printer(boolean isShown) {
        this.isShown = isShown;
    }

    /** For a value that {@code isShown}, it learns the secrets that the names of its method and its parts give away. */
    static String print(String method, Object value, boolean isShown) {
        try {
            return new Printer(isShown).named(method.substring(method.lastIndexOf('.') + 1), value, DEPTH);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return name(value.getClass());
        }
    }

    static boolean isImmutable(Object value) {
        return value == null || value instanceof String || value instanceof Enum || value instanceof Boolean
                || value instanceof Character || value instanceof Number && value instanceof Comparable;
    }

    private String named(Object name, Object value, int depth) throws ReflectiveOperationException {
        if (isShown && name instanceof String && value instanceof String) {
            SecretValues.noteProperty((String) name, (String) value);
        }
        return text(value, depth);
    }

    private String text(Object value, int depth) throws ReflectiveOperationException {
        if (value == null || value instanceof Enum) {
            return value == null ? "null" : ((Enum<?>) value).name();
        }
        Class<?> type = value.getClass();
        boolean isJdk = type.getClassLoader() == null;
        if (isJdk && value instanceof CharSequence) {
            return "\"" + value + "\"";
        }
        if (isJdk && (isImmutable(value) || value instanceof Number
                || SELF_PRINTING.matcher(type.getName()).matches())) {
            return value.toString();
        }
        if (depth == 0 || --partsLeft < 0 || value instanceof Throwable) {
            return name(type);
        }
        if (value instanceof Optional || value instanceof AtomicReference) {
            Object held = value instanceof Optional ? ((Optional<?>) value).orElse(null)
                    : ((AtomicReference<?>) value).get();
            return name(type) + "[" + text(held, depth - 1) + "]";
        }
        if (type.isArray() || isJdk && (value instanceof Collection || value instanceof Map)) {
            return items(value, depth).toString();
        }
        return isOfProject(type) ? name(type) + fields(value, depth) : name(type);
    }

    private List<String> items(Object container, int depth) throws ReflectiveOperationException {
        List<String> items = new ArrayList<>();
        Object array = container instanceof Map ? ((Map<?, ?>) container).entrySet().toArray()
                : container instanceof Collection ? ((Collection<?>) container).toArray() : container;
        for (int at = 0; at < Array.getLength(array) && --partsLeft >= 0; at++) {
            Object item = Array.get(array, at);
            Map.Entry<?, ?> entry = container instanceof Map ? (Map.Entry<?, ?>) item : null;
            items.add(entry == null ? text(item, depth - 1)
                    : text(entry.getKey(), depth - 1) + "=" + named(entry.getKey(), entry.getValue(), depth - 1));
        }
        // The order of a hash table changes from run to run.
        boolean isOrdered = container.getClass().getName().matches(".*(Linked|Tree).*");
        if ((container instanceof Set || container instanceof Map) && !isOrdered) {
            Collections.sort(items);
        }
        return items;
    }

    private List<String> fields(Object value, int depth) throws ReflectiveOperationException {
        List<String> fields = new ArrayList<>();
        for (Class<?> type = value.getClass(); isOfProject(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    fields.add(field.getName() + "=" + named(field.getName(), field.get(value), depth - 1));
                }
            }
        }
        return fields;
    }

    /** The project's classes come from folders, and libraries from jars. */
    private static boolean isOfProject(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source != null && source.getLocation() != null && source.getLocation().getPath().endsWith("/");
    }

    /** Without what the JVM and proxy libraries append to make a name unique. */
    private static String name(Class<?> type) {
        String name = type.getName().replaceAll("\\$(\\$|Mockito|Hibernate|ByteBuddy).*|\\d+$", "");
        return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
    }
}
