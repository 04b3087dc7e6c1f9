package harmless;

class Sums {
    static int upTo(int n) {
        return n == 0 ? 0 : n + upTo(n - 1);
    }

    static int twice(int n) {
        return 2 * n; // ran by onTheTestsThread*2, onAnotherThread*2
    }
}
