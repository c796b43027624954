#include "callsite-attrs/relocation.h"

#include "support/buffer.h"
#include "support/words.h"

static char *respell(Arena *arena, const char *text, size_t length, char old, char new)
{
    char *copy = arena_printf(arena, "%.*s", (int)length, text);
    for (char *at = copy; (at = strchr(at, old)) != NULL;)
        *at = new;
    return copy;
}

static const char *parse_name(Arena *arena, const char *text, size_t length)
{
    char *name = respell(arena, text, length, '.', '/');
    if (length > 0 && name[length - 1] == '/')
        name[length - 1] = '\0';
    bool is_valid = *name != '\0' && *name != '/' && strpbrk(name, "=*?;[ ") == NULL &&
                    strstr(name, "//") == NULL;
    return is_valid ? name : NULL;
}

bool relocation_parse(Arena *arena, const char *text, Relocations *list, Error *err)
{
    const char *sign = strchr(text, '=');
    Relocation move = {0};
    if (sign != NULL)
        move = (Relocation){parse_name(arena, text, (size_t)(sign - text)),
                            parse_name(arena, sign + 1, strlen(sign + 1))};
    if (move.from == NULL || move.to == NULL)
        return error_set(err, "--relocate takes two packages, as in org.lib=com.app.lib, not '%s'",
                         text);
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].from, move.from) == 0)
            return error_set(err, "--relocate moves %.*s twice", (int)(sign - text), text);
    VEC_PUSH(arena, *list, move);
    return true;
}

/* Copies the class name at `name`, and returns what follows it. */
static const char *put_class(Buffer *out, Relocations list, const char *name)
{
    const char *to = "";
    size_t matched = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        size_t length = strlen(list.items[i].from);
        if (length > matched && word_starts_with(name, list.items[i].from) &&
            strchr("/$.;", name[length]) != NULL) {
            to = list.items[i].to;
            matched = length;
        }
    }
    size_t length = strcspn(name, ".;");
    buffer_printf(out, "%s%.*s", to, (int)(length - matched), name + matched);
    return name + length;
}

/* Copies descriptors up to one of `ends`. */
static const char *put_types(Buffer *out, Relocations list, const char *at, const char *ends)
{
    while (strchr(ends, *at) == NULL) {
        buffer_append(out, at, 1);
        at = *at == 'L' ? put_class(out, list, at + 1) : at + 1;
    }
    return at;
}

/* Up to the end of its descriptor. The class of a callee may be an array. */
static const char *put_method(Buffer *out, Relocations list, const char *at)
{
    at = *at == '[' ? put_types(out, list, at, ".") : put_class(out, list, at);
    size_t name = strcspn(at, "(");
    buffer_append(out, at, name);
    return put_types(out, list, at + name, ">#");
}

const char *relocation_move_id(Arena *arena, Relocations list, const char *id)
{
    if (list.count == 0)
        return id;
    Buffer out = {0};
    const char *rest = put_method(&out, list, id);
    if (*rest == '>') {
        buffer_append(&out, ">", 1);
        rest = put_method(&out, list, rest + 1);
    }
    const char *moved = arena_printf(arena, "%s%s", buffer_text(&out), rest);
    buffer_free(&out);
    return moved;
}

const char *relocation_move_glob(Arena *arena, Relocations list, const char *glob)
{
    const char *moved =
        relocation_move_id(arena, list, respell(arena, glob, strlen(glob), '.', '/'));
    return respell(arena, moved, strlen(moved), '/', '.');
}
