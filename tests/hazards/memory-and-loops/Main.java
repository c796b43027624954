/** Reads, writes, boxes and loop invariants that look redundant and are not, and arithmetic at its edges. */
public class Main {
    static int global;
    int first, second;
    byte small;
    int[] data = {1, 2, 3};

    static class Sub extends Main {}

    static class Writer {
        static int seen = global;
        static { global = 77; }
    }

    static int aliased(Main a, Sub b) { int before = a.first; b.first = before + 5; return before + a.first + a.first + a.first; }

    static int arrays(int[] a, int[] b, int i, int j) { int before = a[i]; b[j] = before + 1; return before + a[i] + a[i]; }

    static int initializerWrites() { global = 1; int seen = Writer.seen; global += 0; return seen * 1000 + global + global; }

    static int narrowed(Main a, int value, boolean[] flags, byte[] bytes) {
        a.small = (byte) value;
        bytes[0] = (byte) value;
        flags[0] = value > 0;
        return a.small + a.small + bytes[0] + bytes[0] + (flags[0] ? 1 : 0);
    }

    static void storeThenThrow(Main a, Main b, int divisor) { a.first = 1; b.second = 10 / divisor; a.first = 2; }

    static int emptyLoop(Main a, int[] array, int turns, int divisor) {
        int total = 0;
        for (int i = 0; i < turns; i++) total += a.first + array.length + 100 / divisor;
        return total;
    }

    int writtenInLoop(Main other) {
        int total = 0;
        for (int i = 0; i < data.length; i++) { total += first; other.first += i; if (i == 1) other.data = new int[6]; }
        return total;
    }

    static int boxes(int value) {
        Integer a = value, b = value;
        Object wide = (long) value;
        Number number = 2.75;
        int result = (a == b ? 1000 : 0) + a + number.intValue();
        try { return result + (Integer) wide; } catch (ClassCastException e) { return -result; }
    }

    static String edges(int x, long y) {
        return (x + 2147483647 + 5) + " " + (x - 7 + 9) + " " + (3 - x - 4) + " " + x * 65536 * 65536 + " " + x * 131072 + " "
                + x / 4 + " " + x % 4 + " " + (x & 255) / 4 + " " + (x >>> 32) % 8 + " " + (y >>> 32) / 8 + " " + (y >>> 64) % 8 + " "
                + -(-x) + " " + (int) (long) x + " " + (long) (int) y + " " + (x - -x) + " " + (x - 1 == 0) + (x - 1 < 0) + " "
                + Math.abs(x) + Math.abs(y) + Math.min(x, 3) + Math.max(y, -3L);
    }

    static String floats(double d, float f) {
        return Double.isNaN(d) + " " + Double.isInfinite(d) + " " + Float.isNaN(f) + " " + Float.isInfinite(f) + " "
                + (d < 1 ? (d >= 1 ? "x" : "less") : (d >= 1 ? "more" : "neither")) + " " + Math.min(d, 0.0);
    }

    Object[] items;

    int splitTypes(String line) {
        String[] parts = line.split(",");
        items = parts;
        Object element = items[0];
        return element == null || element == this ? -1 : parts[0].length();
    }

    static int lonelyCase(int key) {
        switch (key) { case 100000: return 1; case 2: case 3: default: return 0; }
    }

    public static void main(String[] args) {
        Sub sub = new Sub();
        int[] array = {4, 5};
        System.out.println(aliased(sub, sub) + " " + aliased(new Main(), sub) + " " + arrays(array, array, 1, 1));
        System.out.println(initializerWrites() + " " + narrowed(sub, 300, new boolean[1], new byte[1]));
        for (Main other : new Main[] {null, sub}) {
            try { storeThenThrow(sub, other, other == null ? 1 : 0); } catch (RuntimeException e) { System.out.println(sub.first); }
            sub.first = 9;
        }
        System.out.println(emptyLoop(null, null, 0, 0) + " " + emptyLoop(sub, array, 3, 7));
        System.out.println(sub.writtenInLoop(new Main()) + " " + sub.writtenInLoop(sub) + " " + boxes(5) + " " + boxes(5000));
        for (int x : new int[] {0, 1, -5, Integer.MIN_VALUE, Integer.MAX_VALUE}) System.out.println(edges(x, x * 4294967296L + x / 3));
        for (double d : new double[] {-0.0, 2, Double.MAX_VALUE, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY})
            System.out.println(floats(d, (float) d));
        System.out.println(lonelyCase(100000) + " " + lonelyCase(2) + " " + lonelyCase(4) + " " + sub.splitTypes("abc,d"));
    }
}
