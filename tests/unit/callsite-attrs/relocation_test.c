#include "callsite-attrs/relocation.h"

#include <criterion/criterion.h>

Test(relocation, moves_whole_names_wherever_an_id_has_a_class)
{
    static const char *const cases[][2] = {
        {"a/b/C", "x/C"},
        {"a/bc/C", "a/bc/C"},
        {"q/a/b/C", "q/a/b/C"},
        {"a/b/in/C", "y/C"},
        {"L/M$1.<init>(LL/M;)V", "N$1.<init>(LN;)V"},
        {"Q.La(I[La/b/C;J)La/b/D;>a/b/C.<init>()V#12", "Q.La(I[Lx/C;J)Lx/D;>x/C.<init>()V#12"},
        {"Q.f()V>[La/b/C;.clone()LQ;#0", "Q.f()V>[Lx/C;.clone()LQ;#0"},
        {"Q.f(La/b", "Q.f(Lx"},
        {"", ""},
    };
    Arena arena = {0};
    Relocations list = {0};
    Error err;
    cr_assert(relocation_parse(&arena, "a.b.=x", &list, &err) &&
              relocation_parse(&arena, "a/b/in=y", &list, &err) &&
              relocation_parse(&arena, "L.M=N", &list, &err));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(relocation_move_id(&arena, list, cases[i][0]), cases[i][1]);
    cr_expect_str_eq(relocation_move_glob(&arena, list, "a.b.**"), "x.**");
    static const char *const refused[] = {"a", "=b", "c=", "c=d=e", "c.*=d", "c..d=e", "a.b=z"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_expect_not(relocation_parse(&arena, refused[i], &list, &err), "%s", refused[i]);
    arena_destroy(&arena);
}
