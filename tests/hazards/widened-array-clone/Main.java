import other.Shelf;

// Hazard: cloning an array needs access to its element class, which reflection must still report as private.
public class Main {
    public static void main(String[] args) {
        Object[] copy = new Shelf().copy();
        System.out.println(copy.length + " " + copy.getClass().getModifiers());
    }
}
