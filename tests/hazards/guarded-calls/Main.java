import java.lang.reflect.Proxy;
import java.util.function.IntSupplier;

/** Virtual calls with one or two likely receivers, and the receivers that a guard must turn away. */
public class Main {
    interface Sized { int size(); }

    static final class Fixed implements Sized { public int size() { return 1; } }

    static class Open implements Sized {
        int calls;
        public int size() { return 2 + calls++; }
    }

    abstract static class Top { abstract int value(); }

    abstract static class Middle extends Top {}

    static class Low extends Middle {
        int own = 7;
        int value() { return own; }
    }

    static class Other extends Top { synchronized int value() { return Thread.holdsLock(this) ? 9 : -9; } }

    static class Parent { int name() { return 10; } }

    static class Child extends Parent { int name() { return super.name() + 1; } }

    interface Greeter { default int greet() { return twice() * 2; } int twice(); }

    static class Plain implements Greeter { public int twice() { return 21; } }

    interface Risky { int run(int x); }

    static final class Divider implements Risky { public int run(int x) { return 100 / x; } }

    static final class Late implements Risky {
        static { System.out.println("Late is initialized"); }
        public int run(int x) { return x; }
    }

    static int sum(Sized sized, int turns) {
        int total = 0;
        for (int i = 0; i < turns; i++) total += sized.size() + sized.size();
        return total;
    }

    static int guarded(Risky risky, int x) {
        int stage = 1;
        try {
            stage = 2;
            return stage + risky.run(x);
        } catch (ArithmeticException | NullPointerException e) {
            return -stage;
        } finally {
            System.out.println("finally " + stage);
        }
    }

    static int locked(Object lock, Top top) {
        synchronized (lock) {
            int total = 0;
            for (int i = 0; i < 3; i++) total += top.value();
            return total;
        }
    }

    static int names(Parent parent) { return new StringBuilder(parent.name()).capacity(); }

    static Parent choose(boolean child) { return child ? new Child() : new Parent(); }

    static Parent fresh() { return new Child(); }

    static void attempt(IntSupplier action) {
        try {
            System.out.println(action.getAsInt());
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        Sized proxy = (Sized) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Sized.class},
                (self, method, arguments) -> 40);
        for (Sized sized : new Sized[] {new Fixed(), new Open(), () -> 30, proxy, null}) {
            attempt(() -> sum(sized, 0));
            attempt(() -> sum(sized, 3));
        }
        for (Top top : new Top[] {new Low(), new Other(), null}) {
            attempt(() -> locked(args, top));
            attempt(() -> locked(top, top));
        }
        for (Parent parent : new Parent[] {new Parent(), new Child(), null}) attempt(() -> names(parent));
        System.out.println(choose(args.length == 0).name() + " " + choose(args.length > 0).name() + " " + fresh().name());
        for (Greeter greeter : new Greeter[] {new Plain(), () -> 4}) System.out.println(greeter.greet());
        System.out.println(guarded(new Divider(), 5) + " " + guarded(new Divider(), 0) + " " + guarded(null, 1));
        System.out.println(guarded(new Late(), 3));
    }
}
