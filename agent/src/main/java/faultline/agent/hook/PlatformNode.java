package faultline.agent.hook;

import java.util.ArrayList;
import java.util.List;

/** Names a test or container of the JUnit Platform, so that a reader can tell it from the others of its class. */
final class PlatformNode {
    private static final String ENGINE = "[engine:";
    private static final String SEPARATOR = " > ";
    private static final int LABEL_CHARACTERS = 100;

    final String id;
    /** Of the nearest node that has a class, or empty. */
    final String className;
    private final PlatformNode parent;
    /** As in the build's XML reports. */
    private final String reportedName;
    /** What the node adds to the names of those inside it, or null. */
    private final String label;
    /** The source if that is a method, or null. */
    private final Object method;

    PlatformNode(PlatformNode parent, Object descriptor, String id) throws ReflectiveOperationException {
        this.parent = parent;
        this.id = id;
        Object source = Reflect.optional(descriptor, "getSource");
        String kind = source == null ? "" : source.getClass().getName();
        method = kind.endsWith(".MethodSource") ? source : null;
        String inherited = parent == null ? "" : parent.className;
        className = method != null || kind.endsWith(".ClassSource") ? Reflect.text(source, "getClassName") : inherited;
        String reported = Reflect.text(descriptor, "getLegacyReportingName");
        reportedName = reported.endsWith("()") ? reported.substring(0, reported.length() - 2) : reported;

        String segment = id.substring(id.lastIndexOf("/[") + 1);
        if (isOf("junit-jupiter")) {
            boolean isOnlyNumbered = segment.startsWith("[dynamic-") || segment.startsWith("[class-template-inv");
            label = isOnlyNumbered
                    ? Secrets.maskParameter(className, Reflect.text(descriptor, "getDisplayName"), LABEL_CHARACTERS)
                    : null;
        } else {
            boolean isClass = !className.equals(inherited) || reportedName.equals(className);
            label = isClass || segment.startsWith(ENGINE) || isOf("junit-vintage") ? null : reportedName;
        }
    }

    /** Looks at the innermost engine, since a suite's engine runs others. */
    private boolean isOf(String engine) {
        return id.startsWith(ENGINE + engine + "]", id.lastIndexOf(ENGINE));
    }

    /** Empty for a class. */
    String name() {
        if (reportedName.equals(className)) {
            return "";
        }
        List<String> labels = new ArrayList<>();
        if (isOf("junit-jupiter")) {
            for (PlatformNode node = this; node != null; node = node.parent) {
                if (node.label != null) {
                    labels.add(0, node.label);
                }
            }
            // The method stays first, where settings and the ranking look for it.
            return labels.isEmpty() ? reportedName : reportedName + " (" + String.join(SEPARATOR, labels) + ")";
        }
        labels.add(reportedName);
        for (PlatformNode node = parent; node != null; node = node.parent) {
            // Spock's rows belong to their method, and Cucumber can be set to repeat the outer names itself.
            boolean isRow = method != null && method.equals(node.method);
            if (node.label != null && !isRow && !labels.get(0).startsWith(node.label + " - ")
                    && !labels.get(0).contains(" - " + node.label + " - ")) {
                labels.add(0, node.label);
            }
        }
        return String.join(SEPARATOR, labels);
    }
}
