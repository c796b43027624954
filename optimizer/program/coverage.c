#include "optimizer/program/coverage.h"

#include "support/words.h"

/* Probes use a member that the tool has added to the class, or one of the tool's run time. Both
 * are known by how the names start. */
static const struct {
    const char *owner, *member;
} probes[] = {
    {"", "$jacocoInit"},
    {"", "$jacocoData"},
    {"org/jacoco/agent/rt/internal", "getProbes"},
    {"", "__cobertura_"},
    {"net/sourceforge/cobertura/coveragedata/", "touch"},
    {"com_atlassian_clover/", ""},
    {"com_cenqua_clover/", ""},
    {"com/vladium/emma/rt/RT", "r"},
    {"com/intellij/rt/coverage/offline/", "getOrCreate"}, /* Kover. */
    {"com/sun/tdk/jcov/runtime/Collect", "hit"},
    {"scoverage/Invoker", "invoked"},
    {"scala/runtime/coverage/Invoker", "invoked"},
};

bool coverage_has_probes(const ClassFile *file)
{
    for (uint32_t i = 1; i < file->constant_count; i++) {
        const Constant *constant = &file->constants[i];
        if (!classfile_is_member_reference(constant))
            continue;
        for (size_t j = 0; j < COUNT_OF(probes); j++)
            if (word_starts_with(constant->text, probes[j].owner) &&
                word_starts_with(constant->name, probes[j].member))
                return true;
    }
    return false;
}
