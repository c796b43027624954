/* The entry point: picks the command, and turns its result into the exit status. */
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/suggestion.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* In the order of the help. */
static const Command *const commands[] = {
    /* Learning and shipping. */
    &train_command,
    &apply_command,
    &fit_command,
    /* Looking and measuring. */
    &sites_command,
    &profile_command,
    &compare_command,
    &crossval_command,
    &report_command,
    &bisect_command,
    /* Method plans. */
    &plan_collect_command,
    &plan_export_command,
    &plan_train_command,
    &plan_serve_command,
    &plan_crossval_command,
    &run_job_command,
    NULL,
};

static void print_commands(FILE *out, const char *prefix)
{
    for (const Command *const *command = commands; *command != NULL; command++)
        if (word_starts_with((*command)->name, prefix))
            fprintf(out, "  %-13s %s\n", (*command)->name, (*command)->summary);
}

static void print_overview(FILE *out)
{
    fputs("Usage: inline-learn COMMAND [OPTION...]\n\n"
          "Makes a jar faster, by learning from timed runs which calls to inline.\n\n"
          "Commands:\n",
          out);
    print_commands(out, "");
    fputs("\nStart with:\n"
          "  inline-learn train app.jar -- ARGUMENTS OF THE PROGRAM\n\n"
          "'inline-learn COMMAND --help' lists a command's options; --version prints the version.\n"
          "Exit status: " EXIT_STATUS_HELP "\n",
          out);
}

static ExitStatus run_command(const Command *command, int count, char *const *words)
{
    Invocation call = {0};
    Error err;
    ExitStatus status = STATUS_DONE;
    if (!command_parse(&call, command, count, words, &err)) {
        status = command_usage_error(&call, "%s", err.message);
    } else if (call.wants_help) {
        command_print_help(command);
    } else {
        progress_set_quiet(call.shared.quiet);
        status = command->run(&call);
        progress_clear();
    }
    arena_destroy(&call.arena);
    return status;
}

static bool asks_for_help(const char *word)
{
    return words_contain("--help -h help", word);
}

/* How many of the words make up the command's name; 0 if they do not start with it. */
static int match(const Command *command, int count, char *const *words)
{
    size_t length = strcspn(command->name, " ");
    if (strlen(words[0]) != length || strncmp(words[0], command->name, length) != 0)
        return 0;
    if (command->name[length] == '\0')
        return 1;
    return count > 1 && strcmp(words[1], command->name + length + 1) == 0 ? 2 : 0;
}

static ExitStatus list_plan_commands(bool as_help)
{
    FILE *out = as_help ? stdout : stderr;
    fputs(as_help ? "Usage: inline-learn plan COMMAND [OPTION...]\n\nCommands:\n"
                  : "inline-learn: `plan` needs a second word:\n",
          out);
    print_commands(out, "plan ");
    return as_help ? STATUS_DONE : STATUS_USAGE;
}

static const char *suggest_command(Arena *arena, int count, char *const *words)
{
    bool has_two = strcmp(words[0], "plan") == 0 && count > 1;
    Suggestion near = {.typed = has_two ? words[1] : words[0]};
    for (const Command *const *command = commands; *command != NULL; command++) {
        const char *name = (*command)->name;
        const char *space = strchr(name, ' ');
        if (!has_two)
            suggestion_consider(&near, space == NULL ? name : "plan");
        else if (space != NULL)
            suggestion_consider(&near, space + 1);
    }
    return near.best == NULL ? NULL
                             : arena_printf(arena, "%s%s", has_two ? "plan " : "", near.best);
}

static ExitStatus refuse_command(int count, char *const *words, bool as_help)
{
    Arena arena = {0};
    const char *near = suggest_command(&arena, count, words);
    bool is_plan = strcmp(words[0], "plan") == 0;
    if (is_plan && (near == NULL || count == 1)) {
        arena_destroy(&arena);
        return list_plan_commands(as_help || (count > 1 && asks_for_help(words[1])));
    }
    const char *advice = near == NULL ? "" : arena_printf(&arena, "; did you mean '%s'?", near);
    Error err;
    error_set(&err, "unknown command '%s%s'%s", is_plan ? "plan " : "", words[is_plan],
              words[0][0] == '-' ? "; options go after the command" : advice);
    command_fail(&err);
    fputs("See 'inline-learn --help'.\n", stderr);
    arena_destroy(&arena);
    return STATUS_USAGE;
}

static ExitStatus dispatch(int count, char *const *words)
{
    if (count < 1) {
        fputs("inline-learn: no command given\n\n", stderr);
        print_overview(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("inline-learn " INLINE_LEARN_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(words[0], "--man") == 0) {
        command_print_manual(commands);
        return STATUS_DONE;
    }
    bool help = asks_for_help(words[0]);
    if (help && count == 1) {
        print_overview(stdout);
        return STATUS_DONE;
    }
    words += help;
    count -= help;
    for (const Command *const *command = commands; *command != NULL; command++) {
        int taken = match(*command, count, words);
        if (taken > 0)
            return help ? run_command(*command, 1, (char *[]){"--help"})
                        : run_command(*command, count - taken, words + taken);
    }
    return refuse_command(count, words, help);
}

/* Otherwise a file that we open could take the place of a closed stdout or stderr. Writing to the
 * stand-in fails, as it would have. */
static void reserve_standard_descriptors(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

int main(int argc, char **argv)
{
    reserve_standard_descriptors();
    /* Arenas come and go for each method, and memory given back is soon faulted in again. */
    mallopt(M_TOP_PAD, 16 << 20);
    /* A file size limit is then an ordinary write error. */
    signal(SIGXFSZ, SIG_IGN);
    ExitStatus status = dispatch(argc - 1, argv + 1);
    bool flushed = fflush(stdout) == 0;
    if (flushed && !ferror(stdout))
        return (int)status;
    fprintf(stderr, "inline-learn: cannot write to stdout: %s\n", strerror(flushed ? EIO : errno));
    return (int)(status == STATUS_DONE ? STATUS_FAILED : status);
}
