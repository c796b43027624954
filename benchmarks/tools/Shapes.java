import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes a jar of methods with one extreme shape. At 100 percent a method has nearly 64 KB, or a chain
 * has 10,000 calls. Without arguments it lists the shapes.
 *
 * <p>usage: Shapes SHAPE PERCENT CLASSES OUT.jar
 */
public final class Shapes implements Opcodes {
    private static final int BYTES = 60000;
    private static final String TYPE = "(ILBox;)I";
    private static final Map<String, ObjIntConsumer<MethodVisitor>> BODIES = new TreeMap<>(Map.of(
            "arithmetic", (code, bytes) -> repeat(bytes / 6, i -> step(code, i)),
            "branches", (code, bytes) -> repeat(bytes / 14, i -> branch(code, i)),
            "calls", (code, bytes) -> repeat(bytes / 6, i -> call(code, "Box", "leaf")),
            "fields", (code, bytes) -> repeat(bytes / 16, i -> update(code)),
            "handlers", (code, bytes) -> repeat(bytes / 13, i -> guarded(code)),
            "loops", (code, bytes) -> repeat(bytes / 25, i -> loop(code, () -> update(code))),
            "nested-loops", (code, bytes) -> nestLoops(code, bytes / 24),
            "objects", (code, bytes) -> repeat(bytes / 13, i -> allocate(code)),
            "switch", (code, bytes) -> dispatch(code, bytes / 20),
            "virtual-calls", (code, bytes) -> repeat(bytes / 7, i -> callVirtual(code))));

    private Shapes() {}

    public static void main(String[] args) throws IOException {
        if (args.length == 0) {
            System.out.println(String.join(" ", BODIES.keySet()) + " chain");
            return;
        }
        int percent = Integer.parseInt(args[1]);
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(args[3]))) {
            add(jar, "Box", box());
            for (int copy = 0; copy < Integer.parseInt(args[2]); copy++) {
                String name = "Shape" + copy;
                ClassWriter type = start(name);
                int links = args[0].equals("chain") ? 100 * percent : 1;
                for (int link = 0; link < links; link++) {
                    MethodVisitor code = type.visitMethod(ACC_STATIC, "m" + link, TYPE, null, null);
                    if (links == 1) {
                        BODIES.get(args[0]).accept(code, BYTES * percent / 100);
                    } else if (link + 1 < links) {
                        call(code, name, "m" + (link + 1));
                    }
                    finish(code);
                }
                add(jar, name, type);
            }
        }
    }

    private static void repeat(int count, java.util.function.IntConsumer part) {
        for (int i = 0; i < count; i++) {
            part.accept(i);
        }
    }

    private static ClassWriter start(String name) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        type.visit(V1_8, ACC_SUPER, name, null, "java/lang/Object", null);
        return type;
    }

    private static void finish(MethodVisitor code) {
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
    }

    private static void add(JarOutputStream jar, String name, ClassWriter type) throws IOException {
        jar.putNextEntry(new JarEntry(name + ".class"));
        jar.write(type.toByteArray());
    }

    private static ClassWriter box() {
        ClassWriter type = start("Box");
        type.visitField(0, "value", "I", null, null);
        MethodVisitor code = type.visitMethod(0, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = type.visitMethod(0, "get", "()I", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, "Box", "value", "I");
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        code = type.visitMethod(ACC_STATIC, "leaf", TYPE, null, null);
        step(code, 3);
        finish(code);
        return type;
    }

    private static void step(MethodVisitor code, int index) {
        code.visitVarInsn(ILOAD, 0);
        code.visitIntInsn(SIPUSH, index + 2);
        code.visitInsn(index % 2 == 0 ? IXOR : IMUL);
        code.visitVarInsn(ISTORE, 0);
    }

    private static void addTop(MethodVisitor code) {
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IADD);
        code.visitVarInsn(ISTORE, 0);
    }

    private static void branch(MethodVisitor code, int index) {
        Label skip = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitIntInsn(SIPUSH, index);
        code.visitJumpInsn(IF_ICMPEQ, skip);
        step(code, index);
        code.visitLabel(skip);
    }

    private static void call(MethodVisitor code, String owner, String name) {
        code.visitVarInsn(ILOAD, 0);
        code.visitVarInsn(ALOAD, 1);
        code.visitMethodInsn(INVOKESTATIC, owner, name, TYPE, false);
        code.visitVarInsn(ISTORE, 0);
    }

    private static void callVirtual(MethodVisitor code) {
        code.visitVarInsn(ALOAD, 1);
        code.visitMethodInsn(INVOKEVIRTUAL, "Box", "get", "()I", false);
        addTop(code);
    }

    private static void update(MethodVisitor code) {
        code.visitVarInsn(ALOAD, 1);
        code.visitFieldInsn(GETFIELD, "Box", "value", "I");
        addTop(code);
        code.visitVarInsn(ALOAD, 1);
        code.visitVarInsn(ILOAD, 0);
        code.visitFieldInsn(PUTFIELD, "Box", "value", "I");
    }

    private static void allocate(MethodVisitor code) {
        code.visitTypeInsn(NEW, "Box");
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, "Box", "<init>", "()V", false);
        code.visitFieldInsn(GETFIELD, "Box", "value", "I");
        addTop(code);
    }

    private static void guarded(MethodVisitor code) {
        Label start = new Label(), end = new Label(), handler = new Label(), after = new Label();
        code.visitTryCatchBlock(start, end, handler, "java/lang/RuntimeException");
        code.visitLabel(start);
        call(code, "Box", "leaf");
        code.visitLabel(end);
        code.visitJumpInsn(GOTO, after);
        code.visitLabel(handler);
        code.visitInsn(POP);
        code.visitIincInsn(0, 1);
        code.visitLabel(after);
    }

    private static void loop(MethodVisitor code, Runnable body) {
        Label top = new Label(), after = new Label();
        code.visitLabel(top);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFLE, after);
        body.run();
        code.visitIincInsn(0, -1);
        code.visitJumpInsn(GOTO, top);
        code.visitLabel(after);
    }

    /** Half as large as the others, so that its jumps stay short. */
    private static void nestLoops(MethodVisitor code, int depth) {
        Label[] tops = new Label[depth];
        repeat(depth, i -> {
            code.visitLabel(tops[i] = new Label());
            code.visitIincInsn(0, -1);
        });
        repeat(depth, i -> {
            code.visitIincInsn(0, -2);
            code.visitVarInsn(ILOAD, 0);
            code.visitJumpInsn(IFGT, tops[depth - 1 - i]);
        });
    }

    private static void dispatch(MethodVisitor code, int count) {
        Label after = new Label();
        Label[] cases = new Label[count];
        repeat(count, i -> cases[i] = new Label());
        code.visitVarInsn(ILOAD, 0);
        code.visitTableSwitchInsn(0, count - 1, after, cases);
        repeat(count, i -> {
            code.visitLabel(cases[i]);
            step(code, i);
            code.visitJumpInsn(GOTO, after);
        });
        code.visitLabel(after);
    }
}
