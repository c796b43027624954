/* The encoding of stack map frames (JVMS 4.7.4). Not for other modules. */
#ifndef OPTIMIZER_CLASSFILE_FRAMES_H
#define OPTIMIZER_CLASSFILE_FRAMES_H
#include "optimizer/classfile/code.h"
#include "optimizer/classfile/pool_builder.h"

enum {
    FIRST_VERSION_WITH_FRAMES = 50,
    /* Before Java 8, the verifier refused a backward jump while an object was unconstructed. */
    FIRST_VERSION_WITH_LOOPS_AMID_CONSTRUCTION = 52
};

/* The first value of each range of frame_type. Chop frames lie just below SAME_FRAME_EXTENDED,
 * and append frames just above. */
enum {
    SAME_FRAME = 0,
    SAME_LOCALS_1_STACK_ITEM = 64,
    RESERVED_FRAME = 128,
    SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247,
    SAME_FRAME_EXTENDED = 251,
    FULL_FRAME = 255
};

static inline bool frame_type_is_wide(FrameType type)
{
    return type.tag == FRAME_LONG || type.tag == FRAME_DOUBLE;
}

/* Appends the contents of a StackMapTable, each frame in the shortest form that the one before it
 * allows. Unusable locals at the end of a frame are left out. */
void frames_write(PoolBuilder *pool, const ClassMember *method, const Code *code, Buffer *out);
#endif
