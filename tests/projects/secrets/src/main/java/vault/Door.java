package vault;

public class Door {
    static void open(String key, boolean fits) {
        if (!fits) {
            throw new IllegalStateException("refused " + key);
        }
    }
}
