package app;

public class Lift {
    public static void serve() {
        Thread.yield(); // ran by asksTheSharedThread
    }

    public static void idle() {
        Thread.yield(); // ran by staysOnItsThread
    }

    public static boolean carries(int people) {
        if (people > 4) {
            return false; // ran by fits[2] ([2] 6 people), loads[2][1] (crowds > fit), Lifts > Crowds > Examples > Example #1.2
        }
        return true;
    }

    public static void ring() {
        Thread.yield(); // ran by doors > open, doors > jam
    }
}
