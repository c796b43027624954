/* `report`: writes report.html again from what a folder holds. */
#include "cli/report.h"

#include "cli/crossval_state.h"
#include "cli/progress.h"
#include "cli/report_parts.h"
#include "learner/replay/store.h"
#include "learner/study/plan_table.h"
#include "support/file.h"

#include <stdio.h>
#include <unistd.h>

static bool holds(Arena *arena, const char *folder, const char *name)
{
    return access(arena_printf(arena, "%s/%s", folder, name), F_OK) == 0;
}

static bool compose(Arena *arena, Page *page, const char *folder, Error *err)
{
    if (holds(arena, folder, STORE_NAME))
        return report_training(page, folder, err);
    if (holds(arena, folder, "crossval.csv"))
        return report_study(page, folder, err);
    if (holds(arena, folder, PLAN_TABLE_NAME))
        return report_plans(page, folder, err);
    if (holds(arena, folder, STUDY_LOCK))
        return error_set(
            err, "the study in %s has not ended; the same `crossval` command resumes it", folder);
    return error_set(
        err,
        "%s holds neither experience.db nor crossval.csv; give the folder of a `train` "
        "or a `crossval`",
        folder);
}

static bool write_report(const char *folder, Error *err)
{
    Arena arena = {0};
    Page page = {0};
    bool ok = compose(&arena, &page, folder, err);
    page_end(&page);
    ok = ok && file_write_atomic(arena_printf(&arena, "%s/report.html", folder), page.html.data,
                                 page.html.size, err);
    if (ok && page.lacks_charts)
        progress_warn("report.html lacks plots, because %s; `inline-learn report` writes it again",
                      page.chart_error.message);
    buffer_free(&page.html);
    arena_destroy(&arena);
    return ok;
}

void report_write_or_warn(const char *folder)
{
    Error err;
    if (!write_report(folder, &err))
        progress_warn("report.html was not written: %s", err.message);
}

static ExitStatus run_report(Invocation *call)
{
    Error err;
    if (!write_report(call->operands.items[0], &err))
        return command_fail(&err);
    if (!call->shared.quiet)
        printf("Wrote %s/report.html.\n", call->operands.items[0]);
    return STATUS_DONE;
}

const Command report_command = {
    .name = "report",
    .operands = "DIR",
    .summary = "Write the report of a training or a study again",
    .description =
        "Writes DIR/report.html, one file that opens offline. Nothing is run but gnuplot; "
        "without it, the report keeps its tables.",
    .example = "inline-learn report results/app",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_report,
};
