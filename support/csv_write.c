/* Writing CSV. */
#include "support/csv.h"
#include "support/csv_private.h"
#include "support/decimal.h"
#include "support/file.h"

#include <csv.h>
#include <inttypes.h>

static void put_field(CsvWriter *writer, const char *text)
{
    if (writer->in_row)
        buffer_append(&writer->text, ",", 1);
    writer->in_row = true;
    size_t length = strlen(text);
    if (strpbrk(text, ",;\"\t\r\n") == NULL && (length == 0 || text[length - 1] != ' ')) {
        buffer_append(&writer->text, text, length);
        return;
    }
    size_t size = csv_write(NULL, 0, text, length);
    (void)csv_write(buffer_extend(&writer->text, size), size, text, length);
}

void csv_put_version(CsvWriter *writer, int version)
{
    csv_put_property_number(writer, "version", version);
    csv_put_property(writer, END_MARK_KEY, END_MARK_PROMISED);
    writer->owes_end_mark = true;
}

void csv_put_property(CsvWriter *writer, const char *key, const char *value)
{
    Buffer line = {0};
    buffer_printf(&line, "# %s: %s", key, value);
    put_field(writer, buffer_text(&line));
    csv_end_row(writer);
    buffer_free(&line);
}

void csv_put_property_number(CsvWriter *writer, const char *key, double value)
{
    csv_put_property(writer, key, decimal_of(value).text);
}

void csv_put_header(CsvWriter *writer, const char *names)
{
    buffer_printf(&writer->text, "%s\n", names);
}

void csv_put_text(CsvWriter *writer, const char *text)
{
    if (!csv_needs_guard(text[0])) {
        put_field(writer, text);
        return;
    }
    Buffer guarded = {0};
    buffer_printf(&guarded, "'%s", text);
    put_field(writer, buffer_text(&guarded));
    buffer_free(&guarded);
}

void csv_put_number(CsvWriter *writer, double value)
{
    put_field(writer, decimal_of(value).text);
}

void csv_put_count(CsvWriter *writer, uint64_t value)
{
    char text[sizeof "18446744073709551615"];
    (void)snprintf(text, sizeof text, "%" PRIu64, value);
    put_field(writer, text);
}

void csv_end_row(CsvWriter *writer)
{
    buffer_append(&writer->text, "\n", 1);
    writer->in_row = false;
}

void csv_finish(CsvWriter *writer)
{
    if (writer->owes_end_mark)
        csv_put_property(writer, END_MARK_KEY, END_MARK_REACHED);
    writer->owes_end_mark = false;
}

bool csv_save(CsvWriter *writer, const char *path, Error *err)
{
    csv_finish(writer);
    bool ok = file_write_atomic(path, buffer_text(&writer->text), writer->text.size, err);
    buffer_free(&writer->text);
    return ok;
}
