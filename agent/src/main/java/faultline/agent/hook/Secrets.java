package faultline.agent.hook;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Masks secrets before they reach a file. docs/secrets.md has the rules, which the binary applies too. */
public final class Secrets {
    private static final String MASK = "***";
    private static final String[] ELLIPSES = {"...", "\u2026"};
    /** How far past a cut a secret is looked for. */
    private static final int MARGIN = 8 << 10;
    /** By class and masked name, the number of each name that it stands for. */
    private static final Map<String, Map<String, Integer>> NUMBERS = new HashMap<>();

    private Secrets() {
    }

    /** Mask first, and shorten or escape afterwards. */
    public static String mask(String text) {
        return mask(text, SecretValues.current());
    }

    /** The masked start of a text of any size. */
    public static String mask(String text, int characters) {
        return cut(mask(cut(text, characters + MARGIN)), characters);
    }

    /** A test's class, name and key, masked. */
    public static String[] maskTest(String className, String name, String key) {
        Set<String> values = SecretValues.current();
        return new String[] {
            numbered("", className, mask(className, values)),
            numbered(className, name, mask(name, values)),
            numbered(className, key, mask(key, values)),
        };
    }

    /** The masked start of a parameter in a test's name. */
    static String maskParameter(String test, String value, int characters) {
        String start = cut(value, characters + MARGIN);
        String masked = mask(start);
        return numbered(test, start, masked.substring(0, Math.min(masked.length(), characters)));
    }

    private static String cut(String text, int characters) {
        return text.length() <= characters ? text : text.substring(0, characters) + ELLIPSES[0];
    }

    /** Tells apart names that masking has made equal. A digest would let a password be guessed. */
    private static String numbered(String owner, String name, String masked) {
        if (!masked.contains(MASK)) {
            return masked;
        }
        synchronized (NUMBERS) {
            NUMBERS.putIfAbsent(owner + '\0' + masked, new HashMap<>());
            Map<String, Integer> alike = NUMBERS.get(owner + '\0' + masked);
            alike.putIfAbsent(name, alike.size() + 1);
            return alike.get(name) == 1 ? masked : masked + " (" + alike.get(name) + ")";
        }
    }

    static String mask(String text, Set<String> values) {
        BitSet hidden = find(text, values);
        // JUnit 4 puts brackets around the part of two strings that differs, which may be within a secret.
        if (text.contains("expected:<")) {
            BitSet found = find(text.replace("[", "").replace("]", ""), values);
            int next = 0;
            for (int at = 0; at < text.length(); at++) {
                boolean isBracket = text.charAt(at) == '[' || text.charAt(at) == ']';
                if (isBracket ? next > 0 && found.get(next - 1) && found.get(next) : found.get(next++)) {
                    hidden.set(at);
                }
            }
        }
        if (hidden.isEmpty()) {
            return text;
        }
        StringBuilder masked = new StringBuilder();
        int end = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(end)) {
            masked.append(text, end, start).append(MASK);
            end = hidden.nextClearBit(start);
        }
        return masked.append(text, end, text.length()).toString();
    }

    private static BitSet find(String text, Set<String> values) {
        BitSet found = new BitSet();
        List<int[]> shapes = SecretValues.shapesIn(text);
        for (int[] span : shapes) {
            found.set(span[0], span[1]);
        }
        for (String value : values) {
            for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length())) {
                if (!SecretValues.matcher(SecretRules.WORD, value).find()
                        || !goesOn(text, at - 1, -1) && !goesOn(text, at + value.length(), 1)) {
                    found.set(at, at + value.length());
                }
            }
        }
        // Assertion libraries shorten long values.
        for (String mark : ELLIPSES) {
            for (int at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + mark.length())) {
                for (int from = at - SecretValues.FRAGMENT; isPart(text, from, at, values); from--) {
                    found.set(from, at);
                }
                int end = at + mark.length();
                for (int to = end + SecretValues.FRAGMENT; isPart(text, end, to, values); to++) {
                    found.set(end, to);
                }
            }
        }
        return found;
    }

    /** Whether a word or a name with dots goes on at this place, in this direction. */
    private static boolean goesOn(String text, int place, int direction) {
        int at = text.startsWith(".", place) ? place + direction : place;
        return at >= 0 && at < text.length() && text.charAt(at) < 128 && Character.isLetter(text.charAt(at));
    }

    private static boolean isPart(String text, int start, int end, Set<String> values) {
        if (start >= 0 && end <= text.length()) {
            String part = text.substring(start, end);
            for (String value : values) {
                if (value.contains(part)) {
                    return true;
                }
            }
        }
        return false;
    }
}
