#include "support/shell.h"

#include <criterion/criterion.h>

static void expect_command(const char *first, const char *second, const char *expected)
{
    Buffer command = {0};
    shell_append(&command, first);
    shell_append(&command, second);
    cr_expect_str_eq(buffer_text(&command), expected);
    buffer_free(&command);
}

Test(shell, leaves_plain_words_alone)
{
    expect_command("/usr/bin/java", "-XX:Level=1", "/usr/bin/java -XX:Level=1");
}

Test(shell, quotes_what_a_shell_would_interpret)
{
    expect_command("echo", "", "echo ''");
    expect_command("echo", "a b", "echo 'a b'");
    expect_command("echo", "$(id);*", "echo '$(id);*'");
    expect_command("echo", "it's", "echo 'it'\\''s'");
    expect_command("a=b", "~", "'a=b' '~'");
}

static void expect_words(const char *text, const char *expected)
{
    Arena arena = {0};
    Words words;
    Error err;
    const char *found = err.message;
    if (shell_split(&arena, text, &words, &err))
        found = "";
    for (uint32_t i = 0; found != err.message && i < words.count; i++)
        found = arena_printf(&arena, "%s[%s]", found, words.items[i]);
    cr_expect_str_eq(found, expected);
    arena_destroy(&arena);
}

Test(shell, splits_as_a_shell_does_and_expands_nothing)
{
    expect_words(" \t", "");
    expect_words(" a  $(id) * ~", "[a][$(id)][*][~]");
    expect_words("'a b'c '' \"\" d\\ e", "[a bc][][][d e]");
    expect_words("'it'\\''s' '\\' \"\\\"\\n\\\\\"", "[it's][\\][\"\\n\\]");
    expect_words("a 'b", "a ' is never closed");
    expect_words("\"a\\\"", "a \" is never closed");
}
