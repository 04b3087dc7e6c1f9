package faultline.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the binary asks for. A name that is repeated makes a list. */
final class Request {
    private final Map<String, List<String>> fields = new HashMap<>();

    void add(String field) {
        String[] parts = field.split("=", 2);
        fields.putIfAbsent(parts[0], new ArrayList<String>());
        fields.get(parts[0]).add(parts[1]);
    }

    List<String> all(String name) {
        return fields.getOrDefault(name, Collections.<String>emptyList());
    }

    String one(String name) {
        return all(name).get(0);
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }
}
