/* Taking a build apart, to find out which of its edits matters. */
#ifndef INLINER_PARTS_H
#define INLINER_PARTS_H
#include "inliner/inliner.h"

/* The edits to keep. A NULL array keeps none. */
typedef struct BuildPart {
    const bool *methods; /* By ClassMember.id: the new code. */
    const bool *classes; /* By ProgramClass.id: the widenings of the class and its members. */
} BuildPart;

const InlinerOptions *inliner_options(const Inliner *inliner);
/* All the edits of the last build. */
BuildPart inliner_edits(Arena *arena, const Inliner *inliner);
/* Like inliner_write(), with only some of those edits. Inlined code may need widenings in order to
 * link, so keep it only together with them. */
bool inliner_write_part(const Inliner *inliner, size_t jar_index, BuildPart part, Buffer *out,
                        Error *err);
#endif
