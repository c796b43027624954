#include "optimizer/jar/lineup.h"

#include "optimizer/jar/jar.h"
#include "support/symbol.h"
#include "support/table.h"
#include "support/words.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Walk {
    Arena *arena;
    const char *folder; /* Of the first jar, with its slash. */
    Table inputs, seen; /* By real path: an element of `jars`, and 1 + an index into the order. */
    const char *const *jars;
    Words pending;
    Lineup lineup;
} Walk;

static Symbol resolve(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) != NULL ? symbol_of(resolved) : NULL;
}

/* A pipe can be read only once, and that is not for us to do. */
static void push_named(Walk *walk, const char *path)
{
    struct stat status;
    Error ignored;
    Jar *jar =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? jar_open(path, &ignored) : NULL;
    if (jar == NULL)
        return;
    Words named = {0};
    if (jar_class_path(walk->arena, jar, &named, &ignored))
        while (named.count > 0)
            VEC_PUSH(walk->arena, walk->pending, named.items[--named.count]);
    jar_close(jar);
}

static void note_place(const Walk *walk, const char *named, LineupEntry *entry)
{
    const char *rest = word_starts_with(named, walk->folder) ? named + strlen(walk->folder) : NULL;
    while (rest != NULL && word_starts_with(rest, "./"))
        rest += 2;
    if (rest == NULL || strstr(rest - 1, "/../") != NULL)
        entry->is_far = true;
    else if (entry->place == NULL && !file_is_folder(named))
        entry->place = rest;
}

static void visit(Walk *walk, const char *path, bool is_named, bool follows)
{
    Symbol real = resolve(path);
    if (real == NULL)
        return;
    uint32_t *number = table_entry(walk->arena, &walk->seen, TABLE_KEY(real, 0), sizeof *number);
    if (*number == 0) {
        const char *const *input = table_get(&walk->inputs, TABLE_KEY(real, 0));
        VEC_PUSH(walk->arena, walk->lineup.order,
                 (LineupEntry){.path = real, .input = input == NULL ? -1 : input - walk->jars});
        *number = walk->lineup.order.count;
        if (follows)
            push_named(walk, path);
    }
    if (is_named && *number > 1)
        note_place(walk, path, &walk->lineup.order.items[*number - 1]);
}

/* What a manifest names is searched right after its jar. */
Lineup lineup_find(Arena *arena, const char *const *jars, size_t count, bool follows)
{
    Symbol first = resolve(jars[0]);
    Walk walk = {.arena = arena,
                 .folder = first == NULL
                               ? "/"
                               : arena_printf(arena, "%.*s", (int)(basename(first) - first), first),
                 .jars = jars,
                 .lineup.places = ARENA_ARRAY(arena, const char *, count)};
    for (size_t i = count; i-- > 0;) {
        Symbol real = resolve(jars[i]);
        if (real != NULL)
            table_put(arena, &walk.inputs, TABLE_KEY(real, 0), &jars[i]);
        /* A folder may be given as `classes/` or as `.`. */
        walk.lineup.places[i] = basename(real != NULL && file_is_folder(real) ? real : jars[i]);
    }
    for (size_t i = 0; i < count; i++) {
        visit(&walk, jars[i], false, follows);
        while (walk.pending.count > 0)
            visit(&walk, walk.pending.items[--walk.pending.count], true, follows);
    }
    for (uint32_t i = 0; i < walk.lineup.order.count; i++) {
        const LineupEntry *entry = &walk.lineup.order.items[i];
        if (entry->input >= 0 && entry->place != NULL)
            walk.lineup.places[entry->input] = entry->place;
    }
    return walk.lineup;
}
