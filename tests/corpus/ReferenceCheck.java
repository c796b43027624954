import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Resolves the references that each class has gained by inlining, with that class's rights and
 * without running any initializer. The verifier leaves this until an instruction first runs.
 * Prints "broken CLASS REFERENCE: WHY" for each that fails, and last "moved COUNT".
 *
 * <p>usage: ReferenceCheck ORIGINAL.jar OPTIMIZED.jar [LIBRARY...]
 */
public final class ReferenceCheck {
    /** A member as an instruction uses it; or a class, with the opcode 0 and no name. */
    private record Reference(int opcode, String owner, String name, String descriptor) {}

    /** The classes of the original that use each reference. */
    private final Map<Reference, List<String>> holders = new HashMap<>();
    /** What each class of the optimized jar has gained. */
    private final Map<String, Set<Reference>> gains = new TreeMap<>();

    private ReferenceCheck(ZipFile original, ZipFile optimized) throws IOException {
        for (ZipEntry before : original.stream().toList()) {
            if (!before.getName().endsWith(".class")) continue;
            String host = before.getName().replaceFirst("\\.class$", "").replace('/', '.');
            Set<Reference> held = references(original, before);
            for (Reference reference : held) holders.computeIfAbsent(reference, key -> new ArrayList<>()).add(host);
            ZipEntry after = optimized.getEntry(before.getName());
            if (after.getCrc() == before.getCrc()) continue;
            gains.put(host, references(optimized, after));
            gains.get(host).removeAll(held);
        }
    }

    public static void main(String[] args) throws IOException {
        try (ZipFile original = new ZipFile(args[0]);
                ZipFile optimized = new ZipFile(args[1]);
                URLClassLoader before = loader(args[0], args);
                URLClassLoader after = loader(args[1], args)) {
            new ReferenceCheck(original, optimized).report(before, after);
        }
    }

    private static URLClassLoader loader(String jar, String[] args) throws IOException {
        URL[] path = new URL[args.length - 1];
        for (int i = 1; i < args.length; i++) path[i - 1] = new File(i == 1 ? jar : args[i]).toURI().toURL();
        return new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    }

    /**
     * A failure is excused if the original fails alike: a library is absent, or method handles
     * refuse what an instruction may do, such as calling a method that looks at its caller.
     */
    private void report(ClassLoader before, ClassLoader after) {
        gains.forEach((host, gained) -> {
            for (Reference reference : gained) {
                Throwable failure = failure(host, reference, after);
                if (failure == null) continue;
                boolean excused = holders.getOrDefault(reference, List.of()).stream()
                        .map(holder -> failure(holder, reference, before))
                        .anyMatch(earlier -> earlier != null && rootCause(earlier) == rootCause(failure));
                if (excused || ownerNeverLinked(reference, failure, before)) continue;
                System.out.println("broken " + host + " " + reference + ": " + failure);
            }
        });
        System.out.println("moved " + gains.values().stream().mapToInt(Set::size).sum());
    }

    /**
     * Inlining also makes references that no class had: a read that initializes the callee's class,
     * or a virtual call to a widened method. They fail, as the call did, if that class cannot link.
     */
    private static boolean ownerNeverLinked(Reference reference, Throwable failure, ClassLoader before) {
        Throwable earlier = failure(reference.owner().replace('/', '.'), reference, before);
        return earlier != null && rootCause(earlier) == ClassNotFoundException.class
                && rootCause(failure) == ClassNotFoundException.class;
    }

    private static Class<?> rootCause(Throwable failure) {
        return failure.getCause() == null ? failure.getClass() : rootCause(failure.getCause());
    }

    /** Returns null if the reference resolves, or if the host does not load, which LinkCheck reports. */
    private static Throwable failure(String host, Reference reference, ClassLoader loader) {
        MethodHandles.Lookup lookup;
        try {
            lookup = MethodHandles.privateLookupIn(Class.forName(host, false, loader), MethodHandles.lookup());
        } catch (ReflectiveOperationException | LinkageError unloadable) {
            return null;
        }
        try {
            resolve(lookup, reference);
            return null;
        } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException | IllegalArgumentException failure) {
            return failure;
        }
    }

    private static void resolve(MethodHandles.Lookup lookup, Reference reference)
            throws ReflectiveOperationException {
        ClassLoader loader = lookup.lookupClass().getClassLoader();
        Class<?> owner = lookup.accessClass(Class.forName(reference.owner().replace('/', '.'), false, loader));
        // Method handles judge an array by the InnerClasses flags of its element, which the JVM ignores.
        if (reference.opcode() == 0 || (owner.isArray() && reference.name().equals("clone"))) return;
        String name = reference.name();
        String descriptor = reference.descriptor();
        MethodType type = MethodType.fromMethodDescriptorString(
                descriptor.startsWith("(") ? descriptor : "()" + descriptor, loader);
        try {
            find(lookup, reference.opcode(), owner, name, type);
        } catch (IllegalAccessException refused) {
            // A subclass may name a protected static member through any class (JVMS 5.4.4), which
            // method handles do not allow.
            MethodHandles.Lookup own = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
            MethodHandleInfo member = own.revealDirect(find(own, reference.opcode(), owner, name, type));
            if (!Modifier.isProtected(member.getModifiers()) || !Modifier.isStatic(member.getModifiers())
                    || !member.getDeclaringClass().isAssignableFrom(lookup.lookupClass())) throw refused;
        }
    }

    private static MethodHandle find(MethodHandles.Lookup lookup, int opcode, Class<?> owner, String name,
            MethodType type) throws ReflectiveOperationException {
        return switch (opcode) {
            case Opcodes.GETSTATIC -> lookup.findStaticGetter(owner, name, type.returnType());
            case Opcodes.PUTSTATIC -> lookup.findStaticSetter(owner, name, type.returnType());
            case Opcodes.GETFIELD -> lookup.findGetter(owner, name, type.returnType());
            case Opcodes.PUTFIELD -> lookup.findSetter(owner, name, type.returnType());
            case Opcodes.INVOKESTATIC -> lookup.findStatic(owner, name, type);
            case Opcodes.INVOKESPECIAL -> name.equals("<init>")
                    ? lookup.findConstructor(owner, type)
                    : lookup.findSpecial(owner, name, type, lookup.lookupClass());
            default -> lookup.findVirtual(owner, name, type);
        };
    }

    private static Set<Reference> references(ZipFile jar, ZipEntry entry) throws IOException {
        Collector collector = new Collector();
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        bytes[6] = bytes[7] = 0; // ASM refuses versions newer than itself.
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return collector;
            }
        }, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return collector.found;
    }

    private static final class Collector extends MethodVisitor {
        final Set<Reference> found = new LinkedHashSet<>();

        Collector() {
            super(Opcodes.ASM9);
        }

        private void addClass(String name) {
            found.add(new Reference(0, name, "", ""));
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            found.add(new Reference(opcode, owner, name, descriptor));
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean inInterface) {
            found.add(new Reference(opcode, owner, name, descriptor));
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            addClass(type);
        }

        @Override
        public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
            addClass(descriptor);
        }

        @Override
        public void visitLdcInsn(Object value) {
            if (value instanceof Type type && type.getSort() != Type.METHOD) addClass(type.getInternalName());
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
            if (type != null) addClass(type);
        }
    }
}
