package other;

public final class Shelf {
    private static class Item {}

    private final Item[] items = {new Item(), new Item()};

    public Object[] copy() { return items.clone(); }
}
