import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/** Compares some programs before and after optimization, once in each mode. */
final class Batch {
    private static final String JDK = System.getProperty("java.home");
    private static final String JAVA = JDK + "/bin/java";
    private static final String GENERATOR = System.getProperty("java.class.path");

    private final String tool;
    private final Path folder;
    private final Path original;
    private final List<Long> seeds;
    private final long variantNumber;
    private final Tally tally = new Tally();
    private final List<String> failures = new ArrayList<>();

    Batch(String tool, Path folder, List<Long> seeds, long variantNumber) {
        this.tool = tool;
        this.folder = folder;
        this.original = folder.resolve("original.jar");
        this.seeds = seeds;
        this.variantNumber = variantNumber;
    }

    List<String> failures() {
        return failures;
    }

    Tally check() throws IOException, InterruptedException {
        Compiler.build(seeds, folder, original);
        Command before = run(original, "original");
        if (!before.succeeded()) {
            throw new IOException(original + " does not run: " + before.errors());
        }
        for (String line : before.output()) {
            // javac itself miscompiles a few switch expressions.
            boolean isValid = !line.startsWith(Runner.BROKEN);
            tally.add("programs", isValid ? 1 : 0);
            tally.add("invalid_programs", isValid ? 0 : 1);
            tally.add("values_logged", isValid ? Long.parseLong(line.split(" ")[1]) : 0);
        }
        Command table = tool("sites", "sites", List.of("--policy", "passes-only"));
        if (!table.succeeded()) {
            throw new IOException("cannot list the sites of " + original + ": " + table.errors());
        }
        List<String> sites = table.output().stream().skip(1)
                .map(row -> row.substring(0, row.indexOf(',')).replace("\"", "")).toList();
        compare(new Variant(variantNumber, false), sites, before.output());
        compare(new Variant(variantNumber, true), sites, before.output());
        tally.add("failures", failures.size());
        return tally;
    }

    private void compare(Variant variant, List<String> sites, List<String> expected)
            throws IOException, InterruptedException {
        Path jar = folder.resolve(variant.name() + ".jar");
        Path decisions = Files.write(folder.resolve(variant.name() + ".csv"), variant.decisions(sites));
        List<String> options = new ArrayList<>(variant.options());
        if (variant.hasProfile()) {
            Path profile = folder.resolve(variant.name() + "-profile.csv");
            options.addAll(List.of("--profile", Files.write(profile, variant.profile(sites, classes())).toString()));
        }
        options.addAll(List.of("--decisions", decisions.toString(), "--max-stale", "0", "--json",
                "--list-skipped", "-o", jar.toString()));
        Command apply = tool("apply", "apply-" + variant.name(), options);
        if (!apply.succeeded()) {
            fail(seeds, variant, "apply failed with " + apply.errors());
            return;
        }
        for (String key : List.of("sites", "sites_inlined", "methods_changed", "methods_skipped")) {
            tally.add(key, number(apply.output(), key));
        }
        Command after = run(jar, variant.name());
        for (int i = 0; i < seeds.size(); i++) {
            List<Long> seed = seeds.subList(i, i + 1);
            if (i == after.output().size()) {
                fail(seed, variant, "the JVM hung or crashed, with " + after.errors());
                return;
            }
            String actual = after.output().get(i);
            if (expected.get(i).startsWith(Runner.BROKEN)) {
                continue;
            }
            tally.add("comparisons", 1);
            if (!actual.equals(expected.get(i))) {
                fail(seed, variant, "expected " + expected.get(i) + ", got " + actual);
            }
            // A method that fails --check-ir is kept as it was, which the output cannot show.
            apply.errors().lines().filter(line -> line.matches(".*\\bp" + seed.get(0) + "[/.].*"))
                    .findFirst().ifPresent(line -> fail(seed, variant, line));
        }
    }

    private List<String> classes() throws IOException {
        try (ZipFile jar = new ZipFile(original.toFile())) {
            return jar.stream().map(entry -> entry.getName().replace(".class", "")).toList();
        }
    }

    private void fail(List<Long> suspects, Variant variant, String what) {
        long first = suspects.get(0);
        failures.add("""
                seed %s, with %s: %s
                  to reproduce: %s -jar %s %s generated-%d %d %d %d""".formatted(
                suspects.size() == 1 ? first : first + " to " + (first + suspects.size() - 1),
                String.join(" ", variant.options()), what, quoted(JAVA), quoted(GENERATOR),
                quoted(tool), first, first, suspects.size(), variantNumber));
    }

    private static String quoted(String word) {
        return word.matches("[\\w/.+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static long number(List<String> json, String key) throws IOException {
        Matcher matcher = Pattern.compile('"' + key + "\":\\s*(\\d+)").matcher(String.join("", json));
        if (!matcher.find()) {
            throw new IOException("apply did not report " + key);
        }
        return Long.parseLong(matcher.group(1));
    }

    private Command tool(String command, String name, List<String> options)
            throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(
                List.of(tool, command, original.toString(), "--java", JDK, "--threads", "1", "--quiet"));
        words.addAll(options);
        return Command.run(folder, name, words);
    }

    private Command run(Path jar, String name) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC", "-cp", GENERATOR, Runner.class.getName(), jar.toString()));
        seeds.forEach(seed -> words.add(seed.toString()));
        return Command.run(folder, name, words);
    }
}
