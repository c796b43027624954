#include "optimizer/classfile/frames.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/reader.h"

#include <string.h>

/* A frame of three bytes can repeat thousands of locals, so a method's total has a limit. */
enum {
    MAX_FRAME_SLOTS = 1 << 24
};

static FrameType parameter_type(const char *type)
{
    switch (*type) {
    case 'L':
    case '[':
        return (FrameType){.tag = FRAME_OBJECT, .name = descriptor_class(type)};
    case 'J':
        return (FrameType){.tag = FRAME_LONG};
    case 'D':
        return (FrameType){.tag = FRAME_DOUBLE};
    case 'F':
        return (FrameType){.tag = FRAME_FLOAT};
    default:
        return (FrameType){.tag = FRAME_INTEGER};
    }
}

/* `locals` is zeroed, which is FRAME_TOP. */
static void add_local(FrameType *locals, uint32_t *count, FrameType type)
{
    locals[*count] = type;
    *count += frame_type_is_wide(type) ? 2 : 1;
}

CodeFrame code_first_frame(Arena *arena, const ClassMember *method)
{
    FrameType *locals =
        ARENA_ARRAY(arena, FrameType, 2 * descriptor_parameter_count(method->descriptor) + 1);
    uint32_t count = 0;
    if (classfile_is_constructor(method->name) && method->owner->super_name != NULL)
        locals[count++] = (FrameType){.tag = FRAME_UNINITIALIZED_THIS};
    else if ((method->access_flags & ACC_STATIC) == 0 && strcmp(method->name, "<clinit>") != 0)
        locals[count++] = (FrameType){.tag = FRAME_OBJECT, .name = method->owner->name};
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip(type))
        add_local(locals, &count, parameter_type(type));
    return (CodeFrame){.local_count = count, .locals = locals};
}

static FrameType read_type(ClassReader *reader)
{
    uint8_t tag = cursor_u1(&reader->in);
    if (tag > FRAME_UNINITIALIZED)
        cursor_fail(&reader->in, reader->in.offset - 1, "unknown verification type %u", tag);
    FrameType type = {.tag = (FrameTag)tag};
    if (tag == FRAME_OBJECT)
        type.name = reader_text(reader, CONSTANT_CLASS);
    else if (tag == FRAME_UNINITIALIZED)
        type.offset = cursor_u2(&reader->in);
    return type;
}

static void append_locals(ClassReader *reader, CodeFrame *frame, uint32_t count)
{
    if (!cursor_expect(&reader->in, count, 1))
        return;
    FrameType *locals = ARENA_ARRAY(reader->arena, FrameType, frame->local_count + 2 * count);
    memcpy(locals, frame->locals, frame->local_count * sizeof *locals);
    for (uint32_t i = 0; i < count; i++)
        add_local(locals, &frame->local_count, read_type(reader));
    frame->locals = locals;
}

static void chop_locals(Cursor *in, CodeFrame *frame, uint32_t count)
{
    for (; count > 0 && frame->local_count > 0; count--) {
        uint32_t slots = frame->local_count;
        frame->local_count -= slots >= 2 && frame_type_is_wide(frame->locals[slots - 2]) ? 2 : 1;
    }
    if (count > 0)
        cursor_fail(in, in->offset - 3, "a frame drops more locals than there are");
}

static void read_stack(ClassReader *reader, CodeFrame *frame, uint32_t count)
{
    if (!cursor_expect(&reader->in, count, 1))
        return;
    FrameType *stack = ARENA_ARRAY(reader->arena, FrameType, count);
    for (uint32_t i = 0; i < count; i++)
        stack[i] = read_type(reader);
    frame->stack = stack;
    frame->stack_count = count;
}

/* Turns the previous frame into the next, and returns its offset_delta. */
static uint32_t read_frame(ClassReader *reader, CodeFrame *frame)
{
    Cursor *in = &reader->in;
    uint8_t kind = cursor_u1(in);
    frame->stack_count = 0;
    if (kind < RESERVED_FRAME) {
        if (kind >= SAME_LOCALS_1_STACK_ITEM)
            read_stack(reader, frame, 1);
        return kind % SAME_LOCALS_1_STACK_ITEM;
    }
    if (kind < SAME_LOCALS_1_STACK_ITEM_EXTENDED)
        return cursor_fail(in, in->offset - 1, "unknown frame type %u", kind);
    uint32_t delta = cursor_u2(in);
    if (kind == SAME_LOCALS_1_STACK_ITEM_EXTENDED) {
        read_stack(reader, frame, 1);
    } else if (kind <= SAME_FRAME_EXTENDED) {
        chop_locals(in, frame, SAME_FRAME_EXTENDED - kind);
    } else if (kind < FULL_FRAME) {
        append_locals(reader, frame, kind - SAME_FRAME_EXTENDED);
    } else {
        frame->local_count = 0;
        append_locals(reader, frame, cursor_u2(in));
        read_stack(reader, frame, cursor_u2(in));
    }
    return delta;
}

bool reader_frames(ClassReader *reader, const ClassMember *method, Code *code)
{
    Cursor *in = &reader->in;
    if (code->frames.count > 0)
        return cursor_fail(in, in->offset, "a second StackMapTable");
    CodeFrame frame = code_first_frame(reader->arena, method);
    uint32_t next_offset = 0;
    size_t slots = 0;
    for (uint16_t left = cursor_u2(in); left > 0 && !in->failed; left--) {
        size_t start = in->offset;
        frame.offset = next_offset + read_frame(reader, &frame);
        next_offset = frame.offset + 1;
        slots += frame.local_count;
        if (frame.offset >= code->length)
            cursor_fail(in, start, "a frame lies past the end of the code");
        if (frame.local_count > code->max_locals || frame.stack_count > code->max_stack)
            cursor_fail(in, start, "a frame is larger than max_locals or max_stack");
        if (slots > MAX_FRAME_SLOTS)
            cursor_fail(in, start, "the frames hold more than %d locals", MAX_FRAME_SLOTS);
        VEC_PUSH(reader->arena, code->frames, frame);
    }
    return !in->failed;
}
