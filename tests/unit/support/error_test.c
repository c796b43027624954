#include "support/error.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 1, 2))) static char *printed(const char *format, ...)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    va_list args;
    va_start(args, format);
    error_vprint(out, format, args);
    va_end(args);
    cr_assert_eq(fclose(out), 0);
    return text;
}

Test(error, control_characters_are_escaped_once)
{
    static const char *const cases[][2] = {
        {"\033[2J\a\r\x7f", "\\x1b[2J\\x07\\x0d\\x7f"},
        {"one\ntwo", "one\\x0atwo"},
        {"\xc2\x9b \x9b \xe9 \xc2", "\\xc2\\x9b \\x9b \\xe9 \\xc2"},
        {"caf\xc3\xa9 \xc2\xb1\n  | \tat", "caf\xc3\xa9 \xc2\xb1\n  | \tat"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Error err;
        error_set(&err, "%s", cases[i][0]);
        cr_expect_str_eq(err.message, cases[i][1]);
        error_add_context(&err, "in %s", "\b");
        cr_expect_eq(strncmp(err.message, "in \\x08: ", 9), 0, "%s", err.message);
        cr_expect_str_eq(err.message + 9, cases[i][1]);
        char *text = printed("%s", cases[i][0]);
        cr_expect_str_eq(text, cases[i][1]);
        free(text);
    }
}

Test(error, a_long_message_is_cut_between_characters)
{
    Error err;
    int room = (int)sizeof err.message - 1;
    error_set(&err, "%*s\xe2\x82\xac", room - 2, "");
    cr_expect_eq(strlen(err.message), (size_t)room - 2);
    error_set(&err, "%*s\033", room - 3, "");
    cr_expect_eq(strlen(err.message), (size_t)room - 3);
    char *text = printed("%*s\033", 2 * room, "");
    cr_expect_str_eq(text + 2 * (size_t)room, "\\x1b");
    free(text);
}
