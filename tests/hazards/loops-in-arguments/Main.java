// Hazard: a loop inlined among a constructor's arguments runs while the object, or `this`, is unconstructed.
public class Main {
    static class Box {
        final Object inner;
        final int value;
        Box(Object inner, int value) {
            if (value == 6) throw new IllegalStateException("six");
            this.inner = inner;
            this.value = value;
        }
        Box(int n) { this(new Box(null, triangle(n)), triangle(n - 1)); }
        @Override public String toString() { return "[" + inner + "," + value + "]"; }
    }

    static class Noisy {
        static { System.out.println("init Noisy"); }
        Noisy(int value) { System.out.println("Noisy " + value); }
    }

    static class Broken {
        static { if (System.nanoTime() != 1) throw new ArithmeticException(); }
        Broken(int value) {}
    }

    static int count(int n) {
        int sum = 0;
        for (int i = 1; i <= n; i++) {
            System.out.println("step " + i);
            sum += 12 / (5 - i);
        }
        return sum;
    }

    static int triangle(int n) {
        int sum = 0;
        while (n > 0) sum += n--;
        return sum;
    }

    static Object nested(int n) { return new Box(new Box(null, triangle(n)), triangle(n + 2)); }

    static Object guarded(int n) {
        Object last = "none";
        for (int i = 0; i < n; i++) {
            try {
                last = new Box(last, triangle(i));
                last = new Box(last, i > 3 ? count(i) : -1);
            } catch (RuntimeException e) {
                System.out.println(e.getClass() + " after " + last);
            }
        }
        return last;
    }

    static synchronized Object locked(int n) {
        synchronized (Box.class) { return new StringBuilder(triangle(n)).append(n); }
    }

    public static void main(String[] args) {
        System.out.println(new Box(args.length + 2));
        System.out.println(nested(args.length + 2));
        System.out.println(guarded(args.length + 7));
        System.out.println(locked(args.length + 3));
        new Noisy(count(args.length + 2));
        for (int i = 0; i < 2; i++) {
            try {
                new Broken(count(args.length + 1));
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        }
    }
}
