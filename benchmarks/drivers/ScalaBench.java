import java.util.Random;
import scala.collection.Iterator;
import scala.collection.immutable.List;
import scala.collection.immutable.Map;
import scala.util.parsing.json.JSON;

/** Parses JSON with Scala's parser combinators, and walks it. The argument scales the work. */
@SuppressWarnings("deprecation")
public class ScalaBench {
  private static String value(Random random, int depth) {
    if (depth == 0)
      return random.nextBoolean() ? "" + random.nextInt(9999) : "\"word " + random.nextInt(99) + "\"";
    boolean object = random.nextBoolean();
    StringBuilder text = new StringBuilder(object ? "{" : "[");
    for (int i = 0; i < 4; i++)
      text.append(i > 0 ? ", " : "").append(object ? "\"key" + i + "\": " : "").append(value(random, depth - 1));
    return text.append(object ? "}" : "]").toString();
  }

  private static long weigh(Object value) {
    Iterator<?> parts;
    if (value instanceof Map<?, ?> map) parts = map.valuesIterator();
    else if (value instanceof List<?> list) parts = list.iterator();
    else return value.hashCode();
    long sum = 1;
    while (parts.hasNext()) sum += weigh(parts.next());
    return sum;
  }

  public static void main(String[] args) {
    int scale = args.length > 0 ? Integer.parseInt(args[0]) : 10;
    Random random = new Random(1);
    long sum = 0;
    for (int i = 0; i < scale; i++) sum += weigh(JSON.parseFull(value(random, 3)).get());
    System.out.println(sum);
  }
}
