// Hazard: a moved call to a protected static method still names the sibling class that it was written in.
public class Main extends base.Base {
    public static void main(String[] args) {
        System.out.println(left.Left.describe(args.length));
    }
}
