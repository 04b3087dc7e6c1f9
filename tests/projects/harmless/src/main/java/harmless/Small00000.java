package harmless;

/** The pattern for many small classes. */
public class Small00000 implements java.util.function.IntSupplier {
    @Override
    public int getAsInt() {
        return 1;
    }
}
