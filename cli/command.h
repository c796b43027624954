/* Commands: what each one declares, and what it is handed. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H
#include "cli/options.h"
#include "runner/harness.h"
#include "support/json.h"

#define INLINE_LEARN_VERSION "0.1.0"

typedef enum ExitStatus {
    STATUS_DONE = 0,
    STATUS_FAILED = 1, /* Bad input or a failed workload. */
    STATUS_USAGE = 2,
    STATUS_NOT_MET = 3, /* A threshold that the user set. */
    STATUS_INTERRUPTED = 130
} ExitStatus;

#define EXIT_STATUS_HELP                                                                           \
    "0 done, 1 bad input or a failed workload, 2 bad usage,\n3 a threshold not met, 130 "          \
    "interrupted."

/* The groups of shared options that a command takes. All take --quiet and --help. */
enum {
    OPTIONS_JVM = 1 << 0,     /* --target --java --cp */
    OPTIONS_RUN = 1 << 1,     /* --main --jvm-arg --timeout, and arguments after `--` */
    OPTIONS_TIMING = 1 << 2,  /* --timing --workers --repeats --launcher --queue-timeout */
    OPTIONS_PROGRAM = 1 << 3, /* --whole-program --exclude --strip-signatures --threads */
    OPTIONS_JSON = 1 << 4,    /* --json */
    OPTIONS_CHECK = 1 << 5,   /* --check */
    OPTIONS_SEARCH = 1 << 6,  /* --trials --time-limit --epsilon --max-growth --paper */
    OPTIONS_FIT = 1 << 7,     /* --replay-window --learning-rate --square-rate */
    OPTIONS_SEED = 1 << 8,    /* --seed */
    OPTIONS_SAMPLES = 1 << 9, /* --no-samples */
    OPTIONS_FIGURE = 1 << 10, /* --time-regex --score-regex */
    OPTIONS_WORKLOAD =
        OPTIONS_JVM | OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_FIGURE | OPTIONS_TIMING | OPTIONS_SEED
};

/* Holds the defaults for options that were not given. */
typedef struct SharedOptions {
    Target target;
    const char *java, *class_path, *main_class; /* NULL unless given. */
    ArgumentList jvm_args;
    double timeout; /* 0 unless given. */
    Timing timing;
    int workers;                                     /* 0 unless given. */
    const char *launcher, *time_regex, *score_regex; /* NULL unless given. */
    double queue_timeout;
    Check check;
    int repeats;
    uint64_t seed;
    bool whole_program, strip_signatures;
    ArgumentList excludes;
    int threads;
    int trials, replay_window;
    double time_limit, epsilon, max_growth, rate, square_rate;
    bool paper, no_samples;
    bool json, quiet;
} SharedOptions;

typedef struct Invocation {
    Arena arena; /* Lasts until the command returns. */
    const struct Command *command;
    ArgumentList operands;
    ArgumentList program_args; /* What followed `--`. */
    SharedOptions shared;
    void *settings; /* The command's own options. */
    ArgumentList given;
    bool wants_help;
} Invocation;

typedef struct Command {
    const char *name;        /* One word, or two. */
    const char *operands;    /* For the usage line, such as "JAR... -o OUT". */
    const char *summary;     /* One line. */
    const char *description; /* Wrapped when printed; may be NULL. */
    const char *example;     /* A whole command line. */
    uint32_t min_operands, max_operands;
    unsigned groups;
    const Option *options; /* May be NULL. */
    const void *defaults;  /* Copied into Invocation.settings; NULL is all zeros. */
    size_t settings_size;
    ExitStatus (*run)(Invocation *call);
} Command;

/* Parses the words after the command's name into a zeroed `call`. A failure is bad usage. */
bool command_parse(Invocation *call, const Command *command, int count, char *const *words,
                   Error *err);
/* Whether the user gave the option with this long name, such as "target". */
bool command_given(const Invocation *call, const char *name);
void command_print_help(const Command *command);
/* In roff. The list ends with NULL. */
void command_print_manual(const Command *const *commands);

/* Prints it on stdout, and frees it. */
void command_print_json(Json *json);
/* Writes the keys `speedup` and `ci95`; nulls for a NULL estimate. */
void command_put_estimate(Json *json, const Estimate *estimate);

/* These print `inline-learn: <message>` on stderr, and return the status to exit with. */
/* STATUS_FAILED, or STATUS_INTERRUPTED if the user has asked to stop. */
ExitStatus command_fail(const Error *err);
/* STATUS_USAGE; also points to the command's help. */
ExitStatus command_usage_error(const Invocation *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The same if two operands are one file, and else STATUS_DONE. */
ExitStatus command_refuse_repeats(const Invocation *call);

/* Each is defined in the file of its name, and has a row in main.c. */
extern const Command train_command;
extern const Command apply_command;
extern const Command sites_command;
extern const Command profile_command;
extern const Command compare_command;
extern const Command bisect_command;
extern const Command fit_command;
extern const Command crossval_command;
extern const Command report_command;
extern const Command plan_collect_command;
extern const Command plan_export_command; /* In plan_train.c. */
extern const Command plan_train_command;
extern const Command plan_serve_command;
extern const Command plan_crossval_command;
extern const Command run_job_command;
#endif
