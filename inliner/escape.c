/* Escape analysis across calls: a forecast of whether an object would stay within the method once
 * every call that it takes part in is inlined. Nothing rests on it but the effort of trying. */
#include "inliner/attempt.h"
#include "optimizer/passes/confined.h"
#include "optimizer/program/hierarchy.h"

enum {
    MAX_BYTES = 800, /* Of all the callees that one object needs. */
    MAX_ALIASES = 200
};

/* A function that the object reaches, and the call by which it does. */
typedef struct Frame {
    const IrFunction *function;
    const IrUse *const *uses;
    const IrValue *call;
    const struct Frame *caller;
} Frame;

typedef struct Alias {
    const Frame *frame;
    const IrValue *value;
    bool is_merged; /* With other references. */
} Alias;

typedef struct Forecast {
    Arena arena;
    Attempt *attempt;
    const ProgramClass *type;
    Alias aliases[MAX_ALIASES];
    uint32_t count, bytes;
} Forecast;

static bool follow(Forecast *forecast, Alias alias)
{
    for (uint32_t i = 0; i < forecast->count; i++)
        if (forecast->aliases[i].frame == alias.frame && forecast->aliases[i].value == alias.value)
            return true;
    if (forecast->count == MAX_ALIASES)
        return false;
    forecast->aliases[forecast->count++] = alias;
    return true;
}

static bool follow_call(Forecast *forecast, const Frame *frame, const IrUse *use)
{
    Attempt *attempt = forecast->attempt;
    const IrValue *call = use->user;
    KnownClass receiver = {forecast->type, true};
    if (use->index > 0) /* Bodies hold no copies, so this alters nothing. */
        receiver = known_class(attempt->inliner->program, frame->function, ir_arg(call, 0));
    const ClassMember *callee = attempt_target(attempt, call, receiver);
    if (callee == NULL || reliances_ask_site(attempt->reliances, call->site) == CHOICE_FORBIDDEN)
        return false;
    forecast->bytes += callee->code_length;
    const Body *body = forecast->bytes <= MAX_BYTES ? method_input(attempt->inliner, callee) : NULL;
    if (body == NULL)
        return false;
    Frame *inner = ARENA_NEW(&forecast->arena, Frame);
    *inner = (Frame){body->function, ir_uses(&forecast->arena, body->function), call, frame};
    const IrValue *parameter = body->function->first->first;
    for (uint32_t i = 0; i < use->index; i++)
        parameter = parameter->next;
    return follow(forecast, (Alias){inner, parameter, false});
}

static bool stays(Forecast *forecast, Alias alias, const IrUse *use)
{
    const IrValue *user = use->user;
    const Frame *frame = alias.frame;
    if (user->op == IR_CHECK_CAST || user->op == IR_PHI)
        return follow(forecast, (Alias){frame, user, alias.is_merged || user->op == IR_PHI});
    if (user->op == IR_RETURN)
        return frame->caller != NULL &&
               follow(forecast, (Alias){frame->caller, frame->call, alias.is_merged});
    if (alias.is_merged)
        return confined_merged_use(forecast->attempt->inliner->program, use);
    return user->op == IR_INSTANCE_OF || confined_use(forecast->attempt->inliner->program, use) ||
           (ir_is_call(user) && follow_call(forecast, frame, use));
}

static bool is_chosen(Attempt *attempt, const IrUse *uses)
{
    for (const IrUse *use = uses; use != NULL; use = use->next)
        if (use->index == 0 && ir_is_constructor_call(use->user))
            return reliances_ask_site(attempt->reliances, use->user->site) == CHOICE_CHOSEN;
    return false;
}

bool attempt_may_remove(Attempt *attempt, const IrUse *const *uses, IrValue *object)
{
    const ProgramClass *type = program_class(attempt->inliner->program, object->name);
    if (type == NULL || type->origin != ORIGIN_INPUT || !type->self_contained ||
        (type->file->access_flags & (ACC_ABSTRACT | ACC_INTERFACE)) ||
        !is_chosen(attempt, uses[object->id]) || hierarchy_has_finalizer(type))
        return false;
    Frame host = {.function = attempt->progress.function, .uses = uses};
    Forecast forecast = {.attempt = attempt, .type = type};
    bool confined = follow(&forecast, (Alias){&host, object, false});
    for (uint32_t next = 0; confined && next < forecast.count; next++) {
        Alias alias = forecast.aliases[next];
        for (const IrUse *use = alias.frame->uses[alias.value->id]; confined && use != NULL;
             use = use->next)
            confined = stays(&forecast, alias, use);
    }
    arena_destroy(&forecast.arena);
    return confined;
}
