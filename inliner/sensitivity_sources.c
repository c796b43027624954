#include "inliner/sensitivity_sources.h"

#include "optimizer/classfile/bytecode.h"
#include "optimizer/classfile/opcodes.h"
#include "support/words.h"

enum {
    POSITION_FRAMES = 3 /* The search, the code that reports, and the code that is reported on. */
};

typedef struct Inspector {
    const char *owners, *names;
    unsigned frames;
} Inspector;

#define LOGGING_METHODS                                                                            \
    "log logf logv trace tracef tracev debug debugf debugv info infof infov warn warnf warnv "     \
    "error errorf errorv fatal fatalf fatalv severe warning config fine finer finest printf "      \
    "entry exit traceEntry traceExit catching"

/* Logging libraries are listed because they are often absent from --cp, and reach their
 * inspection through interfaces. A logger names only the frame that calls it, unless it is told
 * to skip a wrapper. */
static const Inspector inspectors[] = {
    {"java/lang/StackWalker", "getCallerClass", 2},
    {"java/lang/StackWalker", "walk forEach", USUAL_FRAMES},
    {"java/lang/Thread", "getAllStackTraces", USUAL_FRAMES},
    {"sun/reflect/Reflection jdk/internal/reflect/Reflection", "getCallerClass", USUAL_FRAMES},
    {"java/util/logging/LogRecord", "getSourceClassName getSourceMethodName", 1},
    {"org/slf4j/spi/LocationAwareLogger org/apache/logging/log4j/spi/ExtendedLogger",
     "log logIfEnabled logMessage", USUAL_FRAMES},
    {"org/apache/logging/log4j/LogManager", "getLogger getFormatterLogger getContext", 1},
    {"com/google/common/flogger/FluentLogger", "forEnclosingClass", 1},
    {"java/util/logging/Logger java/lang/System$Logger org/slf4j/Logger "
     "org/slf4j/spi/LoggingEventBuilder org/apache/log4j/Logger org/apache/log4j/Category "
     "org/apache/logging/log4j/Logger org/apache/logging/log4j/LogBuilder "
     "org/apache/commons/logging/Log org/apache/juli/logging/Log ch/qos/logback/classic/Logger "
     "org/jboss/logging/Logger org/tinylog/Logger com/google/common/flogger/FluentLogger$Api "
     "com/google/common/flogger/LoggingApi",
     LOGGING_METHODS, 1},
};

static bool is_a(const Program *program, Symbol name, const char *ancestor)
{
    for (const ProgramClass *type = program_class(program, name); type != NULL; type = type->super)
        if (strcmp(type->file->name, ancestor) == 0)
            return true;
    return false;
}

/* By name, so that a supertype that is absent counts too. */
static bool names_a_supertype(const ClassFile *file, const char *names)
{
    bool found = file->super_name != NULL && words_contain(names, file->super_name);
    for (uint32_t i = 0; i < file->interface_count && !found; i++)
        found = words_contain(names, file->interfaces[i]);
    return found;
}

/* Whether the class `name` is one of `names`, or extends or implements one. */
static bool is_among(const Program *program, Symbol name, const char *names)
{
    const ProgramClass *type = program_class(program, name);
    bool found = words_contain(names, name);
    for (uint32_t i = 0; type != NULL && i < type->superinterfaces.count && !found; i++)
        found = names_a_supertype(type->superinterfaces.items[i]->file, names);
    for (; type != NULL && !found; type = type->super)
        found = names_a_supertype(type->file, names);
    return found;
}

static unsigned larger(unsigned first, unsigned second)
{
    return first > second ? first : second;
}

/* The local that an aload or an astore names, given the opcodes of its two forms; else -1. */
static int local_of(const Bytecode *code, uint32_t pc, Opcode general, Opcode first_short)
{
    int opcode = code->bytes[pc];
    if (opcode == (int)general && pc + 1 < code->length)
        return code->bytes[pc + 1];
    return opcode >= (int)first_short && opcode < (int)first_short + 4 ? opcode - (int)first_short
                                                                       : -1;
}

/* How many elements are looked at of the trace that the instruction at `pc` pushes: up to a
 * constant index, or an unknown number, for which the answer is 0. */
static unsigned elements_indexed(const Bytecode *code, uint32_t pc)
{
    uint32_t push = bytecode_next(code, pc);
    uint32_t load = push < code->length ? bytecode_next(code, push) : push;
    if (load >= code->length || code->bytes[load] != OP_AALOAD)
        return 0;
    uint8_t opcode = code->bytes[push];
    if (opcode >= OP_ICONST_0 && opcode <= OP_ICONST_5)
        return opcode - OP_ICONST_0 + 1U;
    return opcode == OP_BIPUSH && code->bytes[push + 1] < MOST_FRAMES ? code->bytes[push + 1] + 1U
                                                                      : 0;
}

/* Whether the method loops over a trace for nothing but a file and a line. That is a search for
 * the nearest interesting position, which neither counts frames nor learns a class or a method. */
static bool searches_for_position(const Bytecode *code)
{
    bool loops = false;
    bool reads_position = false;
    for (uint32_t pc = 0; pc < code->length; pc = bytecode_next(code, pc)) {
        loops = loops || code->bytes[pc] == OP_IINC;
        const Constant *constant = bytecode_constant(code, pc);
        if (constant == NULL || constant->name == NULL ||
            strcmp(constant->name, "getStackTrace") == 0)
            continue;
        if (constant->text != NULL && strcmp(constant->text, "java/lang/StackTraceElement") == 0) {
            if (!words_contain("getFileName getLineNumber", constant->name))
                return false;
            reads_position = true;
        } else if (strstr(constant->descriptor, "StackTraceElement") != NULL) {
            return false;
        }
    }
    return loops && reads_position;
}

/* `skipped` elements come before the frame of the method itself. */
static unsigned frames_in_trace(const Bytecode *code, uint32_t call, unsigned skipped)
{
    unsigned elements = elements_indexed(code, call);
    if (elements > 0)
        return larger(elements - skipped, 1);
    uint32_t store = bytecode_next(code, call);
    int local = store < code->length ? local_of(code, store, OP_ASTORE, OP_ASTORE_0) : -1;
    for (uint32_t pc = 0; local >= 0 && pc < code->length; pc = bytecode_next(code, pc))
        if (local_of(code, pc, OP_ALOAD, OP_ALOAD_0) == local)
            elements = larger(elements, elements_indexed(code, pc));
    unsigned assumed = searches_for_position(code) ? POSITION_FRAMES : USUAL_FRAMES;
    return larger(elements, assumed + skipped) - skipped;
}

/* What a pass over a method has found so far. */
typedef struct Scan {
    const Program *program;
    Bytecode code;
    unsigned frames;
    unsigned trace_frames; /* Read from some throwable's trace. */
    bool captures;         /* It makes a throwable, whose trace starts at this frame. */
} Scan;

static bool is_thrown_at_once(const Scan *scan, uint32_t constructor_call)
{
    uint32_t next = bytecode_next(&scan->code, constructor_call);
    return next < scan->code.length && scan->code.bytes[next] == OP_ATHROW;
}

static void scan_constructor_call(Scan *scan, const Constant *callee, uint32_t pc)
{
    if (!is_a(scan->program, callee->text, "java/lang/Throwable"))
        return;
    scan->captures = true;
    /* Nobody makes a plain Throwable and keeps it but for its trace, wherever that is read. */
    const Constant *next = bytecode_callee(&scan->code, bytecode_next(&scan->code, pc));
    if (next != NULL && words_contain("getStackTrace printStackTrace", next->name))
        return;
    if (words_contain("java/lang/Throwable java/lang/Exception", callee->text) &&
        callee->text != scan->code.file->super_name && strcmp(callee->descriptor, "()V") == 0 &&
        !is_thrown_at_once(scan, pc))
        scan->frames = larger(scan->frames, USUAL_FRAMES);
}

static void scan_call(Scan *scan, const Constant *callee, uint32_t pc)
{
    if (callee->name[0] == '<') {
        scan_constructor_call(scan, callee, pc);
    } else if (strcmp(callee->name, "fillInStackTrace") == 0) {
        scan->captures = true;
    } else if (strcmp(callee->name, "getStackTrace") == 0) {
        if (is_a(scan->program, callee->text, "java/lang/Thread"))
            scan->frames = larger(scan->frames, frames_in_trace(&scan->code, pc, 1));
        else if (is_a(scan->program, callee->text, "java/lang/Throwable"))
            scan->trace_frames = larger(scan->trace_frames, frames_in_trace(&scan->code, pc, 0));
    } else if (strcmp(callee->name, "getClassContext") == 0) {
        scan->frames = larger(scan->frames, frames_in_trace(&scan->code, pc, 0));
    } else {
        for (size_t i = 0; i < COUNT_OF(inspectors); i++)
            if (words_contain(inspectors[i].names, callee->name) &&
                is_among(scan->program, callee->text, inspectors[i].owners))
                scan->frames = larger(scan->frames, inspectors[i].frames);
    }
}

unsigned sensitivity_frames_inspected(const Program *program, const ClassMember *method)
{
    Scan scan = {.program = program, .code = bytecode_of(method)};
    for (uint32_t pc = 0; pc < scan.code.length; pc = bytecode_next(&scan.code, pc)) {
        const Constant *callee = bytecode_callee(&scan.code, pc);
        if (callee != NULL)
            scan_call(&scan, callee, pc);
    }
    /* A throwable's trace leaves out its constructors, and starts at the code that calls them. */
    if (scan.trace_frames > 0 && method->name[0] == '<')
        scan.trace_frames++;
    /* The trace of an exception made elsewhere is an ordinary one, whose frames may change. */
    return scan.captures ? larger(scan.frames, scan.trace_frames) : scan.frames;
}
