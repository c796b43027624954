#include "optimizer/ir/check.h"
#include "optimizer/ir/print.h"
#include "tests/unit/ir/parse.h"

#include <criterion/criterion.h>
#include <string.h>

static const char every_payload[] =
    "method monitors a/B.odd\\x20name(I)V\n"
    "b0(v0: ref held, v1: int):\n"
    "    v2: ref = const \"a \\x22b\\x22 #\\x0a\\xc3\\xa9\" pinned line 7\n"
    "    v3: float = const 0.100000001 pinned\n"
    "    v4: double = const -0 pinned\n"
    "    v5: double = const bits 9221120237041090561 pinned\n"
    "    v6: long = const -9223372036854775808 pinned\n"
    "    v7: ref = ldc class [I\n"
    "    v8: ref = ldc methodtype (I)V\n"
    "    v9: ref = ldc handle 12 6 a/B.run()V\n"
    "    v10: int = ldc dynamic 13 0 size:I\n"
    "    v11: ref = invokedynamic dynamic 14 1 get(I)La/C; v1\n"
    "    v12: int = narrow B v1\n"
    "    invokeinterface interface a/C.run(J)V v11, v6 site 3 line 8\n"
    "    goto -> b1\n"
    "b1:\n"
    "    switch v1 -> b2, b2 case -1: 1 case 5: 0\n"
    "b2:\n"
    "    v13: ref = phi bound a/C b1 v0, b1 v11 held released\n"
    "    putfield a/B.next:La/C; v0, v13\n"
    "    goto -> b4 catch a/Fault b3 finally b3\n"
    "b3:\n"
    "    v14: ref = catch\n"
    "    throw v14\n"
    "b4:\n"
    "    return\n";

static void expect_printed(const char *input, const char *expected)
{
    Arena arena = {0};
    Error err;
    const IrFunction *function = ir_parse(&arena, input, &err);
    cr_assert(function != NULL && ir_check(function, &err), "%s", err.message);
    Buffer text = {0};
    ir_print(function, &text);
    cr_expect_str_eq(buffer_text(&text), expected, "%s", buffer_text(&text));
    buffer_free(&text);
    arena_destroy(&arena);
}

static void refuse(const char *lines, const char *message)
{
    Arena arena = {0};
    Error err = {""};
    cr_expect_null(ir_parse(&arena, arena_printf(&arena, "method A.f()V\n%s", lines), &err));
    cr_expect_str_eq(err.message, message, "%s, not %s", err.message, message);
    arena_destroy(&arena);
}

Test(ir_text, reads_back_what_it_prints)
{
    expect_printed(every_payload, every_payload);
}

Test(ir_text, printing_renumbers_and_drops_comments)
{
    expect_printed("# one\r\nmethod static A.f(I)I\r\n\r\nb7(v9: int): # two\r\nreturn v9",
                   "method static A.f(I)I\nb0(v0: int):\n    return v0\n");
}

Test(ir_text, faults_name_their_line)
{
    refuse("", "line 2: expected a block");
    refuse("b0:\nfly", "line 3: expected an operation");
    refuse("b0:\nv0: word = const 1", "line 3: expected a type");
    refuse("b0:\nv0: int = const\n1", "line 3: expected a number in range");
    refuse("b0:\nv0: ref = const \"open", "line 3: expected '\"'");
    refuse("b0:\nv0: ref = const \"\\x00\"", "line 3: expected an escape from \\x01 to \\xff");
    refuse("b0:\ninvokestatic A.g(Q)V", "line 3: expected a descriptor");
    refuse("b0:\nreturn now", "line 3: expected the end of the line");
    refuse("b0:\nreturn v4\nb1:\nreturn", "line 3: expected v4 to be defined");
    refuse("b0:\ngoto -> b5", "line 3: expected b5 to be defined");
    refuse("b0:\nb0:", "line 3: expected a label that is not yet taken");
    refuse("b0:\ngoto -> b1\nb1:\nv0: int = phi b1 v0",
           "line 5: expected the block's predecessors, in layout order");
}

Test(ir_text, no_truncated_text_passes_for_a_function)
{
    for (size_t length = 0; length < strlen(every_payload) - 1; length++) {
        Arena arena = {0};
        Error err;
        const char *text = arena_printf(&arena, "%.*s", (int)length, every_payload);
        const IrFunction *function = ir_parse(&arena, text, &err);
        cr_expect(function == NULL || !ir_check(function, &err), "%s", text);
        arena_destroy(&arena);
    }
}
