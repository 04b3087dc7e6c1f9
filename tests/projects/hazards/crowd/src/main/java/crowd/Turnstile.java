package crowd;

public class Turnstile {
    static int admit(long visitors, double fee, int[] till) {
        for (int visitor = 0; visitor < visitors; visitor++) {
            till[0] += fee; // ran by enters[1]*100, enters[2]*200, enters[3]*300, enters[4]*400, enters[5]*500, enters[6]*600, enters[7]*700, enters[8]*800, enters[9]*900, enters[10]*1000
        }
        return till[0];
    }

    static class Numbered extends Thread {
        Numbered(Runnable work) {
            super(work);
        }

        @Override
        public long getId() {
            return 7; // ran by none
        }
    }
}
