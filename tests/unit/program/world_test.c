#include "optimizer/program/resolve.h"
#include "optimizer/program/world.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>

#define BASE                                                                                       \
    {                                                                                              \
        .name = "Base", .run_flags = ACC_PUBLIC                                                    \
    }

static const Program *program;
static World *world;

static void load(const char *jar, const char *class_path)
{
    world_free(world);
    program = sample_load(jar, class_path);
    world = world_create(program, 2);
}

static void clean(void)
{
    world_free(world);
    sample_clean();
}

TestSuite(world, .fini = clean);

static void expect_sole(const char *reference, const char *owner)
{
    const Constant *called = sample_reference(reference);
    cr_expect_str_eq(sample_owner(world_sole_target(world, program_class(program, called->text),
                                                    resolve_member(program, called))),
                     owner, "%s", reference);
}

static void expect_reflected(const char *const *names, bool expected)
{
    for (; *names != NULL; names++)
        cr_expect_eq(world_is_reflected(world, sample_class(*names)), expected, "%s", *names);
}

Test(world, lists_each_subtype_once)
{
    load(FIXTURE_DIR "/hierarchy.jar", NULL);
    const char *expected[] = {"Top", "Left", "Right", "Silenced", "Diamond", "Mute"};
    Arena arena = {0};
    ClassList subtypes = world_subtypes(&arena, world, sample_class("Top"));
    cr_assert_eq(subtypes.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_str_eq(subtypes.items[i]->file->name, expected[i]);
    arena_destroy(&arena);
}

Test(world, finds_sole_targets)
{
    load(FIXTURE_DIR "/hierarchy.jar", NULL);
    expect_sole("Shape.sides()I", "Polygon");
    expect_sole("Tile.area()I", "Tile");
    expect_sole("Top.who()Ljava/lang/String;", "Right");
    expect_sole("Square.area()I", "none");
    expect_sole("Silenced.who()Ljava/lang/String;", "none");
    expect_sole("java/util/BitSet.size()I", "none");
}

Test(world, lambdas_and_proxies_open_interfaces)
{
    load(FIXTURE_DIR "/hierarchy.jar", NULL);
    expect_sole("Task.work()I", "none");
    expect_sole("Job.work()I", "none");
    expect_sole("OnlyTask.work()I", "OnlyTask");
    expect_sole("Proxied.call()V", "none");
    cr_expect(world_is_open(world, sample_class("Marker")));
    cr_expect(world_is_open(world, sample_class("Step")));
}

Test(world, generated_classes_open_what_they_could_extend)
{
    load(FIXTURE_DIR "/generating.jar", NULL);
    expect_sole("Port.read()I", "none");
    expect_sole("Base.value()I", "none");
    expect_sole("OnlyPort.read()I", "OnlyPort");
    expect_sole("Service.value()I", "none");
    expect_sole("Helper.value()I", "Helper");
}

Test(world, counts_subtypes_outside_the_program_proper)
{
    const SampleEntry child = {.name = "Child", .super = "Base", .run_flags = ACC_PUBLIC};
    SampleEntry version = child;
    version.path = "META-INF/versions/11/Child.class";
    const char *alone = SAMPLE_JAR("alone.jar", BASE);
    load(alone, NULL);
    expect_sole("Base.run()V", "Base");
    load(alone, sample_jar("library.jar", &child, 1));
    expect_sole("Base.run()V", "none");
    load(alone, sample_jar("versions.jar", &version, 1));
    expect_sole("Base.run()V", "none");
    sample_class_file("classes/elsewhere/Child.class", child);
    load(alone, sample_path("classes"));
    expect_sole("Base.run()V", "Base");
    sample_class_file("classes/Child.class", child);
    load(alone, sample_path("classes"));
    expect_sole("Base.run()V", "none");
    load(SAMPLE_JAR("a.jar", BASE, version), NULL);
    expect_sole("Base.run()V", "none");
    load(SAMPLE_JAR("a.jar", BASE, {.name = "Child", .super = "Base", .interface = "Absent"}),
         NULL);
    expect_sole("Base.run()V", "none");
}

Test(world, tells_reflection_from_harmless_literals)
{
    load(FIXTURE_DIR "/hierarchy.jar", NULL);
    expect_reflected((const char *[]){"Inspected", "InspectedBase", "ByName", "Escaping", "Element",
                                      "Mirror", "MirrorChild", "InAnnotation", NULL},
                     true);
    expect_reflected((const char *[]){"InspectedChild", "Named", "Compared", "Tested", "Locked",
                                      "Asserting", "Colour", "Main", NULL},
                     false);
}

Test(world, finds_names_in_configuration)
{
    load(SAMPLE_JAR("a.jar", {.name = "a/Service"}, {.name = "a/Bean"}, {.name = "a/Plain"},
                    {.path = "META-INF/services/b.Api", .text = "# Providers\na.Service"},
                    {.path = "beans.xml", .text = "<bean class='a.Bean' of='a.Plainer'/>"}),
         NULL);
    expect_reflected((const char *[]){"a/Service", "a/Bean", NULL}, true);
    expect_reflected((const char *[]){"a/Plain", NULL}, false);
}
