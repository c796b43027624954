#include "cli/command.h"

#include "cli/progress.h"
#include "cli/shared_options.h"
#include "cli/suggestion.h"
#include "runner/interrupt.h"
#include "support/file.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* An option that the command takes, and where it is stored. */
typedef struct Binding {
    const Option *option;
    void *settings;
} Binding;

typedef struct Parser {
    Invocation *call;
    VEC(Binding) bindings;
    char *const *next, *const *end;
} Parser;

static void bind_options(Parser *parser, const Option *options, void *settings)
{
    for (; options != NULL && options->name != NULL; options++)
        VEC_PUSH(&parser->call->arena, parser->bindings, (Binding){options, settings});
}

/* `attached` is the value that was written in the option's own word, or NULL. */
static bool take_option(Parser *parser, const Binding *binding, const char *attached, Error *err)
{
    const Option *option = binding->option;
    const char *value = attached;
    if (option->kind == OPTION_FLAG && value != NULL)
        return error_set(err, "--%s takes no value", option->name);
    if (option->kind != OPTION_FLAG && value == NULL) {
        if (parser->next == parser->end || strcmp(*parser->next, "--") == 0)
            return error_set(err, "--%s needs a value", option->name);
        value = *parser->next++;
    }
    Invocation *call = parser->call;
    VEC_PUSH(&call->arena, call->given, option->name);
    return option_store(&call->arena, option, value, binding->settings, err);
}

static bool take_long_option(Parser *parser, const char *name, Error *err)
{
    size_t length = strcspn(name, "=");
    Suggestion near = {.typed = arena_printf(&parser->call->arena, "%.*s", (int)length, name)};
    for (uint32_t i = 0; i < parser->bindings.count; i++) {
        const Binding *binding = &parser->bindings.items[i];
        if (strcmp(near.typed, binding->option->name) == 0)
            return take_option(parser, binding, name[length] == '=' ? name + length + 1 : NULL,
                               err);
        suggestion_consider(&near, binding->option->name);
    }
    if (near.best != NULL)
        return error_set(err, "unknown option --%s; did you mean --%s?", near.typed, near.best);
    return error_set(err, "unknown option --%s", near.typed);
}

static const Binding *find_letter(const Parser *parser, char letter)
{
    for (uint32_t i = 0; i < parser->bindings.count; i++)
        if (parser->bindings.items[i].option->letter == letter)
            return &parser->bindings.items[i];
    return NULL;
}

static bool take_short_options(Parser *parser, const char *word, Error *err)
{
    for (const char *at = word + 1; *at != '\0'; at++) {
        const Binding *binding = find_letter(parser, *at);
        if (binding == NULL) {
            bool for_jvm =
                (parser->call->command->groups & OPTIONS_RUN) != 0 && strchr("XD", word[1]) != NULL;
            return error_set(err, "unknown option %s%s", word,
                             for_jvm ? "; pass a flag to the JVM with --jvm-arg" : "");
        }
        if (binding->option->kind != OPTION_FLAG)
            return take_option(parser, binding, at[1] != '\0' ? at + 1 : NULL, err);
        if (!take_option(parser, binding, NULL, err))
            return false;
    }
    return true;
}

static bool take_word(Parser *parser, Error *err)
{
    Invocation *call = parser->call;
    const char *word = *parser->next++;
    if (strcmp(word, "--") == 0) {
        while (parser->next < parser->end)
            VEC_PUSH(&call->arena, call->program_args, *parser->next++);
    } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        call->wants_help = true;
    } else if (strncmp(word, "--", 2) == 0) {
        return take_long_option(parser, word + 2, err);
    } else if (word[0] == '-' && word[1] != '\0') {
        return take_short_options(parser, word, err);
    } else {
        VEC_PUSH(&call->arena, call->operands, word);
    }
    return true;
}

static bool check_operands(const Invocation *call, Error *err)
{
    const Command *command = call->command;
    bool runs_program = (command->groups & OPTIONS_RUN) != 0;
    if (call->program_args.count > 0 && !runs_program)
        return error_set(err, "%s runs no program, so it takes nothing after --", command->name);
    if (call->operands.count < command->min_operands)
        return error_set(err, "too few arguments; usage: inline-learn %s %s", command->name,
                         command->operands);
    if (call->operands.count > command->max_operands)
        return error_set(err, "unexpected argument '%s'%s",
                         call->operands.items[command->max_operands],
                         runs_program ? "; arguments for the Java program go after --" : "");
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (call->operands.items[i][0] == '\0')
            return error_set(err, "an argument is empty, where a path was expected");
    return true;
}

bool command_parse(Invocation *call, const Command *command, int count, char *const *words,
                   Error *err)
{
    call->command = command;
    call->shared = shared_options_defaults();
    if (command->settings_size > 0)
        call->settings = command->defaults != NULL
                             ? arena_copy(&call->arena, command->defaults, command->settings_size)
                             : arena_alloc(&call->arena, command->settings_size);

    Parser parser = {.call = call, .next = words, .end = words + count};
    bind_options(&parser, command->options, call->settings);
    for (const OptionGroup *group = shared_option_groups; group->options != NULL; group++)
        if (shared_options_taken(command, group))
            bind_options(&parser, group->options, &call->shared);

    while (parser.next < parser.end && !call->wants_help)
        if (!take_word(&parser, err))
            return false;
    return call->wants_help ||
           (check_operands(call, err) && shared_options_check(&call->arena, &call->shared, err));
}

bool command_given(const Invocation *call, const char *name)
{
    for (uint32_t i = 0; i < call->given.count; i++)
        if (strcmp(call->given.items[i], name) == 0)
            return true;
    return false;
}

ExitStatus command_fail(const Error *err)
{
    progress_begin_error();
    fprintf(stderr, "%s\n", err->message);
    return interrupt_requested() ? STATUS_INTERRUPTED : STATUS_FAILED;
}

ExitStatus command_usage_error(const Invocation *call, const char *format, ...)
{
    progress_begin_error();
    va_list args;
    va_start(args, format);
    error_vprint(stderr, format, args);
    va_end(args);
    fprintf(stderr, "\nSee 'inline-learn %s --help'.\n", call->command->name);
    return STATUS_USAGE;
}

ExitStatus command_refuse_repeats(const Invocation *call)
{
    for (uint32_t i = 0; i < call->operands.count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (file_is_same(call->operands.items[i], call->operands.items[k]))
                return command_usage_error(call, "%s is given twice", call->operands.items[i]);
    return STATUS_DONE;
}

void command_print_json(Json *json)
{
    fputs(buffer_text(&json->text), stdout);
    buffer_free(&json->text);
}

void command_put_estimate(Json *json, const Estimate *estimate)
{
    json_number(json, "speedup", estimate == NULL ? NAN : estimate->speedup);
    json_begin_array(json, "ci95");
    json_number(json, NULL, estimate == NULL ? NAN : estimate->low);
    json_number(json, NULL, estimate == NULL ? NAN : estimate->high);
    json_end_array(json);
}
