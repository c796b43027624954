#include "callsite-attrs/scan.h"

#include "optimizer/classfile/bytecode.h"
#include "optimizer/classfile/code.h"
#include "optimizer/classfile/jumps.h"
#include "optimizer/classfile/opcodes.h"
#include "support/table.h"

typedef struct Scanner {
    Arena scratch;
    Code code;
    uint32_t *loop_end; /* By pc: just past the last jump back to here; else 0. */
    bool has_loop;
    VEC(uint32_t) site_pcs;
    Table signatures; /* By name and descriptor: the first reference that had them. */
    Table counts;     /* By that reference and a class: how many calls have been seen. */
} Scanner;

static void note_back_jumps(Scanner *scanner, uint32_t pc)
{
    Jumps jumps = jumps_of(scanner->code.bytes, pc);
    for (uint32_t i = 0; i < jumps.count; i++) {
        int64_t target = jumps_target(scanner->code.bytes, pc, &jumps, i);
        if (target < 0 || target > pc)
            continue;
        scanner->loop_end[target] = pc + 1;
        scanner->has_loop = true;
    }
}

/* By text, because a pool may hold one reference twice. */
static uint32_t next_occurrence(Scanner *scanner, const Constant *reference)
{
    TableKey key = TABLE_KEY(reference->name, reference->descriptor);
    if (table_get(&scanner->signatures, key) == NULL)
        table_put(&scanner->scratch, &scanner->signatures, key, reference);
    key = TABLE_KEY(table_get(&scanner->signatures, key), reference->text);
    uint32_t *count = table_entry(&scanner->scratch, &scanner->counts, key, sizeof *count);
    return (*count)++;
}

/* The paper's loop depth: how many targets have a back edge that crosses the site. */
static void set_loop_depths(Scanner *scanner, SiteList *sites)
{
    uint32_t *closing = ARENA_ARRAY(&scanner->scratch, uint32_t, scanner->code.length + 1);
    uint32_t depth = 0;
    for (uint32_t pc = 0, site = 0; site < scanner->site_pcs.count; pc++) {
        depth -= closing[pc];
        if (scanner->loop_end[pc] != 0) {
            depth++;
            closing[scanner->loop_end[pc]]++;
        }
        if (scanner->site_pcs.items[site] == pc)
            sites->items[site++].attributes[ATTRIBUTE_LOOP_DEPTH] = depth;
    }
}

static bool scan(Scanner *scanner, Arena *arena, const ClassMember *method, SiteList *out,
                 Error *err)
{
    const Code *code = &scanner->code;
    scanner->loop_end = ARENA_ARRAY(&scanner->scratch, uint32_t, code->length + 1);
    for (uint32_t pc = 0, size = 0; pc < code->length; pc += size) {
        size = opcode_size(code->bytes, code->length, pc);
        if (size == 0)
            return error_set(err, "bad instruction at offset %u", pc);
        note_back_jumps(scanner, pc);
        uint8_t opcode = code->bytes[pc];
        if (opcode < OP_INVOKEVIRTUAL || opcode > OP_INVOKEINTERFACE)
            continue;
        const Constant *reference =
            bytecode_callee(&(Bytecode){method->owner, code->bytes, code->length}, pc);
        if (reference == NULL)
            return error_set(err, "the call at offset %u names no method", pc);
        CallSite site = {.caller = method,
                         .reference = reference,
                         .opcode = opcode,
                         .occurrence = next_occurrence(scanner, reference)};
        VEC_PUSH(arena, *out, site);
        VEC_PUSH(&scanner->scratch, scanner->site_pcs, pc);
    }
    set_loop_depths(scanner, out);
    return true;
}

bool scan_sites(Arena *arena, const ClassMember *method, SiteList *out, bool *has_loop, Error *err)
{
    Scanner scanner = {0};
    *out = (SiteList){0};
    bool ok = code_read(&scanner.scratch, method, 0, &scanner.code, err) &&
              scan(&scanner, arena, method, out, err);
    if (!ok)
        out->count = 0;
    *has_loop = scanner.has_loop;
    arena_destroy(&scanner.scratch);
    return ok;
}
