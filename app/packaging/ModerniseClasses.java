import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * {@code java ModerniseClasses.java JAR FOLDER} writes picocli's classes in Java 8's format. They are built for Java 5,
 * which has no stack maps, so the ahead-of-time cache would leave them out, along with each class that implements one.
 * It needs Java 25.
 */
final class ModerniseClasses {
    private ModerniseClasses() {}

    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        try (ZipFile entries = new ZipFile(jar.toFile());
                URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            ClassFile format = ClassFile.of(
                    ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                    ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofClassLoading(loader)));
            for (ZipEntry entry : Collections.list(entries.entries())) {
                if (entry.getName().matches("picocli/.*\\.class")) {
                    Path file = Path.of(arguments[1], entry.getName());
                    Files.createDirectories(file.getParent());
                    Files.write(file, modernise(format, entries.getInputStream(entry).readAllBytes()));
                }
            }
        }
    }

    private static byte[] modernise(ClassFile format, byte[] old) {
        ClassModel model = format.parse(old);
        ClassTransform version = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
        // A method's stack maps are computed only if its code is written anew.
        return format.transformClass(
                model, ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL).andThen(version));
    }
}
