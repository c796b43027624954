#include "callsite-attrs/features.h"
#include "support/buffer.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>

static Arena arena;
static Table overridden;

static void start(void)
{
    overridden = features_find_overridden(&arena, sample_load(FIXTURE_DIR "/timed.jar", NULL));
}

static void finish(void)
{
    arena_destroy(&arena);
    sample_clean();
}

TestSuite(features, .init = start, .fini = finish);

static Features measure(const char *owner, const char *name, const char *descriptor)
{
    const ClassMember *method =
        classfile_method(sample_class(owner)->file, symbol_of(name), symbol_of(descriptor));
    cr_assert_not_null(method);
    return features_measure(method, &overridden);
}

/* Those that are not 0, but for the nodes. */
static void expect_features(Features features, const char *expected)
{
    const char *text = "";
    for (Feature f = 0; f < FEATURE_COUNT; f++)
        if (features.values[f] > 0 && f != FEATURE_NODES)
            text = arena_printf(&arena, "%s %s=%u", text, feature_names[f], features.values[f]);
    cr_expect_str_eq(text + 1, expected, "found: %s", text);
}

Test(features, are_the_papers_71_in_four_groups)
{
    cr_expect_eq(FEATURE_CONSTRUCTOR, 4);
    cr_expect_eq(FEATURE_TYPE_BYTE, 4 + 15);
    cr_expect_eq(FEATURE_ADD, 4 + 15 + 14);
    cr_expect_eq(FEATURE_COUNT, 4 + 15 + 14 + 38);
}

Test(features, of_known_methods)
{
    expect_features(measure("Main$Base", "size", "()I"),
                    "arguments=1 protected=1 overridden=1 type_int=1 load_constant=1");
    expect_features(measure("Main$Derived", "size", "()I"),
                    "arguments=1 protected=1 type_int=1 load_constant=1");
    expect_features(measure("Main", "brief", "(I)I"),
                    "arguments=1 temporaries=2 static=1 loops=1 type_int=7 shift=1 xor=1 inc=1 "
                    "compare=1 load_constant=4 branch=1");
    expect_features(measure("Main", "allocates", "(J)Ljava/lang/Object;"),
                    "handlers=1 arguments=1 temporaries=1 static=1 allocates=1 big_decimal=1 "
                    "type_char=1 type_int=2 type_void=1 "
                    "type_address=1 type_object=1 type_mixed=2 cast_char=1 cast_int=1 "
                    "load_constant=1 new=1 new_multiarray=1 call=1");
    Features nested = measure("Main", "nested", "([BLjava/lang/Object;)D");
    const Feature ones[] = {FEATURE_PUBLIC,
                            FEATURE_SYNCHRONIZED,
                            FEATURE_MANY_ITERATIONS,
                            FEATURE_MAYBE_MANY_ITERATIONS,
                            FEATURE_FLOATING_POINT,
                            FEATURE_TYPE_BYTE,
                            FEATURE_MUL,
                            FEATURE_CAST_OBJECT,
                            FEATURE_CAST_CHECK,
                            FEATURE_INSTANCEOF};
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        cr_expect_eq(nested.values[ones[i]], 1, "%s", feature_names[ones[i]]);
}

Test(features, operations_stop_at_255_and_types_go_on)
{
    Features huge = measure("java/lang/Character$UnicodeBlock", "<clinit>", "()V");
    cr_expect_eq(huge.values[FEATURE_NEW], 255);
    cr_expect_gt(huge.values[FEATURE_TYPE_OBJECT], 255);
}
