import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Runs a jar and counts the instructions, calls and allocations that its own code executes. Unlike a
 * time, the counts have no noise. They go to stderr. A stretch that an exception leaves counts in full.
 *
 * <p>usage: CountInstructions JAR ARGUMENT
 */
public final class CountInstructions extends URLClassLoader {
    private static long instructions, calls, allocations;
    private final JarFile jar;

    private CountInstructions(JarFile jar) throws IOException {
        super(new URL[] {Path.of(jar.getName()).toUri().toURL()});
        this.jar = jar;
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        try (JarFile jar = new JarFile(args[0])) {
            CountInstructions loader = new CountInstructions(jar);
            Thread.currentThread().setContextClassLoader(loader);
            String name = jar.getManifest().getMainAttributes().getValue("Main-Class");
            Method main = loader.loadClass(name).getMethod("main", String[].class);
            main.invoke(null, (Object) new String[] {args[1]});
        }
        System.err.println(instructions + "," + calls + "," + allocations);
    }

    /** Called by the counted code. */
    public static void count(int stretch, int stretchCalls, int stretchAllocations) {
        instructions += stretch;
        calls += stretchCalls;
        allocations += stretchAllocations;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        JarEntry entry = jar.getJarEntry(name.replace('.', '/') + ".class");
        if (entry == null) {
            throw new ClassNotFoundException(name);
        }
        ClassNode node = new ClassNode();
        try {
            new ClassReader(jar.getInputStream(entry)).accept(node, ClassReader.SKIP_DEBUG);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
        node.methods.forEach(CountInstructions::instrument);
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    private static void instrument(MethodNode method) {
        method.maxStack += 3;
        AbstractInsnNode first = null;
        int[] counts = new int[3];
        for (AbstractInsnNode node : method.instructions.toArray()) {
            int opcode = node.getOpcode();
            if (opcode >= 0) {
                first = first == null ? node : first;
                counts[0]++;
                counts[1] += opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC ? 1 : 0;
                counts[2] += opcode == Opcodes.NEW ? 1 : 0;
            }
            boolean ends = node instanceof LabelNode || node instanceof JumpInsnNode || node.getNext() == null;
            if (first != null && ends) {
                addCounter(method, first, counts);
                first = null;
                counts = new int[3];
            }
        }
    }

    /** Frames name an uninitialized object by the label of its {@code new}, so nothing goes between. */
    private static void addCounter(MethodNode method, AbstractInsnNode first, int[] counts) {
        InsnList counter = new InsnList();
        for (int count : counts) {
            counter.add(new IntInsnNode(Opcodes.SIPUSH, count));
        }
        counter.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "CountInstructions", "count", "(III)V"));
        if (first.getOpcode() == Opcodes.NEW) {
            method.instructions.insert(first, counter);
        } else {
            method.instructions.insertBefore(first, counter);
        }
    }
}
