import java.util.Iterator;

/** Objects that may be replaced by their fields, beside objects that only seem to stay in a method. */
public class Main {
    static Object leaked;

    static final class Vec {
        static final Vec NONE = new Vec(-1, -1);
        private final int x;
        private final long y;

        Vec(int x, long y) { this.x = x; this.y = y; }
        Vec plus(Vec other) { return other.x < 0 ? NONE : new Vec(x + other.x, y + other.y); }
        long length() { return x + y; }
    }

    static class Counter {
        byte small;
        boolean on;
        volatile int count;
        String text;

        Counter add(int amount) { small += amount; on ^= true; count += 100 / amount; return this; }
        synchronized int read() { return small + count + (on ? 1 : 0) + (text == null ? 0 : text.length()); }
    }

    static class Cell { int value; Cell(int value) { this.value = value; } }

    static class Leaky { int value = 1; Leaky() { leaked = this; } }

    static class Noisy {
        static int made;
        static { System.out.println("Noisy is initialized"); }
        int value;
        Noisy(int value) { this.value = value; }
    }

    static class Broken {
        static int zero = 1 / Integer.parseInt("0");
        int value;
    }

    static class Picky {
        final int value;
        Picky(int value) { if (value < 0) throw new IllegalArgumentException(); this.value = value; }
    }

    abstract static class Early { int seen; Early() { seen = peek(); } abstract int peek(); }

    static class Derived extends Early { int field = 5; int peek() { return field; } }

    static class Range implements Iterable<Integer> {
        final int end;
        Range(int end) { this.end = end; }
        public Iterator<Integer> iterator() {
            return new Iterator<Integer>() {
                private int next;
                public boolean hasNext() { return next < end; }
                public Integer next() { return next++; }
            };
        }
    }

    static long walk(Vec start, int steps, int poison) {
        Vec at = start;
        for (int i = 0; i < steps; i++) at = at.plus(new Vec(i == poison ? -1 : i, 2L * i));
        return at == null ? -100 : at.length();
    }

    static int handlers(int amount) {
        Counter counter = new Counter();
        try {
            counter.add(100).add(100).text = "abc";
            counter.add(amount).text = null;
        } catch (ArithmeticException e) {
            return -counter.read();
        }
        return counter.read();
    }

    static int writtenAfterMerge(boolean first) {
        Cell a = new Cell(1), b = new Cell(2);
        Cell chosen = first ? a : b;
        a.value = 30;
        return chosen.value;
    }

    static final class Switch {
        int value = 1;
        private boolean on = true;
        Switch self() { if (on) return this; return null; }
    }

    static int writtenThroughAnotherMerge(boolean fresh, Switch other) {
        Switch own = new Switch();
        Switch chosen = fresh ? own : other;
        own.self().value = 5;
        return chosen.value;
    }

    static int previousTurn() {
        Cell previous = new Cell(0);
        int total = 0;
        for (int i = 1; i < 5; i++) {
            Cell current = new Cell(i);
            current.value *= 2;
            total = total * 10 + previous.value;
            previous = current;
        }
        return total;
    }

    static int foreignChanges(Cell shared, boolean fresh) {
        Cell chosen = fresh ? new Cell(1) : shared;
        if (shared != null) shared.value += 10;
        return chosen.value;
    }

    static String identities(Object other) {
        Cell a = new Cell(1), b = new Cell(1), alias = a;
        return (a == b) + " " + (a == alias) + " " + (a == other) + " " + (a != null);
    }

    static int say(int value) { System.out.println("argument " + value); return value; }

    static int picky(int value) {
        try { return new Picky(value).value; } catch (IllegalArgumentException e) { return -1; }
    }

    static String broken() {
        try { return "" + new Broken().value; } catch (LinkageError e) { return e.getClass().getName(); }
    }

    static int sum(int end) {
        int total = 0;
        for (int value : new Range(end)) total += value;
        return total;
    }

    static int leaky() {
        Leaky leaky = new Leaky();
        ((Leaky) leaked).value = 2;
        return leaky.value;
    }

    static int privateLock(int value) {
        synchronized (new Object()) { return 10 / value; }
    }

    public static void main(String[] args) {
        System.out.println(walk(new Vec(1, 1), 5, -1) + " " + walk(new Vec(1, 1), 5, 3) + " " + walk(null, 0, 0));
        try { walk(null, 1, -1); } catch (NullPointerException e) { System.out.println("null start"); }
        System.out.println(handlers(7) + " " + handlers(0));
        System.out.println(writtenAfterMerge(true) + " " + writtenAfterMerge(false) + " " + previousTurn());
        System.out.println(writtenThroughAnotherMerge(args.length == 0, null));
        System.out.println(foreignChanges(new Cell(5), true) + " " + foreignChanges(new Cell(5), false));
        try { foreignChanges(null, false); } catch (NullPointerException e) { System.out.println("null cell"); }
        System.out.println(identities(null) + " " + identities(args));
        System.out.println(new Noisy(say(3)).value);
        System.out.println(picky(4) + " " + picky(-4) + " " + broken() + " " + broken());
        Derived derived = new Derived();
        System.out.println(derived.seen + " " + derived.field + " " + sum(0) + " " + sum(200) + " " + leaky());
        try { System.out.println(privateLock(2) + privateLock(0)); } catch (ArithmeticException e) { System.out.println("/0"); }
    }
}
