// Hazard: frames are counted from code that the JDK calls, and by a logger of the program's own type.
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

public class Main {
    static final class OwnLogger extends Logger {
        OwnLogger() { super("own", null); }
    }

    static final class SourcePrinter extends Handler {
        @Override public void publish(LogRecord entry) { System.out.println(entry.getSourceMethodName()); }
        @Override public void flush() {}
        @Override public void close() {}
    }

    static void logs(OwnLogger logger) { logger.info("text"); }

    static String asks() {
        // The frames are get, its bridge, orElseGet and asks.
        return Optional.<String>empty().orElseGet(new Supplier<String>() {
            @Override public String get() { return new Throwable().getStackTrace()[3].getMethodName(); }
        });
    }

    static void say(String text) { System.out.println(text); }

    public static void main(String[] args) {
        OwnLogger logger = new OwnLogger();
        logger.addHandler(new SourcePrinter());
        logs(logger);
        say(asks());
    }
}
