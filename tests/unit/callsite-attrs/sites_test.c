/* Expected values are worked out from the source in tests/fixtures/sites. */
#include "callsite-attrs/sites.h"

#include <criterion/criterion.h>
#include <math.h>

#define SUM ">Main.sum(III)I#"
#define BINDINGS "Main.bindings(LShape;LSquare;LCircle;)V>"

static Program *program;
static SiteTable *table;
static Arena arena;

static void load(bool whole_program, const char *exclude)
{
    const char *jar = FIXTURE_DIR "/sites.jar";
    ProgramOptions options = {.jars = &jar,
                              .jar_count = 1,
                              .java_home = TEST_JAVA_HOME,
                              .excludes = &exclude,
                              .exclude_count = exclude != NULL,
                              .threads = 1};
    Error err;
    program = program_load(&options, &err);
    cr_assert_not_null(program, "%s", err.message);
    table = sites_create(program, whole_program, 2);
}

static void unload(void)
{
    sites_free(table);
    program_free(program);
    arena_destroy(&arena);
}

TestSuite(sites, .fini = unload);

static const CallSite *site(const char *id)
{
    long index = sites_find(table, id);
    cr_assert_geq(index, 0, "no site %s", id);
    return &table->sites[index];
}

static void expect(const char *id, Attribute attribute, double value)
{
    double found = site(id)->attributes[attribute];
    cr_expect_eq(found, value, "%s of %s is %g, not %g", attribute_name(attribute), id, found,
                 value);
}

static void expect_binding(const char *id, Binding binding, const char *owner)
{
    cr_expect_eq(site(id)->binding, binding, "%s", id);
    const ClassMember *target = site(id)->target;
    cr_expect_str_eq(target != NULL ? target->owner->name : "", owner, "%s", id);
}

Test(sites, sizes_and_expansion)
{
    load(false, NULL);
    /* twice: a parameter, two calls, a return. sum: three parameters, two adds, a return. */
    expect("Main.twice(I)I" SUM "0", ATTRIBUTE_CALLER_SIZE, 4);
    expect("Main.twice(I)I" SUM "0", ATTRIBUTE_CALLEE_SIZE, 6);
    expect("Main.twice(I)I" SUM "0", ATTRIBUTE_EXPANSION, 2.5);
    expect("Main.twice(I)I>Main.mark()V#0", ATTRIBUTE_CALLEE_SIZE, 1);
    /* Three parameters, a product, three calls, the loop's test, step and goto, add, return. */
    expect("Main.live(III)I>java/lang/Math.abs(I)I#0", ATTRIBUTE_CALLER_SIZE, 12);
    expect("Main.live(III)I>java/lang/Math.abs(I)I#0", ATTRIBUTE_CALLEE_SIZE, 0);
    expect("Main.live(III)I>java/lang/Math.abs(I)I#0", ATTRIBUTE_EXPANSION, 1);
}

Test(sites, arguments_and_constants_after_propagation)
{
    load(false, NULL);
    const char *take =
        "Main.constants(I)V>Main.take(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;J)V#0";
    expect(take, ATTRIBUTE_ARGUMENTS, 4);
    expect(take, ATTRIBUTE_CONSTANT_ARGUMENTS, 3);
    expect("Main.constants(I)V" SUM "0", ATTRIBUTE_ARGUMENTS, 3);
    expect("Main.constants(I)V" SUM "0", ATTRIBUTE_CONSTANT_ARGUMENTS, 2);
    expect("Main.constants(I)V" SUM "1", ATTRIBUTE_CONSTANT_ARGUMENTS, 1);
}

Test(sites, counts_of_calls_leave_out_dead_code)
{
    load(false, NULL);
    cr_expect(site("Main.constants(I)V" SUM "1")->reachable);
    cr_expect_not(site("Main.constants(I)V" SUM "2")->reachable);
    expect("Main.constants(I)V" SUM "0", ATTRIBUTE_CALLER_SITES, 3);
    expect("Main.constants(I)V" SUM "0", ATTRIBUTE_CALLEE_SITES, 0);
    expect("Main.constants(I)V" SUM "0", ATTRIBUTE_CALLEE_CALLERS, 3);
    expect("Main.sizes(I)I>Main.twice(I)I#0", ATTRIBUTE_CALLER_SITES, 1);
    expect("Main.sizes(I)I>Main.twice(I)I#0", ATTRIBUTE_CALLEE_SITES, 2);
    expect("Main.sizes(I)I>Main.twice(I)I#0", ATTRIBUTE_CALLEE_CALLERS, 1);
}

Test(sites, live_locals)
{
    load(false, NULL);
    /* a and c; then a and d; then a, d and i. `seven` is a constant. */
    expect("Main.live(III)I>java/lang/Math.abs(I)I#0", ATTRIBUTE_LIVE_LOCALS, 2);
    expect("Main.live(III)I>java/lang/Math.abs(I)I#1", ATTRIBUTE_LIVE_LOCALS, 2);
    expect("Main.live(III)I>java/lang/Math.abs(I)I#2", ATTRIBUTE_LIVE_LOCALS, 3);
    expect("Main.liveInHandler(II)I>java/lang/Thread.yield()V#0", ATTRIBUTE_LIVE_LOCALS, 2);
    /* Only n: the two values of x meet at the loop's head, and nothing reads them. */
    expect("Main.overwritten(II)I>java/lang/Thread.yield()V#0", ATTRIBUTE_LIVE_LOCALS, 1);
    expect("Main.loops(I)V>java/lang/Thread.yield()V#4", ATTRIBUTE_LIVE_LOCALS, 0);
}

Test(sites, loop_depth_counts_targets_and_not_edges)
{
    load(false, NULL);
    static const int depths[] = {0, 1, 2, 1, 0};
    for (int i = 0; i < 5; i++)
        expect(arena_printf(&arena, "Main.loops(I)V>java/lang/Thread.yield()V#%d", i),
               ATTRIBUTE_LOOP_DEPTH, depths[i]);
    expect("Main.switchLoop(I)V>java/lang/Thread.yield()V#0", ATTRIBUTE_LOOP_DEPTH, 1);
    expect("Main.switchLoop(I)V>java/lang/Thread.yield()V#1", ATTRIBUTE_LOOP_DEPTH, 0);
}

Test(sites, bindings_in_an_open_world)
{
    load(false, NULL);
    expect_binding("Main.sizes(I)I>Main.twice(I)I#0", BINDING_DIRECT, "Main");
    expect_binding(BINDINGS "Shape.area()I#0", BINDING_VIRTUAL, "");
    expect_binding(BINDINGS "Square.area()I#0", BINDING_DIRECT, "Square");
    expect_binding(BINDINGS "Circle.<init>()V#0", BINDING_DIRECT, "Circle");
    expect_binding(BINDINGS "Shape.area()I#1", BINDING_EXACT, "Round");
    expect_binding(BINDINGS "Circle.area()I#0", BINDING_VIRTUAL, "");
    expect_binding(BINDINGS "Circle.sides()I#0", BINDING_DIRECT, "Shape");
}

Test(sites, bindings_in_a_closed_world)
{
    load(true, NULL);
    expect_binding(BINDINGS "Shape.area()I#0", BINDING_VIRTUAL, "");
    expect_binding(BINDINGS "Circle.area()I#0", BINDING_HIERARCHY, "Round");
}

Test(sites, nothing_is_inherited_through_a_frozen_class)
{
    load(false, "Circle");
    expect_binding(BINDINGS "Shape.area()I#1", BINDING_VIRTUAL, "");
}

Test(sites, ids_are_unique_and_in_utf8)
{
    load(false, NULL);
    for (size_t i = 0; i < table->count; i++)
        cr_expect_eq(site(sites_id(&arena, &table->sites[i])), &table->sites[i]);
    cr_expect_geq(sites_find(table, "Main.\xF0\x9D\x91\xA5()V>java/lang/Thread.yield()V#0"), 0);
    cr_expect_eq(sites_find(table, "Main.twice(I)I" SUM "1"), -1);
    cr_expect_eq(sites_find(table, ""), -1);
    cr_expect_str_eq(sites_class_id(&arena, symbol_of("a\xC0\x80z\xED\xA0\xB5")),
                     "a\\u0000z\\ud835");
}

Test(attributes, are_scaled_by_the_logarithm_of_one_more)
{
    cr_expect_eq(attribute_scale(0), 0);
    cr_expect_float_eq(attribute_scale(M_E - 1), 1, 1e-12);
}
