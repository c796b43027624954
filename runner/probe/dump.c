#include "runner/probe/dump.h"

#include "support/cursor.h"
#include "support/file.h"

static uint64_t read_number(Cursor *in)
{
    size_t start = in->offset;
    uint64_t number = 0;
    for (int shift = 0; shift < 63; shift += 7) {
        uint8_t byte = cursor_u1(in);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    cursor_fail(in, start, "a number is too long");
    return 0;
}

static void expect_mark(Cursor *in, const char *mark)
{
    size_t start = in->offset;
    const uint8_t *found = cursor_take(in, strlen(mark));
    if (found != NULL && memcmp(found, mark, strlen(mark)) != 0)
        cursor_fail(in, start, "expected %s; this is no dump, or a damaged one", mark);
}

static DumpMethod read_method(Cursor *in)
{
    size_t start = in->offset;
    size_t length = read_number(in);
    const char *text = (const char *)cursor_take(in, length);
    DumpMethod method = {0};
    if (text != NULL && (length == 0 || memchr(text, 0, length) != NULL))
        cursor_fail(in, start, "a signature is damaged");
    else if (text != NULL)
        method.signature = symbol_intern(text, length);
    uint64_t *fields[] = {&method.calls,      &method.timed_calls,  &method.own_time,
                          &method.frame_time, &method.compile_time, &method.c2_time};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = read_number(in);
    return method;
}

static bool parse(Arena *arena, const Buffer *bytes, Dump *dump, Error *err)
{
    Cursor in = cursor_over(bytes->data, 0, bytes->size, err);
    expect_mark(&in, DUMP_START);
    if (read_number(&in) != DUMP_VERSION)
        cursor_fail(&in, strlen(DUMP_START), "the dump is of another version");
    dump->compile_time = read_number(&in);
    dump->probe_time = read_number(&in);
    for (uint64_t left = read_number(&in); left > 0 && !in.failed; left--)
        VEC_PUSH(arena, dump->methods, read_method(&in));
    expect_mark(&in, DUMP_END);
    return cursor_finish(&in, "the dump");
}

bool dump_read(Arena *arena, const char *path, Dump *dump, Error *err)
{
    *dump = (Dump){0};
    Buffer bytes = {0};
    bool ok = file_read(path, &bytes, err) &&
              (parse(arena, &bytes, dump, err) || error_add_context(err, "%s", path));
    buffer_free(&bytes);
    return ok;
}
