package shapes;

/** The production code: small calls, on two kinds of receiver. */
public final class Shapes {
    public interface Shape {
        int area();
    }

    public record Square(int side) implements Shape {
        @Override
        public int area() {
            return product(side, side);
        }
    }

    public record Strip(int length) implements Shape {
        @Override
        public int area() {
            return product(length, 1);
        }
    }

    private Shapes() {}

    public static int product(int a, int b) {
        return a * b;
    }

    public static int total(Shape shape, int copies) {
        int sum = 0;
        for (int i = 0; i < copies; i++) {
            sum = product(sum, 1) + product(shape.area(), product(1, 1));
        }
        return sum;
    }
}
