/* The table of passes, and the one driver that runs them. */
#ifndef OPTIMIZER_PASSES_PIPELINE_H
#define OPTIMIZER_PASSES_PIPELINE_H
#include "optimizer/ir/ir.h"
#include "optimizer/program/program.h"

/* Bit i stands for row i of the table. */
typedef uint32_t PassSet;

enum {
    PASSES_MOST = 26 /* A plan's modifier has further bits in the same word. */
};

/* The rows that the inliner runs. */
typedef enum InliningPass {
    PASS_GUARDS,
    PASS_DEVIRTUALIZE,
    INLINING_PASS_COUNT
} InliningPass;

typedef struct PassOptions {
    const Program *program;
    PassSet disabled;
    PassSet *edited;  /* Unless NULL, gains the passes that edit the function. */
    bool check;       /* Run ir_check() after each pass. */
    bool interpreted; /* The code will never be compiled. */
} PassOptions;

size_t passes_count(void);
const char *passes_name(size_t row);
/* The pass's bit, or 0 if there is no such pass. */
PassSet passes_find(const char *name);

/* Runs the enabled passes, again while they expose more work, and sets `*changed` if the result
 * does less than before; it is never cleared. Copies, idle handlers and unreachable blocks may
 * be present at the start, and are gone at the end whichever passes are enabled. Any set of passes
 * gives a correct function. Fails only when a check does, naming the pass, method and value. */
bool passes_run(IrFunction *function, const PassOptions *options, bool *changed, Error *err);
/* Then runs the passes that are for code about to be lowered, and not for a body to be inlined. */
bool passes_finish(IrFunction *function, const PassOptions *options, bool *changed, Error *err);
#endif
