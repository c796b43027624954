// Hazard: an object, or a subclass, outlives the failure of its class's static initializer.
public class Main {
    static Broken escaped;

    static final class Broken {
        static int limit;

        static {
            escaped = new Broken();
            limit = Integer.parseInt("not a number");
        }

        static int answer() { return 42; }
        int ask() { return answer(); }
    }

    static class Parent {
        static int limit;

        static {
            Child.prepare();
            limit = Integer.parseInt("not a number");
        }

        static int answer() { return 43; }
    }

    static class Child extends Parent {
        static void prepare() {}
        static int own() { return 44; }
        static int ask() { return answer(); }
    }

    static int attempt(int step) {
        switch (step) {
            case 0: return Broken.answer();
            case 1: return escaped.ask();
            case 2: return Parent.answer();
            case 3: return Child.own();
            default: return Child.ask();
        }
    }

    public static void main(String[] args) {
        for (int step = 0; step < 5; step++) {
            try {
                System.out.println(attempt(step));
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
    }
}
