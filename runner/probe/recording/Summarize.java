import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/** Turns a flight recording into a dump, as dump.h describes it. Arguments: the two files. */
public final class Summarize {
    private static final int VERSION = 1;
    private static final int C2_LEVEL = 4;
    private static final long NOMINAL_PERIOD = 1_000_000;
    private static final int ENOUGH_GAPS = 20;

    private static final class Totals {
        long ownSamples;
        long frameSamples;
        long compileNanos;
        long c2Nanos;
    }

    private final Map<String, Totals> methods = new TreeMap<>();
    private final Map<Long, List<Long>> sampleTimes = new HashMap<>();
    private long compileNanos;
    private Instant firstSample = Instant.MAX;

    private Summarize() {}

    public static void main(String[] args) throws IOException {
        Summarize summary = new Summarize();
        List<RecordedEvent> compilations = new ArrayList<>();
        try (RecordingFile file = new RecordingFile(Path.of(args[0]))) {
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                String type = event.getEventType().getName();
                if (type.equals("jdk.ExecutionSample") && event.getStackTrace() != null) {
                    summary.addSample(event);
                } else if (type.equals("jdk.Compilation")) {
                    compilations.add(event);
                }
            }
        }
        for (RecordedEvent event : compilations) {
            summary.addCompilation(event);
        }
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(args[1]))))) {
            summary.write(out);
        }
    }

    private static boolean isRecorders(RecordedMethod method) {
        return method == null || method.getType().getName().startsWith("jdk.jfr.");
    }

    private Totals totalsOf(RecordedMethod method) {
        String signature = new StringBuilder(method.getType().getName().replace('.', '/'))
                .append('.').append(method.getName()).append(method.getDescriptor()).toString();
        methods.putIfAbsent(signature, new Totals());
        return methods.get(signature);
    }

    private void addSample(RecordedEvent event) {
        List<RecordedFrame> frames = event.getStackTrace().getFrames();
        RecordedFrame owner = null;
        for (RecordedFrame frame : frames) {
            if (isRecorders(frame.getMethod())) {
                return;
            }
            if (owner == null && !"Inlined".equals(frame.getType())) {
                owner = frame;
            }
        }
        if (owner == null) {
            return;
        }
        totalsOf(frames.get(0).getMethod()).ownSamples++;
        totalsOf(owner.getMethod()).frameSamples++;
        Instant time = event.getStartTime();
        firstSample = time.isBefore(firstSample) ? time : firstSample;
        long thread = event.getThread("sampledThread") == null ? 0 : event.getThread("sampledThread").getId();
        sampleTimes.putIfAbsent(thread, new ArrayList<>());
        sampleTimes.get(thread).add(time.getEpochSecond() * 1_000_000_000 + time.getNano());
    }

    /** What was over before the program's first sample was done for the recorder's start. */
    private void addCompilation(RecordedEvent event) {
        RecordedMethod method = event.getValue("method");
        if (isRecorders(method) || event.getEndTime().isBefore(firstSample)) {
            return;
        }
        long nanos = event.getDuration().toNanos();
        Totals totals = totalsOf(method);
        totals.compileNanos += nanos;
        totals.c2Nanos += event.getInt("compileLevel") == C2_LEVEL ? nanos : 0;
        compileNanos += nanos;
    }

    /** The sampler is slower than it is asked to be, so a sample stands for the median gap. */
    private long period() {
        List<Long> gaps = new ArrayList<>();
        for (List<Long> times : sampleTimes.values()) {
            Collections.sort(times);
            for (int i = 1; i < times.size(); i++) {
                gaps.add(times.get(i) - times.get(i - 1));
            }
        }
        Collections.sort(gaps);
        return gaps.size() < ENOUGH_GAPS ? NOMINAL_PERIOD : gaps.get(gaps.size() / 2);
    }

    private static void putNumbers(DataOutputStream out, long... numbers) throws IOException {
        for (long number : numbers) {
            long rest = Math.max(number, 0);
            for (; rest >= 0x80; rest >>= 7) {
                out.write((int) (rest & 0x7F) | 0x80);
            }
            out.write((int) rest);
        }
    }

    private void write(DataOutputStream out) throws IOException {
        long period = period();
        out.writeBytes("ILPD");
        putNumbers(out, VERSION, compileNanos, 0, methods.size());
        for (Map.Entry<String, Totals> entry : methods.entrySet()) {
            byte[] signature = entry.getKey().getBytes(StandardCharsets.UTF_8);
            Totals totals = entry.getValue();
            putNumbers(out, signature.length);
            out.write(signature);
            putNumbers(out, 0, 0, totals.ownSamples * period, totals.frameSamples * period,
                    totals.compileNanos, totals.c2Nanos);
        }
        out.writeBytes("DONE");
    }
}
