package faultline.agent.probe;

/**
 * Work that a framework does once, and whose result it hands to many tests.
 *
 * <p>That is how a static initialiser behaves too. So it is recorded as the initialiser of a made-up class with one
 * method, and a test uses it by entering that method.
 */
public final class CachedSetUp {
    private final int method = Methods.reserve(1);

    private CachedSetUp() {
    }

    /** Takes this thread's work until {@link #end}. */
    public static CachedSetUp begin() {
        CachedSetUp setUp = new CachedSetUp();
        // Initialisers count as having run in the order of their names, and a brace sorts after real ones.
        String name = "{set-up " + setUp.method + "}";
        int none = 0;
        Bytes type = new Bytes().text(name).number(none).number(setUp.method).number(1);
        // The method has no name, descriptor, lines, uses or blocks.
        Recording.describeClass(type.text("").text("").number(none).number(none).number(none));
        Scopes.beginInitialiser(name);
        return setUp;
    }

    public void end(Outcome outcome) {
        Scopes.endInitialiser(outcome);
    }

    /** Credits the work to whatever this thread now works for. */
    public void use() {
        Probes.visit(method);
    }
}
