#include "learner/plan/jit.h"

#include "runner/jvm.h"
#include "support/file.h"

/* What the thresholds are multiplied by. */
static const char early_scaling[] = "0.25";
static const char late_scaling[] = "4.0";
/* C2 must have more than this share of the run to win back what the profiles for it cost. */
static const double least_c2_share = 0.5;

enum {
    /* HotSpot's parsers take names of 255 bytes, and lines of 1023. */
    LONGEST_NAME = 250,
    LONGEST_DESCRIPTOR = 400
};

static size_t plain_length(const char *text, const char *punctuation)
{
    size_t length = 0;
    for (char c; (c = text[length]) != '\0'; length++)
        if (!(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') && !(c >= '0' && c <= '9') &&
            strchr(punctuation, c) == NULL)
            break;
    return length;
}

static bool is_plain(const char *text, const char *punctuation, size_t longest)
{
    size_t length = plain_length(text, punctuation);
    return text[length] == '\0' && length > 0 && length <= longest;
}

/* A pattern that HotSpot cannot parse would keep the JVM from starting. */
static bool is_listed(const PlanSubject *subject)
{
    const ClassMember *method = subject->method;
    return subject->is_jitted && is_plain(method->owner->name, "_$/", LONGEST_NAME) &&
           (classfile_is_constructor(method->name) || is_plain(method->name, "_$", LONGEST_NAME)) &&
           is_plain(method->descriptor, "_$/;[()", LONGEST_DESCRIPTOR);
}

static void put_pattern(Buffer *out, const ClassMember *method)
{
    buffer_printf(out, "%s.%s%s", method->owner->name, method->name, method->descriptor);
}

static Modifier directive_bits(Modifier modifier)
{
    return modifier_simplify(modifier) &
           (modifier_switch(SWITCH_C2) | modifier_switch(SWITCH_C2_INLINING));
}

/* Never "Exclude": false, which would overrule the user's own command. */
static void end_directive(JitFiles *files, Modifier bits)
{
    const char *option = "\"Enable\": true";
    if (bits & modifier_switch(SWITCH_C2))
        option = "\"Exclude\": true";
    else if (bits != 0)
        option = "\"inline\": \"-*.*\"";
    buffer_printf(&files->directives, "],\n \"c2\": {%s}}", option);
}

/* A method that matters must not fall to the usual bits for its name's sake. All classes whose
 * names start as its class's does keep the null plan. */
static bool is_spared(const PlanSubject *subject)
{
    return subject->is_jitted && subject->level > LEVEL_COLD && !is_listed(subject);
}

static void put_wide_pattern(Buffer *out, const char *class_name)
{
    size_t length = plain_length(class_name, "_$/");
    length = length < LONGEST_NAME ? length : LONGEST_NAME;
    buffer_printf(out, "%.*s%s.*", (int)length, class_name,
                  length > 0 && class_name[length] == '\0' ? "" : "*");
}

static void begin_directive(JitFiles *files)
{
    buffer_printf(&files->directives, "%s\n{\"match\": [", files->has_directives ? "," : "");
    files->has_directives = true;
}

/* One for all methods with the same bits, since HotSpot takes only 49. The first to match wins. */
static void put_directives(JitFiles *files, PlanSubjects subjects, Modifier usual)
{
    const Modifier kinds[] = {0, modifier_switch(SWITCH_C2), modifier_switch(SWITCH_C2_INLINING)};
    buffer_printf(&files->directives, "[");
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        size_t listed = 0;
        for (uint32_t i = 0; kinds[k] != usual && i < subjects.count; i++) {
            const PlanSubject *subject = &subjects.items[i];
            if (is_listed(subject) ? directive_bits(subject->modifier) != kinds[k]
                                   : kinds[k] != 0 || !is_spared(subject))
                continue;
            if (listed == 0)
                begin_directive(files);
            buffer_printf(&files->directives, "%s\n  \"", listed++ > 0 ? "," : "");
            if (is_listed(subject))
                put_pattern(&files->directives, subject->method);
            else
                put_wide_pattern(&files->directives, subject->method->owner->name);
            buffer_printf(&files->directives, "\"");
        }
        if (listed > 0)
            end_directive(files, kinds[k]);
    }
    if (usual != 0) {
        begin_directive(files);
        buffer_printf(&files->directives, "\"*.*\"");
        end_directive(files, usual);
    }
    buffer_printf(&files->directives, "\n]\n");
}

static const char *scaling_of(Modifier modifier)
{
    modifier = modifier_simplify(modifier);
    if (modifier & modifier_switch(SWITCH_EARLY))
        return early_scaling;
    return (modifier & modifier_switch(SWITCH_LATE)) ? late_scaling : "1.0";
}

/* The last to match wins. */
static void put_commands(JitFiles *files, PlanSubjects subjects, Modifier usual)
{
    buffer_printf(&files->commands, "quiet\n");
    files->has_commands = strcmp(scaling_of(usual), scaling_of(0)) != 0;
    if (files->has_commands)
        buffer_printf(&files->commands, "CompileThresholdScaling,*.*,%s\n", scaling_of(usual));
    for (uint32_t i = 0; i < subjects.count; i++) {
        const char *scaling = scaling_of(subjects.items[i].modifier);
        if (!is_listed(&subjects.items[i]) || strcmp(scaling, scaling_of(usual)) == 0)
            continue;
        buffer_printf(&files->commands, "CompileThresholdScaling,");
        put_pattern(&files->commands, subjects.items[i].method);
        buffer_printf(&files->commands, ",%s\n", scaling);
        files->has_commands = true;
    }
}

JitFiles jit_compose(PlanSubjects subjects, Modifier usual)
{
    JitFiles files = {0};
    put_directives(&files, subjects, directive_bits(usual));
    put_commands(&files, subjects, usual);
    return files;
}

/* Not by the subjects' shares, which count an inlined call twice. */
bool jit_needs_no_c2(PlanSubjects subjects, Modifier usual)
{
    double own = 0;
    double frame = 0;
    for (uint32_t i = 0; i < subjects.count; i++) {
        const PlanSubject *subject = &subjects.items[i];
        bool is_left = subject->is_jitted && !(subject->modifier & modifier_switch(SWITCH_C2));
        double excess = (is_left ? 1 : 0) - least_c2_share;
        own += excess * (double)subject->times.own;
        frame += excess * (double)subject->times.frame;
    }
    return (usual & modifier_switch(SWITCH_C2)) && own <= 0 && frame <= 0;
}

JitFiles jit_compose_plans(PlanSubjects subjects, Modifier usual)
{
    if (!jit_needs_no_c2(subjects, usual))
        return jit_compose(subjects, usual);
    JitFiles files = {.is_c1_only = true};
    put_directives(&files, (PlanSubjects){0}, 0);
    put_commands(&files, subjects, usual);
    return files;
}

void jit_free(JitFiles *files)
{
    buffer_free(&files->directives);
    buffer_free(&files->commands);
}

Modifier jit_usual_bits(PlanSubjects subjects)
{
    size_t counts[1 << (SWITCH_COUNT - SWITCH_C2)] = {0};
    Modifier lowest = modifier_switch(SWITCH_C2);
    for (uint32_t i = 0; i < subjects.count; i++)
        if (subjects.items[i].is_jitted && subjects.items[i].level == LEVEL_COLD)
            counts[modifier_simplify(subjects.items[i].modifier) / lowest]++;
    Modifier best = 0;
    for (Modifier bits = 1; bits < COUNT_OF(counts); bits++)
        best = counts[bits] > counts[best] ? bits : best;
    return best * lowest;
}

ArgumentList jit_flags(Arena *arena, const JitFiles *files, const char *stem)
{
    ArgumentList flags = {0};
    if (files->is_c1_only)
        VEC_PUSH(arena, flags, target_flag(TARGET_C1));
    if (files->has_directives) {
        VEC_PUSH(arena, flags, "-XX:+UnlockDiagnosticVMOptions");
        /* The JVM says how many directives it has read. */
        VEC_PUSH(arena, flags, "-XX:+DisplayVMOutputToStderr");
        VEC_PUSH(arena, flags,
                 arena_printf(arena, "-XX:CompilerDirectivesFile=%s" JIT_DIRECTIVES_SUFFIX, stem));
    }
    if (files->has_commands)
        VEC_PUSH(arena, flags,
                 arena_printf(arena, "-XX:CompileCommandFile=%s" JIT_COMMANDS_SUFFIX, stem));
    return flags;
}

bool jit_place(Arena *arena, JitFiles *files, const char *stem, ArgumentList *flags, Error *err)
{
    *flags = jit_flags(arena, files, stem);
    bool ok = file_write_scratch(arena_printf(arena, "%s" JIT_DIRECTIVES_SUFFIX, stem),
                                 files->directives.data, files->directives.size, err) &&
              file_write_scratch(arena_printf(arena, "%s" JIT_COMMANDS_SUFFIX, stem),
                                 files->commands.data, files->commands.size, err);
    jit_free(files);
    return ok;
}

bool jit_quote_flags(ArgumentList flags, Buffer *out, Error *err)
{
    for (uint32_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        if (strpbrk(flag, "\"\\\n\r") != NULL)
            return error_set(err,
                             "a file of JVM flags cannot hold a quotation mark, backslash or "
                             "line break, as in %s",
                             flag);
        const char *quote = is_plain(flag, "-+:=/._", SIZE_MAX) ? "" : "\"";
        buffer_printf(out, "%s%s%s\n", quote, flag, quote);
    }
    return true;
}
