package faultline.agent.probe;

import faultline.agent.hotspot.DontInline;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer of the recording's two kinds of value: LEB128 numbers, and UTF-8 text after its length. */
public final class Bytes {
    private static final int LONGEST_NUMBER = 10;

    byte[] array = new byte[1024];
    int length;

    public Bytes number(long value) {
        reserve(LONGEST_NUMBER);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            array[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        array[length++] = (byte) rest;
        return this;
    }

    @DontInline
    public Bytes text(String text) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        return number(encoded.length).raw(encoded, encoded.length);
    }

    public Bytes append(Bytes other) {
        return raw(other.array, other.length);
    }

    Bytes raw(byte[] bytes, int count) {
        reserve(count);
        System.arraycopy(bytes, 0, array, length, count);
        length += count;
        return this;
    }

    /** Empties the buffer, and gives back its memory beyond {@code bytesKept}. */
    void clear(int bytesKept) {
        length = 0;
        if (array.length > bytesKept) {
            array = new byte[bytesKept];
        }
    }

    private void reserve(int count) {
        if (length + count > array.length) {
            array = Arrays.copyOf(array, 2 * (length + count));
        }
    }
}
