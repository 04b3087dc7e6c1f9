final class Work {
    private Work() {
    }

    static int sumUpTo(int last) {
        int sum = 0;
        for (int number = 1; number <= last; number++) {
            sum += number;
        }
        return sum;
    }
}
