/* The man page, made from the same tables as the help. */
#include "cli/command.h"
#include "cli/shared_options.h"

#include <stdio.h>

static void put_text(const char *text)
{
    for (bool starts_line = true; *text != '\0'; starts_line = *text++ == '\n') {
        if (starts_line && (*text == '.' || *text == '\''))
            fputs("\\&", stdout);
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else if (*text == '\'' || *text == '`')
            fputs(*text == '`' ? "\\(ga" : "\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void put_line(const char *request, const char *text)
{
    fputs(request, stdout);
    put_text(text);
    putchar('\n');
}

static void put_options(const Option *option)
{
    for (; option != NULL && option->name != NULL; option++) {
        Buffer usage = {0};
        option_describe(option, &usage);
        put_line(".TP\n.B ", buffer_text(&usage));
        put_line("", option->help);
        buffer_free(&usage);
    }
}

static void put_command(const Command *command)
{
    printf(".SS \"");
    put_text(command->name);
    putchar(' ');
    put_text(command->operands);
    printf("\"\n");
    put_text(command->summary);
    puts(".");
    if (command->description != NULL)
        put_line("", command->description);
    put_line(".IP\n.B ", command->example);
    put_options(command->options);
    printf(".PP\nIt takes these shared options:\n");
    for (const OptionGroup *group = shared_option_groups; group->options != NULL; group++)
        for (const Option *option = group->options;
             shared_options_taken(command, group) && option->name != NULL; option++)
            put_line(".B \\-\\-", option->name);
}

void command_print_manual(const Command *const *commands)
{
    puts(".TH INLINE-LEARN 1 \"\" \"inline-learn " INLINE_LEARN_VERSION "\"\n.nh\n.ad l");
    put_line(".SH NAME\n", "inline-learn - make JVM programs faster by rewriting their jars");
    put_line(".SH SYNOPSIS\n", "inline-learn COMMAND [OPTION...] [-- PROGRAM_ARG...]");
    put_line(".SH DESCRIPTION\n",
             "Times a Java program, learns which calls are worth inlining, and confirms the gain "
             "on fresh runs. Start with train, and then put the apply command that it prints into "
             "your build. --version prints the version, and --man this page's source.");
    puts(".SH COMMANDS");
    for (; *commands != NULL; commands++)
        put_command(*commands);
    puts(".SH SHARED OPTIONS");
    for (const OptionGroup *group = shared_option_groups; group->options != NULL; group++)
        put_options(group->options);
    put_line(".SH EXIT STATUS\n", EXIT_STATUS_HELP);
    put_line(".SH ENVIRONMENT\n.TP\n.B JAVA_HOME\n", "The JDK, unless --java names one.");
    put_line(".TP\n.B TMPDIR\n", "Where trial jars go, unless --launcher is given.");
    put_line(".TP\n.B NO_COLOR\n", "Any value turns off the colour of errors and warnings.");
    put_line(".SH SEE ALSO\n", "The manual, in share/doc/inline-learn.");
}
