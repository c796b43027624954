import java.io.StringReader;
import java.util.Random;
import org.codehaus.janino.ClassLoaderIClassLoader;
import org.codehaus.janino.IClassLoader;
import org.codehaus.janino.Parser;
import org.codehaus.janino.Scanner;
import org.codehaus.janino.UnitCompiler;
import org.codehaus.janino.util.ClassFile;

/** Compiles generated Java classes with Janino. The argument scales the work. */
public class JaninoBench {
  private static String expression(Random random, int depth) {
    if (depth == 0) {
      String[] leaves = {"a", "b", "total", "i", "cells[i & 7]", "" + (1 + random.nextInt(99))};
      return leaves[random.nextInt(leaves.length)];
    }
    String left = expression(random, depth - 1);
    String right = expression(random, random.nextInt(depth));
    return switch (random.nextInt(6)) {
      case 0 -> "Math.max(" + left + ", " + right + ")";
      case 1 -> "(a < " + left + " ? b : " + right + ")";
      default -> "(" + left + " " + "+-*^&|".charAt(random.nextInt(6)) + " " + right + ")";
    };
  }

  private static String source(Random random) {
    StringBuilder text = new StringBuilder("public class Unit { int[] cells = new int[8];\n");
    for (int method = 0; method < 12; method++) {
      text.append("int m" + method + "(int a, int b) { int total = 0; String log = \"\";\n")
          .append("for (int i = 0; i < a; i++) { if (total > " + expression(random, 2) + ")\n")
          .append("total += " + expression(random, 3) + "; else log = log + i;\n")
          .append("try { cells[b] = m" + random.nextInt(12) + "(b, " + expression(random, 2) + "); }\n")
          .append("catch (RuntimeException e) { total--; } }\n")
          .append("return total + log.length(); }\n");
    }
    return text.append("}").toString();
  }

  public static void main(String[] args) throws Exception {
    int scale = args.length > 0 ? Integer.parseInt(args[0]) : 10;
    Random random = new Random(1);
    IClassLoader library = new ClassLoaderIClassLoader(ClassLoader.getPlatformClassLoader());
    long sum = 0;
    for (int i = 0; i < scale; i++) {
      Parser parser = new Parser(new Scanner("Unit.java", new StringReader(source(random))));
      UnitCompiler compiler = new UnitCompiler(parser.parseCompilationUnit(), library);
      for (ClassFile file : compiler.compileUnit(true, true, false))
        sum = 31 * sum + file.toByteArray().length;
    }
    System.out.println(sum);
  }
}
