package left;

public class Left extends base.Base {
    public static String describe(int n) { return label(n + 1); }
}
