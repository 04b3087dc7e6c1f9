package faultline.json;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** A JSON object for the binary to read. A library would end up on the class path of the user's tests. */
public final class Json {
    private final Map<String, Object> members = new LinkedHashMap<>();

    /** A value is a number, a boolean, a map, an iterable or another object, or else it is written as text. */
    public Json put(String name, Object value) {
        if (value != null) {
            members.put(name, value);
        }
        return this;
    }

    public void save(File file) throws IOException {
        try (OutputStream out = new FileOutputStream(file)) {
            out.write(toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        append(text, members);
        return text.toString();
    }

    private static void append(StringBuilder text, Object value) {
        String comma = "";
        if (value instanceof Json || value instanceof Number || value instanceof Boolean) {
            text.append(value);
        } else if (value instanceof Map) {
            text.append('{');
            for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
                quote(text.append(comma), String.valueOf(member.getKey()));
                append(text.append(':'), member.getValue());
                comma = ",";
            }
            text.append('}');
        } else if (value instanceof Iterable) {
            text.append('[');
            for (Object item : (Iterable<?>) value) {
                append(text.append(comma), item);
                comma = ",";
            }
            text.append(']');
        } else {
            quote(text, String.valueOf(value));
        }
    }

    private static void quote(StringBuilder text, String value) {
        text.append('"');
        for (char next : value.toCharArray()) {
            if (next < ' ' || next == '"' || next == '\\') {
                text.append("\\u").append(Integer.toHexString(0x10000 | next).substring(1));
            } else {
                text.append(next);
            }
        }
        text.append('"');
    }
}
