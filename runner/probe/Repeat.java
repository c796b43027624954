package java.inlinelearn;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Calls a program's main method several times. Arguments: how often, its class, and its own. */
public final class Repeat extends Thread {
    private static final int ENDED_EARLY = 70;

    private volatile boolean finished;

    private Repeat() {}

    public static void main(String[] args) throws Throwable {
        Class<?> type = Class.forName(args[1], false, ClassLoader.getSystemClassLoader());
        Method main = type.getMethod("main", String[].class);
        main.setAccessible(true);
        Repeat hook = new Repeat();
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            for (int left = Integer.parseInt(args[0]); left > 0; left--) {
                main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
            }
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            hook.finished = true;
        }
    }

    /** One call must not pass for many. */
    @Override
    public void run() {
        if (!finished) {
            System.err.println("main ends the JVM, so it cannot be called again");
            Runtime.getRuntime().halt(ENDED_EARLY);
        }
    }
}
