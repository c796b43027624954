#include "learner/profile/instrument.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/insert.h"
#include "runner/probe/probe.h"

enum {
    EXTRA_STACK = 2,    /* A copy of the receiver, and the counter's number. */
    MAX_ARGUMENTS = 255 /* JVMS 4.11 */
};

static void emit_count(Inserter *inserter, uint32_t counter, const char *descriptor)
{
    insert_call(inserter, counter, PROBE_CLASS, PROBE_METHOD, descriptor);
}

/* How far the load or store for a type lies past that for an int. */
static uint32_t opcode_variant(char type)
{
    switch (type) {
    case 'J':
        return OP_LLOAD - OP_ILOAD;
    case 'F':
        return OP_FLOAD - OP_ILOAD;
    case 'D':
        return OP_DLOAD - OP_ILOAD;
    case 'L':
    case '[':
        return OP_ALOAD - OP_ILOAD;
    default:
        return 0;
    }
}

static void emit_local(Inserter *inserter, uint32_t opcode, uint32_t slot)
{
    bool wide = slot > UINT8_MAX;
    if (wide)
        buffer_u1(&inserter->out, OP_WIDE);
    buffer_u1(&inserter->out, opcode);
    (wide ? buffer_u2 : buffer_u1)(&inserter->out, slot);
}

typedef struct Arguments {
    uint32_t count, slot_count;
    uint32_t variants[MAX_ARGUMENTS], slots[MAX_ARGUMENTS];
} Arguments;

/* Parks the arguments in new locals. No frame needs them, since no jump comes between. */
static void emit_count_with_spill(Inserter *inserter, uint32_t counter, const Arguments *arguments)
{
    uint32_t first = inserter->old.max_locals;
    if (inserter->code->max_locals < first + arguments->slot_count)
        inserter->code->max_locals = first + arguments->slot_count;
    for (uint32_t i = arguments->count; i-- > 0;)
        emit_local(inserter, OP_ISTORE + arguments->variants[i], first + arguments->slots[i]);
    buffer_u1(&inserter->out, OP_DUP);
    emit_count(inserter, counter, PROBE_COUNT_RECEIVER);
    for (uint32_t i = 0; i < arguments->count; i++) {
        uint32_t load = OP_ILOAD + arguments->variants[i];
        emit_local(inserter, load, first + arguments->slots[i]);
        if (load == OP_ALOAD) { /* Or the local would keep the object alive. */
            buffer_u1(&inserter->out, OP_ACONST_NULL);
            emit_local(inserter, OP_ASTORE, first + arguments->slots[i]);
        }
    }
}

static void emit_count_receiver(Inserter *inserter, uint32_t counter, const char *descriptor)
{
    /* These copy the receiver to the top from under no, one or two slots of arguments. */
    static const uint8_t copies[][3] = {
        {OP_DUP}, {OP_DUP2, OP_POP}, {OP_DUP2_X1, OP_POP2, OP_DUP_X2}};
    Arguments arguments = {0};
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        arguments.variants[arguments.count] = opcode_variant(*type);
        arguments.slots[arguments.count++] = arguments.slot_count;
        arguments.slot_count += *type == 'J' || *type == 'D' ? 2 : 1;
    }
    if (arguments.slot_count >= COUNT_OF(copies)) {
        emit_count_with_spill(inserter, counter, &arguments);
        return;
    }
    buffer_append(&inserter->out, copies[arguments.slot_count], arguments.slot_count + 1);
    emit_count(inserter, counter, PROBE_COUNT_RECEIVER);
}

static void emit_count_site(Inserter *inserter, const SiteTable *table, uint32_t index)
{
    const CallSite *site = &table->sites[index];
    bool dispatches = site->opcode == OP_INVOKEVIRTUAL || site->opcode == OP_INVOKEINTERFACE;
    if (dispatches && site->binding != BINDING_DIRECT)
        emit_count_receiver(inserter, index, site->reference->descriptor);
    else
        emit_count(inserter, index, PROBE_COUNT);
}

typedef struct Counting {
    const SiteTable *table;
    uint32_t method;
    uint32_t next_site, end_site;
} Counting;

static void count_before(Inserter *inserter, uint32_t pc, bool is_loop_head, void *context)
{
    Counting *counting = context;
    uint8_t opcode = inserter->old.bytes[pc];
    if (is_loop_head)
        emit_count(inserter, instrument_loops_counter(counting->table, counting->method),
                   PROBE_COUNT);
    if (opcode < OP_INVOKEVIRTUAL || opcode > OP_INVOKEINTERFACE)
        return;
    if (counting->next_site < counting->end_site)
        emit_count_site(inserter, counting->table, counting->next_site++);
    else
        inserter->failed = true;
}

Code *instrument_method(Arena *arena, const SiteTable *table, const ClassMember *method,
                        Coverage coverage)
{
    Inserter inserter;
    if (!insert_begin(&inserter, arena, method))
        return NULL;
    const MethodSites *sites = &table->methods[method->id];
    Counting counting = {table, method->id, sites->first_site,
                         sites->first_site + sites->site_count};
    inserter.code->max_stack += EXTRA_STACK;
    emit_count(&inserter, instrument_calls_counter(table, method->id), PROBE_COUNT);
    /* Keeps the padding of switches, and so the length of every jump, as it was. */
    while (coverage == COVER_ENTRY && inserter.out.size % 4 != 0)
        buffer_u1(&inserter.out, OP_NOP);
    insert_old_code(&inserter, coverage == COVER_EVERYTHING ? count_before : NULL, &counting);
    return insert_finish(&inserter);
}
