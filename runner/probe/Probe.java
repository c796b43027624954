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
 * <p>Several JVMs may use the files, if they take turns as JMH and its forks do.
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
    private static final DataInputStream UNREAD_LOG;
    private static int nextCell;

    static {
        String[] settings = System.clearProperty(PROPERTY).split(",", 4);
        OWNERS = new Thread[Integer.parseInt(settings[0]) - 1];
        nextCell = Integer.parseInt(settings[1]);
        LANE_CELLS = Integer.parseInt(settings[2]);
        for (int i = 0; i < LOCKS; i++) {
            CELL_LOCKS[i] = new Object();
        }
        try {
            CELLS = map(settings[3] + "/counters");
            RECEIVER_LOG = new FileOutputStream(settings[3] + "/receivers", true);
            // Loads what a record needs now, and not later when the stack may be nearly full.
            RECEIVER_LOG.write(new Receiver(0, "", 0, null).record(), 0, 0);
            UNREAD_LOG = new DataInputStream(new FileInputStream(settings[3] + "/receivers"));
            readLog();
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

    /** Adds one to a counter. */
    public static void count(int cell) {
        Thread thread = Thread.currentThread();
        if (OWNERS[0] == thread) {
            increment(cell);
        } else {
            countInOtherLane(thread, cell);
        }
    }

    /** Adds one to a counter, and notes the class of the receiver, which may be null. */
    public static void count(Object receiver, int counter) {
        count(receiver == null ? counter : cellOf(counter, receiver.getClass().getName()));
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

    /** Takes in the receivers that other JVMs have added. */
    private static void readLog() throws IOException {
        while (UNREAD_LOG.available() > 0) {
            int cell = UNREAD_LOG.readInt();
            int counter = UNREAD_LOG.readInt();
            String name = UNREAD_LOG.readUTF().replace('/', '.');
            int bucket = bucketOf(counter, name);
            RECEIVERS[bucket] = new Receiver(counter, name, cell, RECEIVERS[bucket]);
            nextCell = cell + 1;
        }
    }

    /** Once the cells are used up, a new class counts toward its site alone. */
    private static synchronized int addReceiver(int bucket, int counter, String name) {
        try {
            readLog();
        } catch (IOException e) {
            return counter;
        }
        Receiver known = Receiver.find(RECEIVERS[bucket], counter, name);
        if (known != null) {
            return known.cell;
        }
        if (nextCell == LANE_CELLS) {
            return counter;
        }
        Receiver added = new Receiver(counter, name, nextCell++, RECEIVERS[bucket]);
        try {
            byte[] record = added.record();
            RECEIVER_LOG.write(record);
            UNREAD_LOG.skipBytes(record.length);
        } catch (IOException e) {
            return counter;
        }
        RECEIVERS[bucket] = added;
        return added.cell;
    }
}
