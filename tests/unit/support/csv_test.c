#include "support/csv.h"
#include "tests/unit/learner/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static Arena arena;
static CsvFile file;
static Error err;

static void release(void)
{
    arena_destroy(&arena);
    scratch_remove();
}

TestSuite(csv, .init = scratch_create, .fini = release);

static bool load(const char *text)
{
    static const char *const required[] = {"a", "b", NULL};
    scratch_write(text);
    return csv_load(&arena, scratch_path(), required, &file, &err);
}

Test(csv, spreadsheet_forms_read_the_same)
{
    static const char *const forms[] = {
        "# version: 1\na,b\nx,1.5\n",
        "\xef\xbb\xbf# version: 1\r\na,b\r\nx,1.5",
        "\"# Version: 1\";\n;\nB;A\n1,5;x\n;\n",
        "# version: 1\t\na\tb\n\nx\t1.5E+00\n",
        "sep=;\r# version: 1\r\"a\" ; \"b\"\rx;1,5\r",
        ",# version: 1\nb,a\n1.5,x\n",
        "\"p;q\",x,1.5\n# version: 1\n\"r;s\",a,b\n",
        "a,b\nx,1.5\n\xef\xbb\xbf# version: 1\n",
        "# a,b\n# version: 1\nnote, long;a;b\n;x;1,5\n",
        "# end mark: required\n# version: 1\na,b\n\"# End Mark: HERE\",\nx,1.5",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        double size = 0;
        cr_assert(load(forms[i]) && csv_require_version(&file, 1, &err), "%s", err.message);
        cr_assert_eq(file.rows.count, 1);
        cr_expect_str_eq(csv_text(file.rows.items, csv_column(&file, "a")), "x");
        cr_expect(csv_number(&file, file.rows.items, csv_column(&file, "b"), &size, &err));
        cr_expect_eq(size, 1.5);
    }
}

Test(csv, any_text_comes_back_and_none_is_a_formula)
{
    static const char *const texts[] = {"=1+1",       "# a: b", "'", "a,\"b\";c",
                                        "two\nlines", " x ",    "-1"};
    CsvWriter writer = {0};
    csv_put_header(&writer, "a,b");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        csv_put_text(&writer, texts[i]);
        csv_end_row(&writer);
    }
    cr_expect_not_null(strstr(buffer_text(&writer.text), "'=1+1"));
    cr_assert(load(buffer_text(&writer.text)), "%s", err.message);
    cr_assert_eq(file.rows.count, COUNT_OF(texts));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_str_eq(csv_text(&file.rows.items[i], 0), texts[i]);
    buffer_free(&writer.text);
}

Test(csv, a_bad_number_names_its_line)
{
    static const char *const numbers[] = {"nan", "inf", "1e999", "0x10", "1.5x", ""};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        double value = 0;
        cr_assert(load(arena_printf(&arena, "a,b\n\"x\ny\",1\n\nz,%s\n", numbers[i])));
        cr_expect_not(csv_number(&file, &file.rows.items[1], 1, &value, &err), "%s", numbers[i]);
        cr_expect_not_null(strstr(err.message, ", line 5"), "%s", err.message);
    }
}

Test(csv, a_point_that_may_separate_thousands_is_refused)
{
    double value = 0;
    cr_assert(load("a;b;c\n250.001;0.125;1.25\n"));
    cr_expect_not(csv_number(&file, file.rows.items, 0, &value, &err));
    cr_expect_not_null(strstr(err.message, "thousands"), "%s", err.message);
    cr_expect(csv_number(&file, file.rows.items, 1, &value, &err) && value == 0.125);
    cr_expect(csv_number(&file, file.rows.items, 2, &value, &err) && value == 1.25);
}

Test(csv, counts_are_whole_and_unambiguous)
{
    uint64_t count = 0;
    cr_assert(load("a;b;c;d\n100.0;1,5E+10;100,000;1,5\n"));
    cr_expect(csv_count(&file, file.rows.items, 0, &count, &err) && count == 100);
    cr_expect(csv_count(&file, file.rows.items, 1, &count, &err) && count == 15000000000);
    cr_expect_not(csv_count(&file, file.rows.items, 2, &count, &err));
    cr_expect_not(csv_count(&file, file.rows.items, 3, &count, &err));
}

Test(csv, malformed_files_fail_with_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"", "no line is a header with the columns 'a' and 'b'"},
        {"\"x;y\",1\n", "no line is a header"},
        {"a,c\n", "line 1: the header has no column 'b'"},
        {"b\n1\n", "line 1: the header has no column 'a'"},
        {"a,b,A\n", "line 1: the column 'A' is repeated"},
        {"a,b\n\"open,1\n", "line 2: a quote is never closed"},
        {"a,b\n1,2,3\n", "line 2: 3 fields, but the header on line 1 has 2"},
        {"My table,\na,b\n", "line 1: 'My table' is not a row; start a title with #"},
        {"# end mark: required\na,b\n1,2\n", "line 3: the file is cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(load(cases[i][0]), "case %zu", i);
        expect_message(&err, cases[i][1]);
    }
}

Test(csv, a_failed_formula_is_no_comment)
{
    cr_assert(load("a,b\n#N/A,1\n#left out,2\n"), "%s", err.message);
    cr_assert_eq(file.rows.count, 1);
    cr_expect_str_eq(csv_text(file.rows.items, 0), "#N/A");
}
