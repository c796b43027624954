#include "runner/failure.h"

#include "runner/lines.h"
#include "support/shell.h"
#include "support/words.h"

#include <math.h>
#include <string.h>

enum {
    QUOTED_LINES = 8
};

static bool is_stack_frame(Line line)
{
    const char *text = line.text + strspn(line.text, "\t");
    return text > line.text && (word_starts_with(text, "at ") || word_starts_with(text, "... "));
}

/* The last lines, with each stack trace cut to its top frame so that the exception shows. Of a
 * verifier's or a crashed JVM's long report, it is the first lines that name the cause. */
static void quote_ending(Buffer *message, const Buffer *printed)
{
    Line kept[QUOTED_LINES];
    size_t count = 0;
    bool in_trace = false;
    bool in_report = false;
    for (Line line = {0}; line_next(printed, &line) && !(in_report && count == QUOTED_LINES);) {
        bool frame = is_stack_frame(line);
        if (memmem(line.text, line.size, "java.lang.VerifyError", 21) != NULL ||
            memmem(line.text, line.size, "# A fatal error has been", 24) != NULL) {
            in_report = true;
            count = 0;
        }
        if (line.text[0] != '\n' && !(frame && in_trace))
            kept[count++ % QUOTED_LINES] = line;
        in_trace = frame;
    }
    for (size_t i = count > QUOTED_LINES ? count - QUOTED_LINES : 0; i < count; i++)
        buffer_printf(message, "\n  | %s", line_excerpt(kept[i % QUOTED_LINES], 0).text);
}

static void describe_end(Buffer *message, const Run *run, double timeout)
{
    if (run->end == RUN_TIMED_OUT)
        buffer_printf(message,
                      "timed out: it was still running after %g s; if it needs longer, raise "
                      "--timeout",
                      timeout < 10 ? timeout : round(timeout));
    else if (run->end == RUN_SIGNALED)
        buffer_printf(message, "was killed by signal %d (%s)", run->status, strsignal(run->status));
    else
        buffer_printf(message, "failed with exit status %d", run->status);
}

Outcome failure_judge(const Run *run, const char *jar, const char *const *command, double timeout,
                      Error *err)
{
    if (run->end == RUN_EXITED && run->status == 0)
        return OUTCOME_OK;
    Buffer message = {0};
    describe_end(&message, run, timeout);
    /* HotSpot reports its own troubles on stdout. */
    quote_ending(&message, run->errors.size > 0 ? &run->errors : &run->output);
    Buffer pasted = {0};
    for (; *command != NULL; command++)
        shell_append(&pasted, *command);
    error_set(err, "%s %s\n  The command was: %s", jar, buffer_text(&message),
              buffer_text(&pasted));
    buffer_free(&message);
    buffer_free(&pasted);
    return run->end == RUN_TIMED_OUT ? OUTCOME_TIMED_OUT : OUTCOME_CRASHED;
}
