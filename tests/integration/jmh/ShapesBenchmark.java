package bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import shapes.Shapes;

/** Two benchmarks in opposite modes. The first does not inherit the flags of the JVM that forks it. */
@State(Scope.Thread)
public class ShapesBenchmark {
    @Param("100")
    private int copies;

    private final int work = Integer.getInteger("work", 1);
    private final int length = Integer.getInteger("length", 0);

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    @Fork(jvmArgs = "-XX:+UseSerialGC")
    public int squares() {
        return checked(Shapes.total(new Shapes.Square(3), copies * work), 9);
    }

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    @Fork(jvmArgsPrepend = "-Dlength=5")
    public int strips() {
        return checked(Shapes.total(new Shapes.Strip(length), copies * work), 5);
    }

    private int checked(int total, int area) {
        if (total != area * copies * work) {
            throw new IllegalStateException("the total is " + total);
        }
        return total;
    }
}
