package base;

public class Base {
    @interface DontInline {}

    @DontInline protected static String label(int n) { return "label " + n; }
}
