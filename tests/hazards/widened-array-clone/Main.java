import other.Shelf;

// Hazard: cloning an array needs access to its element class, which reflection must still report as private.
public class Main {
    static String describe(Object[] items) { return items.length + " " + items.getClass().getModifiers(); }

    public static void main(String[] args) {
        System.out.println(describe(new Shelf().copy()));
    }
}
