#include "inliner/access.h"
#include "optimizer/program/resolve.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>
#include <string.h>

static const Program *program;
static World *world;
static Access *strict, *widening;
static Arena arena;

static void unload(void)
{
    access_free(strict);
    access_free(widening);
    world_free(world);
}

static void load(const char *const *jars, size_t count)
{
    const char *glob = "**Excluded";
    Error err;
    unload();
    program = sample_try_load(
        (ProgramOptions){.jars = jars, .jar_count = count, .excludes = &glob, .exclude_count = 1},
        &err);
    cr_assert_not_null(program, "%s", err.message);
    world = world_create(program, 1);
    strict = access_create(program, world, false);
    widening = access_create(program, world, true);
}

static void load_fixture(void)
{
    load((const char *[]){FIXTURE_DIR "/access.jar"}, 1);
}

static void clean(void)
{
    unload();
    arena_destroy(&arena);
    sample_clean();
}

TestSuite(access, .init = load_fixture, .fini = clean);

static bool ask(const Access *access, const char *from, const char *what, WideningList *needs)
{
    if (strchr(what, '.') == NULL)
        return access_class(access, sample_class(from), symbol_of(what), &arena, needs);
    cr_assert_not_null(resolve_member(program, sample_reference(what)), "%s", what);
    return access_member(access, sample_class(from), sample_reference(what), &arena, needs);
}

/* `expected` is "yes", "no", or the widenings needed, such as "class public". */
static void expect(const char *from, const char *what, const char *expected)
{
    WideningList needs = {0};
    bool as_it_is = ask(strict, from, what, &needs);
    cr_expect(needs.count == 0 && as_it_is == (strcmp(expected, "yes") == 0), "%s", what);
    const char *answer = ask(widening, from, what, &needs) ? "yes" : "no";
    for (uint32_t i = 0; i < needs.count; i++) {
        const char *step = needs.items[i].to_public ? "public" : "package";
        step = needs.items[i].member == NULL ? "class" : step;
        answer = i == 0 ? step : arena_printf(&arena, "%s %s", answer, step);
    }
    cr_expect_str_eq(answer, expected, "%s from %s: %s", what, from, answer);
}

Test(access, widens_no_further_than_needed)
{
    expect("Main", "home/Owner.open:I", "yes");
    expect("home/Hidden", "home/Owner.local:I", "yes");
    expect("home/Hidden", "home/Owner.shared:I", "yes");
    expect("home/Hidden", "home/Owner.secret:I", "package");
    expect("home/Hidden", "home/Owner.<init>(I)V", "package");
    expect("Main", "home/Owner.secret:I", "public");
    expect("Main", "home/Owner.local:I", "public");
    expect("Main", "home/Hidden.open:I", "class");
    expect("Main", "home/Hidden.secret:I", "class public");
    expect("Main", "home/Hidden.tagged:I", "no");
}

Test(access, names_classes_and_arrays)
{
    expect("Main", "[[I", "yes");
    expect("Main", "[[Lhome/Hidden;", "class");
    expect("home/Owner", "home/Hidden", "yes");
    expect("Main", "Absent", "no");
    expect("Main", "java/lang/AbstractStringBuilder", "no");
    expect("Main", "java/lang/invoke/MethodHandle.invokeExact(Lhome/Hidden;)V", "class");
}

Test(access, nestmates_share_private_members)
{
    expect("home/Owner$Inner", "home/Owner.secret:I", "yes");
    expect("home/Owner$Inner", "home/Owner$Reflected.value:I", "yes");
    expect("home/Owner", "home/Owner$Excluded.value:I", "yes");
}

Test(access, protected_members_need_the_right_receiver)
{
    expect("away/Heir", "away/Heir.shared:I", "yes");
    expect("away/Heir", "away/GrandHeir.hook()V", "yes");
    expect("away/Heir", "home/Owner.counter:I", "yes");
    expect("away/Heir", "home/Owner.shared:I", "public");
    expect("away/Heir", "away/Sibling.shared:I", "public");
    expect("away/Heir", "home/Owner.<init>()V", "public");
    expect("Main", "home/Owner.counter:I", "public");
    expect("Main", "[I.clone()Ljava/lang/Object;", "yes");
    expect("Main", "away/Heir.clone()Ljava/lang/Object;", "no");
}

Test(access, never_widens_what_reflection_or_the_user_may_see)
{
    expect("Main", "home/Owner.tagged:I", "no");
    expect("Main", "home/Owner$Entity.value:I", "no");
    expect("Main", "home/Owner$Reflected.value:I", "no");
    expect("Main", "home/Owner$Excluded.value:I", "no");
}

Test(access, keeps_serialization_as_it_is)
{
    expect("home/Hidden", "home/Owner$Unnumbered.value:I", "no");
    expect("Main", "home/HiddenUnnumbered", "no");
    expect("Main", "home/Owner$Unnumbered", "class");
    expect("Main", "home/Owner$Numbered.value:I", "public");
    expect("Main", "home/Owner$Level.value:I", "public");
    expect("Main", "home/Owner$Numbered.serialVersionUID:J", "no");
    expect("Main", "home/Owner$Numbered.readResolve()Ljava/lang/Object;", "no");
}

Test(access, keeps_what_overrides_what)
{
    expect("Main", "home/Owner.alone()V", "public");
    expect("Main", "home/Owner.overriddenNearby()V", "public");
    expect("Main", "home/Owner.hook()V", "public");
    expect("Main", "home/Owner.shadowedAway()V", "no");
    expect("home/Hidden", "home/Owner.shadowed()V", "no");
    expect("home/Hidden", "home/Owner.run()V", "no");
    expect("home/Hidden", "home/Owner.sealed()V", "no");
    expect("home/Hidden", "home/Upper.repeated()V", "no");
    expect("home/Hidden", "home/Lower.repeated()V", "no");
    expect("home/Hidden", "home/Owner$Contract.inside()V", "no");
    expect("home/Hidden", "home/Owner$Contract.utility()V", "public");
}

Test(access, a_module_names_only_packages_that_it_already_uses)
{
    const char *jars[] = {
        SAMPLE_JAR("a.jar", {.name = "a/A", .run_flags = ACC_PUBLIC, .calls = "api/Api.run"},
                   {.name = "own/Own"}, {.name = "module-info"}),
        SAMPLE_JAR("b.jar", {.name = "api/Api"}, {.name = "api/More"},
                   {.name = "internal/Detail"})};
    load(jars, 2);
    expect("a/A", "own/Own", "yes");
    expect("a/A", "api/More", "yes");
    expect("a/A", "internal/Detail", "no");
    expect("a/A", "java/sql/Date", "no");
}

Test(access, a_descriptor_without_its_attribute_exports_nothing)
{
    const char *jars[] = {
        SAMPLE_JAR("a.jar", {.name = "a/A", .run_flags = ACC_PUBLIC, .calls = "api/Api.run"}),
        SAMPLE_JAR("b.jar", {.name = "module-info"}, {.name = "api/Api"})};
    load(jars, 2);
    expect("a/A", "api/Api", "no");
}

static uint16_t widened(const char *reference, bool first_public, bool second_public)
{
    const ClassMember *member = resolve_member(program, sample_reference(reference));
    uint16_t flags = access_widen(member->access_flags,
                                  &(Widening){.member = member, .to_public = first_public});
    return access_widen(flags, &(Widening){.member = member, .to_public = second_public});
}

Test(access, a_private_instance_method_becomes_final)
{
    cr_expect_eq(widened("home/Owner.alone()V", false, false), ACC_FINAL);
    cr_expect_eq(widened("home/Owner.alone()V", true, false), ACC_PUBLIC | ACC_FINAL);
    cr_expect_eq(widened("home/Owner.alone()V", false, true), ACC_PUBLIC | ACC_FINAL);
    cr_expect_eq(widened("home/Owner.helper()V", false, false), ACC_STATIC);
    cr_expect_eq(widened("home/Owner.<init>(I)V", false, false), 0);
    cr_expect_eq(widened("home/Owner.secret:I", false, false), 0);
    cr_expect_eq(widened("home/Owner.hook()V", true, true), ACC_PUBLIC);
    cr_expect_eq(access_widen(ACC_SUPER, &(Widening){.to_public = true}), ACC_SUPER | ACC_PUBLIC);
}
