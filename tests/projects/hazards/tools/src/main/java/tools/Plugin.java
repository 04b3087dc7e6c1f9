package tools;

public class Plugin implements java.util.function.IntSupplier {
    @Override
    public int getAsInt() {
        return "as compiled".length(); // ran by loadsFromMemory*2, loadsOtherBytes
    }
}
