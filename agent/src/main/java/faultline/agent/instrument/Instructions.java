package faultline.agent.instrument;

import java.util.Arrays;
import org.objectweb.asm.Opcodes;

/** What each opcode is. The kinds are the {@code ops} bits of the spectrum format. */
final class Instructions implements Opcodes {
    private static final int BRANCH = 1;
    private static final int INVOKE = 16;
    private static final int[] KINDS = new int[256];
    private static final boolean[] ALWAYS_CONTINUES = new boolean[256];

    static {
        kind(BRANCH, IFEQ, IF_ACMPNE);
        kind(BRANCH, TABLESWITCH, LOOKUPSWITCH);
        kind(BRANCH, IFNULL, IFNONNULL);
        kind(2, IRETURN, ARETURN);
        kind(4, RETURN, RETURN);
        kind(8, ATHROW, ATHROW);
        kind(INVOKE, INVOKEVIRTUAL, INVOKEDYNAMIC);
        kind(32, NEW, ANEWARRAY);
        kind(32, MULTIANEWARRAY, MULTIANEWARRAY);
        kind(64, IADD, IINC);
        kind(128, PUTSTATIC, PUTSTATIC);
        kind(128, PUTFIELD, PUTFIELD);
        kind(256, ISTORE, ASTORE);
        kind(512, IALOAD, SALOAD);
        kind(512, IASTORE, SASTORE);
        kind(1024, ACONST_NULL, LDC);
        kind(2048, I2L, I2S);
        kind(2048, CHECKCAST, INSTANCEOF);

        Arrays.fill(ALWAYS_CONTINUES, NOP, ALOAD + 1, true);
        Arrays.fill(ALWAYS_CONTINUES, ISTORE, ASTORE + 1, true);
        Arrays.fill(ALWAYS_CONTINUES, POP, DCMPG + 1, true);
        for (int division : new int[] {IDIV, LDIV, IREM, LREM}) {
            ALWAYS_CONTINUES[division] = false;
        }
    }

    private Instructions() {
    }

    private static void kind(int bit, int first, int last) {
        Arrays.fill(KINDS, first, last + 1, bit);
    }

    static int kind(int opcode) {
        return KINDS[opcode];
    }

    static boolean isBranch(int opcode) {
        return KINDS[opcode] == BRANCH;
    }

    static boolean isCall(int opcode) {
        return KINDS[opcode] == INVOKE;
    }

    /** Whether the instruction can neither jump, throw nor run other code, whatever its operands. */
    static boolean alwaysContinues(int opcode) {
        return ALWAYS_CONTINUES[opcode];
    }
}
