#include "optimizer/ir/check.h"
#include "tests/unit/ir/parse.h"

#include <criterion/criterion.h>

#define METHOD "method static A.f(IJ)V\nb0(v0: int, v1: long):\n"
#define COVERED METHOD "v2: int = div v0, v0\ngoto -> b1 finally b2\n"

static Arena arena;

static void free_arena(void)
{
    arena_destroy(&arena);
}

TestSuite(check, .fini = free_arena);

static IrFunction *parse(const char *text)
{
    Error err;
    IrFunction *function = ir_parse(&arena, text, &err);
    cr_assert_not_null(function, "%s", err.message);
    return function;
}

static void expect_fault(const IrFunction *function, const char *message)
{
    Error err = {""};
    cr_expect_not(ir_check(function, &err), "missed: %s", message);
    cr_expect_str_eq(err.message, arena_printf(&arena, "A.f(IJ)V: %s", message), "%s, not %s",
                     err.message, message);
}

static void refuse(const char *text, const char *message)
{
    expect_fault(parse(text), message);
}

Test(check, operands)
{
    refuse(METHOD "v2: int = add v0\nreturn", "b0: v2 = add: has 1 arguments, not 2");
    refuse(METHOD "v2: int = add v0, v1\nreturn", "b0: v2 = add: argument 1 is long, not int");
    refuse(METHOD "v2: long = shl v1, v1\nreturn", "b0: v2 = shl: argument 1 is long, not int");
    refuse(METHOD "v2: int = convert v0\nreturn", "b0: v2 = convert: cannot convert from int");
    refuse(METHOD "v2: int = narrow J v0\nreturn", "b0: v2 = narrow: has a bad element type");
    refuse(METHOD "v2: int = cmpg v1, v1\nreturn",
           "b0: v2 = cmpg: cannot compare long in this way");
    refuse(METHOD "v2: int = const 2147483648\nreturn", "b0: v2 = const: has bits beyond its type");
    refuse(METHOD "v2: int = getstatic A.x:J\nreturn", "b0: v2 = getstatic: is int, not long");
    refuse(METHOD "v2: ref = newarray [I v0, v0\nreturn",
           "b0: v2 = newarray: has 2 lengths for [I");
    refuse(METHOD "invokestatic A.g(J)V v0\nreturn",
           "b0: invokestatic: argument 0 is int, not long");
    refuse(METHOD "invokevirtual A.g(I)V v0\nreturn", "b0: invokevirtual: has 1 arguments, not 2");
    refuse(METHOD "invokestatic A.x:I\nreturn", "b0: invokestatic: names no method");
    refuse(METHOD "return v0", "b0: return: has 1 arguments, not 0");
}

Test(check, shape)
{
    refuse(METHOD "v2: int = neg v0", "b0: v2 = neg: is last, but is no terminator");
    refuse(METHOD "return\nreturn", "b0: return: is not last");
    refuse(METHOD "if eq v0, v0 -> b1\nb1:\nreturn", "b0: if: has 1 targets");
    refuse(METHOD "goto -> b0", "b0: is the entry, but has predecessors");
    refuse(METHOD "return\nb1:\nreturn", "b1: is unreachable");
    refuse("method static A.f(IJ)V\nb0(v0: int):\nreturn", "b0: parameter 1 is missing or wrong");
    refuse(METHOD "switch v0 -> b1 case 1: 1\nb1:\nreturn", "b0: switch: case 1 has no target");
    refuse(METHOD "switch v0 -> b1 case 2: 0 case 1: 0\nb1:\nreturn",
           "b0: switch: case 1 is out of order");
    refuse(METHOD "if eq v0, v0 -> b1, b1\nb1:\nv2: int = phi b0 v0\nreturn",
           "b1: v2 = phi: has 1 arguments for 2 predecessors");
    refuse(METHOD "goto -> b1\nb1:\nv2: int = neg v0\nv3: int = phi b0 v0\nreturn",
           "b1: v3 = phi: is in the entry, or follows something other than a phi");
}

Test(check, handlers)
{
    refuse(COVERED "b1:\nreturn\nb2:\nreturn", "b0: successor 1 is a handler with no catch");
    refuse(COVERED "b1:\ngoto -> b2\nb2:\nv3: ref = catch\nreturn",
           "b1: successor 0 is a target with a catch");
    refuse(METHOD "goto -> b1 finally b2\nb1:\nreturn\nb2:\nv2: ref = catch\nreturn",
           "b0: has handlers, but its last operation cannot throw");
    refuse(METHOD "v2: int = div v0, v0\nv3: ref = const null\nthrow v3 finally b1\n"
                  "b1:\nv4: ref = catch\nreturn",
           "b0: v2 = div: can throw, but is not last in a block with handlers");
}

Test(check, dominance)
{
    refuse(METHOD "v2: int = neg v2\nreturn",
           "b0: v2 = neg: argument 0 is not defined on every path");
    refuse(METHOD "if eq v0, v0 -> b1, b2\nb1:\nv2: int = neg v0\ngoto -> b2\n"
                  "b2:\nv3: int = neg v2\nreturn",
           "b2: v3 = neg: argument 0 is not defined on every path");
}

Test(check, a_result_does_not_exist_along_its_handlers_edges)
{
    refuse(COVERED "b1:\nreturn\nb2:\nv3: int = phi b0 v2\nv4: ref = catch\nreturn",
           "b2: v3 = phi: argument 0 is not defined on every path");
    refuse(COVERED "b1:\nv3: int = neg v2\nreturn\nb2:\nv4: ref = catch\ngoto -> b1",
           "b1: v3 = neg: argument 0 is not defined on every path");
    Error err;
    cr_expect(ir_check(parse(COVERED "b1:\nv3: int = phi b0 v2, b2 v0\nreturn\n"
                                     "b2:\nv4: ref = catch\ngoto -> b1"),
                       &err),
              "%s", err.message);
}

Test(check, monitors)
{
    refuse(METHOD "v2: ref = const null\nmonitorenter v2\nreturn",
           "b0: monitorenter: is in a method that is not marked as having monitors");
    refuse(METHOD "v2: int = neg v0 pinned\nreturn", "b0: v2 = neg: is pinned for no reason");
    refuse("method static monitors A.f(IJ)V\nb0(v0: int, v1: long):\nv2: long = const 2\nreturn",
           "b0: v2 = const: must be pinned in a method with monitors");
}

Test(check, damaged_links)
{
    const char *text = METHOD "v2: int = neg v0\ngoto -> b1\nb1:\nv3: int = neg v2\nreturn";
    IrFunction *function = parse(text);
    ir_remove(function->first->last->previous);
    expect_fault(function, "b1: v2 = neg: argument 0 is not in the function");
    function = parse(text);
    function->last->preds.items[0].index = 1;
    expect_fault(function, "b0: successor 0 does not lead back");
    function = parse(text);
    function->last->first->block = function->first;
    expect_fault(function, "a block: holds a badly linked neg");
    function = parse(text);
    function->last->id = function->first->id;
    expect_fault(function, "a block: has a repeated or excessive id");
}
