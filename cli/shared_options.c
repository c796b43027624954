#include "cli/shared_options.h"

#include "learner/inline/learner.h"
#include "learner/inline/policy.h"
#include "support/pool.h"

#define FIELD(field) .offset = offsetof(SharedOptions, field)

static const Option search_options[] = {
    {"trials", 0, OPTION_INTEGER, FIELD(trials), "N", .min = 1, .max = 1000000,
     .help = "How many trials a training has in all, earlier ones included. Default: 500."},
    {"time-limit", 0, OPTION_DURATION, FIELD(time_limit), "T",
     .help = "Start no trial after a training's search has taken this long, such as 10m. Timing "
             "the result takes further time."},
    {"epsilon", 0, OPTION_NUMBER, FIELD(epsilon), "P", .max = 1,
     .help = "The chance that a trial flips each decision. Default: 0.125."},
    {"max-growth", 0, OPTION_NUMBER, FIELD(max_growth), "PCT", .max = 100000,
     .help = "Let the bytecode grow by at most PCT percent, or 1000 bytes if that is more; 0 is no "
             "limit. Default: 5, and no limit with --paper."},
    {"paper", 0, OPTION_FLAG, FIELD(paper),
     .help = "Learn as the inlining paper does, for a baseline. Implies --whole-program, wall "
             "timing, and --target no-inline unless another is given."},
    {0},
};

static const Option fit_options[] = {
    {"replay-window", 0, OPTION_INTEGER, FIELD(replay_window), "N", .min = 1, .max = 1000000,
     .help = "Learn from only the newest N trials of a training. Default: all."},
    {"learning-rate", 0, OPTION_NUMBER, FIELD(rate), "R", .max = 1000,
     .help = "How readily the constant and the linear weights move; 0 holds them. Default: 0.01."},
    {"square-rate", 0, OPTION_NUMBER, FIELD(square_rate), "R", .max = 1000,
     .help = "The same for the weights of the squares. Default: 0.001."},
    {0},
};

static const Option jvm_options[] = {
    {"target", 0, OPTION_CHOICE, FIELD(target), .choices = target_names,
     .help = "How the JVM will run: with no flag (the default), -XX:TieredStopAtLevel=1, -Xint, "
             "or -XX:-Inline."},
    {"java", 0, OPTION_TEXT, FIELD(java), .value = "PATH",
     .help = "The JVM: a java program or a JDK's folder. Default: JAVA_HOME, else PATH."},
    {"cp", 0, OPTION_TEXT, FIELD(class_path), .value = "PATHS",
     .help = "Libraries and drivers, separated by colons. They are read and never changed."},
    {0},
};

static const Option run_options[] = {
    {"main", 0, OPTION_TEXT, FIELD(main_class), .value = "CLASS",
     .help = "The entry point, in the jar or on --cp. Default: the manifest's Main-Class."},
    {"jvm-arg", 0, OPTION_LIST, FIELD(jvm_args), .value = "ARG",
     .help = "A further flag for the JVM. May be repeated."},
    {"timeout", 0, OPTION_DURATION, FIELD(timeout), .value = "T",
     .help = "The limit for one run, such as 30s or 5m. Default: 10 minutes for the first, then "
             "a multiple of the original's time."},
    {0},
};

static const Option check_options[] = {
    {"check", 0, OPTION_CHOICE, FIELD(check), .choices = check_names,
     .help = "What must match the original run: exit status and stdout (the default), or only "
             "the exit status."},
    {0},
};

static const Option figure_options[] = {
    {"time-regex", 0, OPTION_TEXT, FIELD(time_regex), .value = "R",
     .help = "Judge a run by a time that it prints, such as 'took (\\d+) ms'. Several count by "
             "their geometric mean."},
    {"score-regex", 0, OPTION_TEXT, FIELD(score_regex), .value = "R",
     .help = "The same for a score, where higher is better."},
    {0},
};

static const Option timing_options[] = {
    {"timing", 0, OPTION_CHOICE, FIELD(timing), .choices = timing_names,
     .help = "wall times one run after another. duet starts two on one core and compares their "
             "CPU times, which is far less noisy. auto takes duets where the program suits them."},
    {"workers", 0, OPTION_INTEGER, FIELD(workers), .value = "N", .min = 1, .max = 1024,
     .help = "Duets at a time, at most one per core, or jobs at a time with --launcher. Default: "
             "up to four."},
    {"launcher", 0, OPTION_TEXT, FIELD(launcher), .value = "CMD",
     .help = "Start each pair of runs through this command, such as 'srun -N1 -n1'. Every node "
             "must see the same files."},
    {"queue-timeout", 0, OPTION_DURATION, FIELD(queue_timeout), .value = "T",
     .help = "How long such a job may take beyond its runs' limit before it counts as lost. Each "
             "retry doubles it. Default: 1m."},
    {"repeats", 0, OPTION_INTEGER, FIELD(repeats), .value = "N", .min = 1,
     .max = HARNESS_MAX_REPEATS,
     .help = "Pairs of runs whose median is one measurement. Default: 3."},
    {0},
};

static const Option sample_options[] = {
    {"no-samples", 0, OPTION_FLAG, FIELD(no_samples),
     .help = "Leave out the runs under the flight recorder. They are made for --target tiered, and "
             "only method plans need them."},
    {0},
};

static const Option seed_options[] = {
    {"seed", 0, OPTION_SEED, FIELD(seed), .value = "N",
     .help = "The seed of every random choice. Default: 1."},
    {0},
};

static const Option program_options[] = {
    {"whole-program", 0, OPTION_FLAG, FIELD(whole_program),
     .help = "Promise that no other code extends these classes or depends on their access "
             "modifiers."},
    {"exclude", 0, OPTION_LIST, FIELD(excludes), .value = "GLOB",
     .help = "Classes to leave as they are and never to inline from, such as com.example.**. May "
             "be repeated."},
    {"strip-signatures", 0, OPTION_FLAG, FIELD(strip_signatures),
     .help = "Accept a signed jar, and leave its signatures out of the result."},
    {"threads", 0, OPTION_INTEGER, FIELD(threads), .value = "N", .min = 1, .max = 1024,
     .help = "Threads of the optimizer; the output is the same for any. Default: one per core."},
    {0},
};

static const Option json_options[] = {
    {"json", 0, OPTION_FLAG, FIELD(json),
     .help = "Print one JSON object on stdout, and nothing else there."},
    {0},
};

static const Option general_options[] = {
    {"quiet", 'q', OPTION_FLAG, FIELD(quiet), .help = "Print no progress. Warnings remain."},
    {0},
};

const OptionGroup shared_option_groups[] = {
    {OPTIONS_SEARCH, search_options},
    {OPTIONS_FIT, fit_options},
    {OPTIONS_JVM, jvm_options},
    {OPTIONS_RUN, run_options},
    {OPTIONS_CHECK, check_options},
    {OPTIONS_FIGURE, figure_options},
    {OPTIONS_TIMING, timing_options},
    {OPTIONS_SEED, seed_options},
    {OPTIONS_SAMPLES, sample_options},
    {OPTIONS_PROGRAM, program_options},
    {OPTIONS_JSON, json_options},
    {0, general_options},
    {0},
};

bool shared_options_taken(const Command *command, const OptionGroup *group)
{
    return (command->groups & group->bit) == group->bit;
}

SharedOptions shared_options_defaults(void)
{
    return (SharedOptions){.target = TARGET_TIERED,
                           .timing = TIMING_AUTO,
                           .check = CHECK_STDOUT,
                           .repeats = 3,
                           .queue_timeout = 60,
                           .seed = 1,
                           .trials = 500,
                           .epsilon = 0.125,
                           .max_growth = POLICY_DEFAULT_GROWTH,
                           .rate = LEARNER_DEFAULT_RATE,
                           .square_rate = LEARNER_DEFAULT_SQUARE_RATE,
                           .threads = pool_processor_count()};
}

bool shared_options_check(Arena *arena, const SharedOptions *shared, Error *err)
{
    const char *pattern = shared->time_regex != NULL ? shared->time_regex : shared->score_regex;
    if (shared->time_regex != NULL && shared->score_regex != NULL)
        return error_set(err, "give --time-regex or --score-regex, not both");
    if (pattern != NULL && shared->timing == TIMING_DUET)
        return error_set(err, "a duet would distort the program's own figure; drop --timing");
    if (pattern != NULL && !figure_check_pattern(pattern, err))
        return false;
    if (shared->launcher == NULL)
        return true;
    if (shared->paper)
        return error_set(err, "--paper compares runs that a launcher may put on different nodes; "
                              "drop one of the two");
    Words words = {0};
    if (!shell_split(arena, shared->launcher, &words, err))
        return error_add_context(err, "--launcher");
    return words.count > 0 || error_set(err, "--launcher needs a command");
}
