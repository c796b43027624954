#include "optimizer/program/hierarchy.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>

static const Program *program;

static void load(void)
{
    program = sample_load(FIXTURE_DIR "/hierarchy.jar", NULL);
}

TestSuite(hierarchy, .init = load, .fini = sample_clean);

static bool assignable(const char *from, const char *to)
{
    return hierarchy_is_assignable(program, symbol_of(from), symbol_of(to));
}

static void expect_merge(const char *first, const char *second, const char *expected)
{
    Symbol wanted = expected == NULL ? NULL : symbol_of(expected);
    cr_expect(hierarchy_merge(program, symbol_of(first), symbol_of(second)) == wanted &&
                  hierarchy_merge(program, symbol_of(second), symbol_of(first)) == wanted,
              "%s with %s", first, second);
}

static bool initializes(const char *target, const char *running)
{
    return hierarchy_needs_initialization(sample_class(target), sample_class(running), false);
}

Test(hierarchy, assigns_as_checkcast_does)
{
    cr_expect(assignable("Mosaic", "Polygon") && assignable("Mosaic", "Shape"));
    cr_expect(assignable("Diamond", "Top") && assignable("Shape", "java/lang/Object"));
    cr_expect_not(assignable("Polygon", "Square") || assignable("Triangle", "Square"));
    cr_expect_not(assignable("java/lang/Object", "Shape") || assignable("Absent", "Shape"));
    cr_expect(assignable("[[LTile;", "[[LShape;") && assignable("[[I", "[Ljava/lang/Cloneable;"));
    cr_expect(assignable("[I", "java/io/Serializable"));
    cr_expect_not(assignable("[I", "[J") || assignable("[I", "[Ljava/lang/Object;"));
    cr_expect_not(assignable("[LTile;", "Tile") || assignable("Tile", "[LTile;"));
}

Test(hierarchy, merges_as_the_verifier_does)
{
    expect_merge("Mosaic", "Triangle", "Polygon");
    expect_merge("Mosaic", "Square", "Square");
    expect_merge("Square", "Shape", "java/lang/Object");
    expect_merge("java/lang/Integer", "java/lang/Long", "java/lang/Number");
    expect_merge("[[LTile;", "[[LTriangle;", "[[LPolygon;");
    expect_merge("[[I", "[[J", "[Ljava/lang/Object;");
    expect_merge("[[I", "[LTile;", "[Ljava/lang/Object;");
    expect_merge("[I", "[LTile;", "java/lang/Object");
    expect_merge("[I", "Absent", "java/lang/Object");
    expect_merge("Tile", "Absent", NULL);
    expect_merge("[LTile;", "[LAbsent;", NULL);
}

Test(hierarchy, never_guesses_above_a_missing_class)
{
    program = sample_load(SAMPLE_JAR("a.jar", {.name = "A", .super = "Absent"},
                                     {.name = "B", .super = "A"}, {.name = "C", .super = "A"},
                                     {.name = "D"}, {.name = "E", .super = "Library"}),
                          SAMPLE_JAR("b.jar", {.name = "Library"}));
    expect_merge("B", "C", "A");
    expect_merge("B", "D", NULL);
    cr_expect(initializes("B", "D") && initializes("E", "D"));
    const ProgramClass *user = sample_class("D");
    cr_expect(hierarchy_loads_with(program, symbol_of("[[LD;"), user));
    cr_expect(hierarchy_loads_with(program, symbol_of("[I"), user));
    cr_expect_not(hierarchy_loads_with(program, symbol_of("[LE;"), user));
    cr_expect_not(hierarchy_loads_with(program, symbol_of("B"), user));
}

Test(hierarchy, knows_what_initialization_runs)
{
    cr_expect(initializes("Eager", "Main") && initializes("EagerChild", "Main"));
    cr_expect_not(initializes("Eager", "Eager") || initializes("Eager", "EagerChild"));
    cr_expect_not(initializes("EagerChild", "EagerSibling") || initializes("EagerChild", "Eager"));
    cr_expect(initializes("Speaker", "Main"), "its interface has a default method");
    cr_expect_not(initializes("Mosaic", "Main"), "its interface has none");
    cr_expect(initializes("Shape", "Square") && initializes("Eager", "Top"));
}

Test(hierarchy, a_class_is_sure_to_load_only_beside_one_as_new)
{
    program = sample_load(SAMPLE_JAR("a.jar", {.name = "Ancient", .version = 49},
                                     {.name = "Old", .version = 52}, {.name = "New"},
                                     {.name = "Heir", .super = "New", .version = 52}),
                          NULL);
    static const char *const old[] = {"Old", "java/lang/String", "java/util/Optional"};
    static const char *const newer[] = {"New", "[LHeir;", "java/lang/Module",
                                        "java/util/HexFormat"};
    for (size_t i = 0; i < COUNT_OF(old); i++)
        cr_expect(hierarchy_loads_with(program, symbol_of(old[i]), sample_class("Ancient")), "%s",
                  old[i]);
    for (size_t i = 0; i < COUNT_OF(newer); i++) {
        cr_expect_not(hierarchy_loads_with(program, symbol_of(newer[i]), sample_class("Old")), "%s",
                      newer[i]);
        cr_expect(hierarchy_loads_with(program, symbol_of(newer[i]), sample_class("Heir")), "%s",
                  newer[i]);
    }
}

Test(hierarchy, running_code_proves_no_initializer_finished_that_lets_it_escape)
{
    cr_expect_not(initializes("Tabled", "Tabled"));
    cr_expect(initializes("Single", "Single") && initializes("Indirect", "Indirect"));
    cr_expect(initializes("Reflective", "Reflective"));
    const ProgramClass *single = sample_class("Single");
    const ProgramClass *child = sample_class("SingleChild");
    cr_expect_not(hierarchy_needs_initialization(single, single, true));
    cr_expect(hierarchy_needs_initialization(single, child, true));
    cr_expect(hierarchy_needs_initialization(child, single, true));
}
