/* Where `apply` writes: a jar, a folder of classes, or a folder with one of these for each input.
 */
#ifndef CLI_APPLY_OUTPUT_H
#define CLI_APPLY_OUTPUT_H
#include "cli/apply_job.h"

/* Fails if the operands and -o cannot go together, which is bad usage. */
bool apply_output_check(Invocation *call, Error *err);
/* Fails if `written` is one of the files that the options name, which are only read. */
bool apply_output_spares_options(Invocation *call, const char *written, Error *err);
/* Adds every output to `batch`, and their sizes to `*bytes_out`. */
bool apply_output_write(Invocation *call, const ApplyJob *job, FileBatch *batch, size_t *bytes_out,
                        Error *err);
/* What the names of the JIT's files start with. */
const char *apply_output_stem(Invocation *call);
/* Warns if several jars that are written there will miss a library that a manifest names. */
void apply_output_warn_of_companions(const Program *program, const char *folder);
#endif
