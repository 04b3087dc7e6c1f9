package app;

public class Steps {
    static int first(int rounds) {
        int sum = 0;
        while (rounds-- > 0) {
            sum += one();
        }
        return sum;
    }

    static int one() {
        return 1;
    }

    static int second() {
        return one() + 1;
    }
}
