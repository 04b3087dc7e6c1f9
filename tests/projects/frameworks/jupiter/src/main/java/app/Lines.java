package app;

public class Lines implements Comparable<Lines> { // not in the program
    private int field;

    public static int sum(int count) {
        int sum = 0; // ran by loops
        for (int i = 0; i < count; i++) { // ran by loops*1000
            sum += i; // ran by loops*1000
        }
        return sum; // ran by loops
    }

    public int length(String text) {
        int a = 1; // ran by throwsMidway, wrapsTheException
        int b = a + 1; // ran by throwsMidway, wrapsTheException
        field = b; // ran by throwsMidway, wrapsTheException
        int length = text.length(); // ran by throwsMidway, wrapsTheException
        return length + field; // ran by none
    }

    public int wrapped() {
        try {
            return length(null); // ran by wrapsTheException
        } catch (NullPointerException cause) { // ran by wrapsTheException
            throw new IllegalStateException(cause); // ran by wrapsTheException
        } finally {
            field = 0; // ran by wrapsTheException
        }
    }

    public static long implicit(int[] values, int divisor, Lines other, Object boxed) {
        long total = values[0]; // ran by implicitExceptions*4
        total /= divisor; // ran by implicitExceptions*3
        total += other.field; // ran by implicitExceptions*2
        Integer cast = (Integer) boxed; // ran by implicitExceptions
        return total + cast; // ran by none
    }

    public synchronized Object frames(boolean wide, double share) {
        StringBuilder text;
        synchronized (Lines.class) {
            text = // A line that begins with NEW, and a branch before the object is constructed.
                    new StringBuilder(wide && share > 0 ? "wide" : "narrow"); // ran by keepsFramesValid
        }
        return text; // ran by keepsFramesValid
    }

    @Override
    public int compareTo(Lines other) {
        return 0; // ran by keepsFramesValid
    }
}
