package modular;

public class Named {
    public static String module() {
        return Named.class.getModule().getName(); // ran by runsOnTheModulePath
    }

    static long count(long times) {
        long count = 0;
        while (count < times) {
            count++; // ran by countsPastTheIntegers*2147483650
        }
        return count;
    }

    static int tiny(int value) {
        return value + 1;
    }
}
