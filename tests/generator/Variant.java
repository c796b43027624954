import java.util.ArrayList;
import java.util.List;

/** One random way to optimize. It does to a program in a batch what it does to that one alone. */
record Variant(long number, boolean wholeProgram) {
    private static final List<String> PASSES =
            List.of("sccp", "identities", "algebra", "instances", "switches", "thread", "casts", "boxes",
                    "merges", "scalars", "initclass", "loads", "values", "stores", "nulls", "dce", "hoist",
                    "branches", "intrinsics", "cold", "rotate");
    private static final List<Integer> PERCENTS_INLINED = List.of(15, 40, 70, 100);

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
            int percent = diceFor(site.substring(0, site.indexOf('/'))).pick(PERCENTS_INLINED);
            lines.add(site + (diceFor(site).percent(percent) ? ",1" : ",0"));
        }
        return lines;
    }

    private long salt() {
        return 2 * number + (wholeProgram ? 1 : 0);
    }

    private Dice diceFor(String text) {
        return new Dice((salt() << 32) + text.hashCode());
    }
}
