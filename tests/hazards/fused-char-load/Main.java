// HotSpot's interpreter runs an iload and a caload after it as one instruction, which throws from the
// iload's offset. It fuses them when it first meets them, so each method is called more than once.
public class Main {
    static int guarded(long a, long b, char[] text, int index) {
        try {
            return text[index];
        } catch (RuntimeException e) {
            return -1;
        }
    }

    static int at(char[] text, int index) {
        return text[index];
    }

    static int inlined(long a, long b, char[] text, int index) {
        try {
            return at(text, index);
        } catch (RuntimeException e) {
            return -2;
        }
    }

    @interface DontInline {}

    @DontInline
    static int line(long a, long b, char[] text, int index) {
        try {
            return text[a > 0 ? 0 : index]
                    + text[index + 1];
        } catch (RuntimeException e) {
            return e.getStackTrace()[0].getLineNumber();
        }
    }

    public static void main(String[] args) {
        for (char[] text : new char[][] {{'a'}, {}, null, {'b', 'c'}, {}}) {
            int index = args.length;
            System.out.println(guarded(0, 0, text, index) + " " + inlined(0, 0, text, index) + " "
                    + line(0, 0, text, index));
        }
    }
}
