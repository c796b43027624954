import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Turns a case of tests/bytecode into a jar of two classes: Case, and Calls, which calls it.
 *
 * <p>usage: Assemble SOURCE OUT.jar CASE_VERSION CALLS_VERSION
 */
public final class Assemble implements Opcodes {
    private Assemble() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        ClassWriter subject = newClass("Case", Integer.parseInt(args[2]));
        ClassWriter calls = newClass("Calls", Integer.parseInt(args[3]));
        Callers callers = new Callers(calls);
        Body body = null;
        for (String[] words : Source.read(Path.of(args[0]))) {
            switch (words[0]) {
                case "field" -> subject.visitField(ACC_PUBLIC, words[1], words[2], null, null);
                case "static" -> subject.visitField(ACC_PUBLIC | ACC_STATIC, words[1], words[2], null, null);
                case "final" -> subject.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, words[1], words[2], null, null);
                case "method", "helper", "instance" -> {
                    if (body != null) body.finish();
                    int access = words[0].equals("instance") ? ACC_PUBLIC : ACC_PUBLIC | ACC_STATIC;
                    body = new Body(subject.visitMethod(access, words[1], words[2], null, null));
                    if (words[0].equals("method")) callers.add(words[1], words[2]);
                }
                default -> body.add(words);
            }
        }
        body.finish();

        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
            jar.putNextEntry(new ZipEntry("Case.class"));
            jar.write(subject.toByteArray());
            jar.putNextEntry(new ZipEntry("Calls.class"));
            jar.write(calls.toByteArray());
        }
    }

    /** Version 50 may have frames or not. Here it has none, so that it may also use jsr. */
    private static ClassWriter newClass(String name, int version) {
        ClassWriter out = new ClassWriter(version > V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
        out.visit(version == 45 ? V1_1 : version, ACC_PUBLIC | ACC_FINAL | ACC_SUPER, name, null,
                "java/lang/Object", null);
        return out;
    }
}
