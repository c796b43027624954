import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One random way to optimize. It does to a program in a batch what it does to that one alone. */
record Variant(long number, boolean wholeProgram) {
    private static final List<String> PASSES =
            List.of("guards", "devirtualize", "sccp", "identities", "algebra", "instances", "switches",
                    "thread", "casts", "boxes", "merges", "scalars", "initclass", "loads", "values", "stores",
                    "nulls", "dce", "hoist", "branches", "intrinsics", "cold", "rotate");
    private static final List<Integer> PERCENTS_INLINED = List.of(15, 40, 70, 100);
    private static final List<Integer> COUNTS = List.of(2, 100, 10_000, 1_000_000);

    String name() {
        return wholeProgram ? "whole-program" : "default";
    }

    List<String> options() {
        Dice dice = new Dice(salt());
        List<String> options = new ArrayList<>(List.of("--policy", "passes-only", "--check-ir"));
        if (wholeProgram) {
            options.add("--whole-program");
        }
        if (dice.percent(75)) {
            options.add("--rewrite-all");
        }
        options.addAll(List.of("--target", dice.pick(List.of("tiered", "interpreter"))));
        int percentDisabled = dice.pick(List.of(0, 0, 10, 30, 70));
        for (String pass : PASSES) {
            if (dice.percent(percentDisabled)) {
                options.addAll(List.of("--disable-pass", pass));
            }
        }
        return options;
    }

    /** The lines of a decisions file. A site's id starts with its program's package. */
    List<String> decisions(List<String> sites) {
        List<String> lines = new ArrayList<>(List.of("# version: 1", "site,decision"));
        for (String site : sites) {
            int percent = diceFor(programOf(site)).pick(PERCENTS_INLINED);
            lines.add(site + (diceFor(site).percent(percent) ? ",1" : ",0"));
        }
        return lines;
    }

    boolean hasProfile() {
        return (number % 2 == 0) == wholeProgram;
    }

    /** The lines of a made-up profile. Some of its receivers are impossible, as in a stale one. */
    List<String> profile(List<String> sites, List<String> classes) {
        List<String> lines = new ArrayList<>(List.of("# version: 1", "# seconds: 1", "kind,id,class,count"));
        Map<String, List<String>> byProgram = classes.stream().collect(Collectors.groupingBy(Variant::programOf));
        for (String method : sites.stream().map(site -> site.split(">(?!\\()")[0]).distinct().toList()) {
            lines.add("method," + method + ",," + diceFor(method).pick(COUNTS));
        }
        for (String site : sites) {
            Dice dice = diceFor("profile " + site);
            if (dice.percent(25)) {
                continue;
            }
            int count = dice.pick(COUNTS);
            lines.add("site," + site + ",," + count);
            List<String> candidates = byProgram.get(programOf(site));
            Stream.generate(() -> dice.pick(candidates)).limit(1 + dice.below(2)).distinct()
                    .forEach(name -> lines.add("receiver," + site + "," + name + "," + count / 2));
        }
        return lines;
    }

    private static String programOf(String name) {
        return name.substring(0, name.indexOf('/'));
    }

    private long salt() {
        return 2 * number + (wholeProgram ? 1 : 0);
    }

    private Dice diceFor(String text) {
        return new Dice((salt() << 32) + text.hashCode());
    }
}
