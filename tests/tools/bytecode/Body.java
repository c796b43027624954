import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Assembles the statements of one method. */
final class Body implements Opcodes {
    private static final Handle CONCATENATE = new Handle(H_INVOKESTATIC,
            "java/lang/invoke/StringConcatFactory", "makeConcat",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
                    + "Ljava/lang/invoke/CallSite;",
            false);
    private static final Handle PRIMITIVE_CLASS = new Handle(H_INVOKESTATIC,
            "java/lang/invoke/ConstantBootstraps", "primitiveClass",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Class;",
            false);

    private final MethodVisitor code;
    private final Map<String, Label> labels = new HashMap<>();

    Body(MethodVisitor code) {
        this.code = code;
    }

    void add(String[] words) throws ReflectiveOperationException {
        if (words[0].endsWith(":")) {
            code.visitLabel(label(words[0].replace(":", "")));
            if (words.length > 1) add(Arrays.copyOfRange(words, 1, words.length));
        } else if (words[0].equals("catch")) {
            code.visitTryCatchBlock(label(words[1]), label(words[2]), label(words[3]),
                    words.length > 4 ? words[4] : null);
        } else {
            instruction(named(words[0]), words);
        }
    }

    void finish() {
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    private void instruction(int opcode, String[] words) throws ReflectiveOperationException {
        switch (opcode) {
            case BIPUSH, SIPUSH -> code.visitIntInsn(opcode, Integer.parseInt(words[1]));
            case NEWARRAY -> code.visitIntInsn(opcode, named("t_" + words[1]));
            case LDC -> code.visitLdcInsn(constant(words[1], words[2]));
            case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD, ISTORE, LSTORE, FSTORE, DSTORE, ASTORE, RET ->
                    code.visitVarInsn(opcode, Integer.parseInt(words[1]));
            case IINC -> code.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            case NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> code.visitTypeInsn(opcode, words[1]);
            case MULTIANEWARRAY -> code.visitMultiANewArrayInsn(words[1], Integer.parseInt(words[2]));
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> code.visitFieldInsn(opcode, words[1], words[2], words[3]);
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
                    code.visitMethodInsn(opcode, words[1], words[2], words[3], opcode == INVOKEINTERFACE);
            case INVOKEDYNAMIC -> code.visitInvokeDynamicInsn("concatenate", words[1], CONCATENATE);
            case TABLESWITCH, LOOKUPSWITCH -> switchOn(opcode, words);
            default -> {
                if (words.length > 1) code.visitJumpInsn(opcode, label(words[1]));
                else code.visitInsn(opcode);
            }
        }
    }

    /** The words after the opcode are the default label, then pairs of key and label. */
    private void switchOn(int opcode, String[] words) {
        int count = words.length / 2 - 1;
        int[] keys = IntStream.range(0, count).map(i -> Integer.parseInt(words[2 * i + 2])).toArray();
        Label[] targets = IntStream.range(0, count).mapToObj(i -> label(words[2 * i + 3])).toArray(Label[]::new);
        if (opcode == TABLESWITCH) code.visitTableSwitchInsn(keys[0], keys[count - 1], label(words[1]), targets);
        else code.visitLookupSwitchInsn(label(words[1]), keys, targets);
    }

    private static Object constant(String type, String text) {
        return switch (type) {
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "string" -> text;
            case "class" -> Type.getObjectType(text);
            case "dynamic" -> new ConstantDynamic(text, "Ljava/lang/Class;", PRIMITIVE_CLASS);
            default -> throw new IllegalArgumentException("no constant of type " + type);
        };
    }

    private static int named(String name) throws ReflectiveOperationException {
        return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).getInt(null);
    }

    private Label label(String name) {
        return labels.computeIfAbsent(name, unused -> new Label());
    }
}
