package java.inlinelearn;

/** What timed methods call. The JVM finds the two natives in the agent, native/timer.c. */
public final class Timer {
    private static final int CALIBRATION_CALLS = 20_000;

    static {
        // Numbers 0 and 1 do nothing else, so their times are those of the probes.
        enter(0);
        for (int i = 0; i < CALIBRATION_CALLS; i++) {
            enter(1);
            exit(1);
        }
        exit(0);
    }

    private Timer() {}

    public static native void enter(int method);

    public static native void exit(int method);
}
