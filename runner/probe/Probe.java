package java.inlinelearn;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;

/**
 * The counters that instrumented code calls. probe.c prepares their files and reads them.
 *
 * <p>The package is under {@code java} because even a class loader that hides everything else must
 * ask the boot loader for such a name. The counters are a mapped file, so no shutdown hook is
 * needed: they survive {@code Runtime.halt}, and count what the program's own hooks do.
 *
 * <p>JVMs may use the files one after another, as JMH's forks do. One without the property, such as
 * their parent, counts nothing.
 *
 * <p>Nothing here may call a method that the program can override, since that would count too.
 */
public final class Probe {
    private static final String PROPERTY = "inline-learn.probe";
    private static final int BUCKETS = 1 << 14;
    private static final int LOCKS = 64;

    /** Each lane is a full set of cells. The first threads own one each; the rest share the last. */
    private static final Thread[] OWNERS;
    private static final int LANE_CELLS;
    private static final LongBuffer CELLS;
    private static final Object[] CELL_LOCKS = new Object[LOCKS];

    private static final Receiver[] RECEIVERS = new Receiver[BUCKETS];
    private static final FileOutputStream RECEIVER_LOG;
    private static int nextCell;

    static {
        String property = System.clearProperty(PROPERTY);
        String[] settings = (property == null ? "1,0,0" : property).split(",", 4);
        OWNERS = new Thread[Integer.parseInt(settings[0]) - 1];
        nextCell = Integer.parseInt(settings[1]);
        LANE_CELLS = Integer.parseInt(settings[2]);
        for (int i = 0; i < LOCKS; i++) {
            CELL_LOCKS[i] = new Object();
        }
        try {
            CELLS = property == null ? null : map(settings[3] + "/counters");
            RECEIVER_LOG = property == null ? null : resumeLog(settings[3] + "/receivers");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Probe() {}

    private static LongBuffer map(String path) throws IOException {
        // A pending interrupt would close the channel.
        boolean interrupted = Thread.interrupted();
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            return file.getChannel()
                    .map(FileChannel.MapMode.READ_WRITE, 0, file.length())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static FileOutputStream resumeLog(String path) throws IOException {
        try (DataInputStream in = new DataInputStream(new FileInputStream(path))) {
            while (in.available() > 0) {
                int cell = in.readInt();
                int counter = in.readInt();
                String name = in.readUTF().replace('/', '.');
                int bucket = bucketOf(counter, name);
                RECEIVERS[bucket] = new Receiver(counter, name, cell, RECEIVERS[bucket]);
                nextCell = cell + 1;
            }
        }
        FileOutputStream log = new FileOutputStream(path, true);
        // Loads what a record needs now, and not later when the stack may be nearly full.
        log.write(new Receiver(0, "", 0, null).record(), 0, 0);
        return log;
    }

    /** Adds one to a counter. */
    public static void count(int cell) {
        if (CELLS == null) {
            return;
        }
        Thread thread = Thread.currentThread();
        if (OWNERS[0] == thread) {
            increment(cell);
        } else {
            countInOtherLane(thread, cell);
        }
    }

    /** Adds one to a counter, and notes the class of the receiver, which may be null. */
    public static void count(Object receiver, int counter) {
        count(receiver == null || CELLS == null ? counter : cellOf(counter, receiver.getClass().getName()));
    }

    private static void increment(int index) {
        CELLS.put(index, CELLS.get(index) + 1);
    }

    private static void countInOtherLane(Thread thread, int cell) {
        for (int lane = 0; lane < OWNERS.length; lane++) {
            Thread owner = OWNERS[lane];
            if (owner == thread || (owner == null && claim(lane, thread))) {
                increment(lane * LANE_CELLS + cell);
                return;
            }
        }
        synchronized (CELL_LOCKS[cell % LOCKS]) {
            increment(OWNERS.length * LANE_CELLS + cell);
        }
    }

    private static synchronized boolean claim(int lane, Thread thread) {
        if (OWNERS[lane] == null) {
            OWNERS[lane] = thread;
        }
        return OWNERS[lane] == thread;
    }

    private static int bucketOf(int counter, String name) {
        return (name.hashCode() + counter) & (BUCKETS - 1);
    }

    private static int cellOf(int counter, String name) {
        int bucket = bucketOf(counter, name);
        Receiver known = Receiver.find(RECEIVERS[bucket], counter, name);
        return known != null ? known.cell : addReceiver(bucket, counter, name);
    }

    /** Once the cells are used up, a new class counts toward its site alone. */
    private static synchronized int addReceiver(int bucket, int counter, String name) {
        Receiver known = Receiver.find(RECEIVERS[bucket], counter, name);
        if (known != null) {
            return known.cell;
        }
        if (nextCell == LANE_CELLS) {
            return counter;
        }
        Receiver added = new Receiver(counter, name, nextCell++, RECEIVERS[bucket]);
        try {
            RECEIVER_LOG.write(added.record());
        } catch (IOException e) {
            return counter;
        }
        RECEIVERS[bucket] = added;
        return added.cell;
    }
}
