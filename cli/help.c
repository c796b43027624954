/* A command's help, made from its option tables. */
#include "cli/command.h"
#include "cli/shared_options.h"

#include <stdio.h>
#include <string.h>

enum {
    HELP_WIDTH = 80,
    HELP_COLUMN = 26
};

/* Prints from column `indent`, where the cursor already is, and ends the line. */
static void print_wrapped(const char *text, int indent)
{
    int column = indent;
    while (*text != '\0') {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > HELP_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            column = printf("\n%*s", indent, "") - 1;
        text += *text != '\0';
    }
    putchar('\n');
}

static void print_option(const Option *option)
{
    Buffer usage = {0};
    option_describe(option, &usage);
    int column = printf("  %s", buffer_text(&usage));
    buffer_free(&usage);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(option->help, HELP_COLUMN);
}

static void print_options(const Option *options)
{
    for (; options != NULL && options->name != NULL; options++)
        print_option(options);
}

void command_print_help(const Command *command)
{
    printf("Usage: inline-learn %s %s [OPTION...]%s\n\n", command->name, command->operands,
           (command->groups & OPTIONS_RUN) != 0 ? " [-- PROGRAM_ARG...]" : "");
    print_wrapped(command->summary, 0);
    if (command->description != NULL) {
        putchar('\n');
        print_wrapped(command->description, 0);
    }
    printf("\nOptions:\n");
    print_options(command->options);
    for (const OptionGroup *group = shared_option_groups; group->options != NULL; group++)
        if (shared_options_taken(command, group))
            print_options(group->options);
    print_option(&(Option){.name = "help", .letter = 'h', .help = "Print this help."});
    printf("\nExample:\n  %s\n", command->example);
}
