/* The input's call sites: their ids, their targets, and the ten attributes. */
#ifndef CALLSITE_ATTRS_SITES_H
#define CALLSITE_ATTRS_SITES_H
#include "callsite-attrs/counts.h"
#include "callsite-attrs/relocation.h"
#include "optimizer/program/world.h"

typedef enum Attribute {
    ATTRIBUTE_CALLEE_SIZE,
    ATTRIBUTE_CALLER_SIZE,
    ATTRIBUTE_EXPANSION,
    ATTRIBUTE_ARGUMENTS,
    ATTRIBUTE_CONSTANT_ARGUMENTS,
    ATTRIBUTE_CALLEE_CALLERS,
    ATTRIBUTE_CALLEE_SITES,
    ATTRIBUTE_CALLER_SITES,
    ATTRIBUTE_LIVE_LOCALS,
    ATTRIBUTE_LOOP_DEPTH,
    ATTRIBUTE_COUNT,
} Attribute;

/* How a call's one target is known. */
typedef enum Binding {
    BINDING_UNRESOLVED, /* The call would fail to link, or a class is missing. */
    BINDING_VIRTUAL,    /* It may have several targets. */
    BINDING_DIRECT,     /* A static, private, final or super call, or a constructor. */
    BINDING_EXACT,      /* The receiver was allocated in the caller. */
    BINDING_HIERARCHY,  /* The closed world has one implementation. */
} Binding;

enum {
    SITE_MAX_GUARDS = 2
};

/* A test of a virtual call's receiver, after which the call has one target. */
typedef struct Guard {
    const ProgramClass *type;
    const ClassMember *target;
    bool exact; /* It compares getClass(), since a subclass might override the target. */
} Guard;

typedef struct CallSite {
    const ClassMember *caller;
    const Constant *reference;
    const ClassMember *resolved; /* What `reference` resolves to, or NULL. */
    const ClassMember *target;   /* The one method that runs; NULL if unresolved or virtual. */
    const ClassMember *likely;   /* The target, or the commonest one of a virtual call, or NULL. */
    const Guard *guards;         /* Commonest first. */
    uint64_t count;              /* In the profile. */
    Binding binding;
    uint8_t guard_count;
    bool is_cold; /* It ran in hardly any call of its method. */
    uint8_t opcode;
    bool reachable;      /* Still there after constant propagation, in a method that lifts. */
    uint32_t occurrence; /* How many earlier calls in the caller have the same reference. */
    double attributes[ATTRIBUTE_COUNT]; /* Raw. */
} CallSite;

typedef struct MethodSites {
    uint32_t first_site, site_count; /* Pass `first_site` to ir_lift(). */
    uint32_t statements;             /* After constant propagation. */
    uint32_t calls;                  /* Its sites that count for the attributes. */
    bool is_called_often, is_hot;    /* By the profile. Loops too make a method hot. */
    bool is_idle;                    /* It never ran in the profile; without one, it has no loop. */
    const char *lift_error;          /* Why the method's code does not lift, or NULL. */
} MethodSites;

typedef struct SiteTable {
    const Program *program;
    const World *world;
    bool whole_program;
    bool is_profiled; /* This, `jvm`, and all that a profile shows are set by sites_observe(). */
    JvmTraits jvm;
    /* Every invoke but invokedynamic, in the order of Program.methods and then of the bytecode.
     * Indices and ids do not depend on `whole_program`. */
    CallSite *sites;
    size_t count;
    MethodSites *methods; /* By ClassMember.id. */
    struct SiteStorage *storage;
    Relocations relocations; /* For those who read stored ids; empty unless the owner sets it. */
} SiteTable;

/* Lifts every method once, in parallel. The table borrows `program` and owns its world. */
SiteTable *sites_create(const Program *program, bool whole_program, int threads);
void sites_free(SiteTable *table);

/* The site's likely target, or else the method that it resolves to; NULL unless the input's. */
const ClassMember *sites_input_callee(const SiteTable *table, const CallSite *site);
/* Sets the attributes that describe that method. */
void sites_measure_callee(const SiteTable *table, CallSite *site);

/* The id that files and options use, in UTF-8, such as "a/B.run(I)V>a/C.size()I#0": caller,
 * reference and occurrence. It survives recompiling, and edits to other calls. */
char *sites_id(Arena *arena, const CallSite *site);
/* The index of the site with this id, or -1. Not for several threads at once. */
long sites_find(SiteTable *table, const char *id);
/* A method as ids write it: "a/B.run(I)V". */
char *sites_method_id(Arena *arena, const ClassMember *method);
/* A class name as ids write it. */
char *sites_class_id(Arena *arena, Symbol name);

/* As in weights.csv: "callee_size" and so on. */
const char *attribute_name(Attribute attribute);
/* ln(1 + raw), as the model reads every attribute. */
double attribute_scale(double raw);
#endif
