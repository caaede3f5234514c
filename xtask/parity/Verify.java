import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;

/** Links each class of a folder that is on the class path or patches a module, and prints those that the JVM refuses. */
class Verify {
    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]);
        var resolver = ClassHierarchyResolver.ofResourceParsing(type -> open(root, type)).cached();
        var checker = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver));
        try (var files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String name = root.relativize(file).toString().replaceAll("\\.class$", "").replace('/', '.');
                try {
                    if (Boolean.getBoolean("unlinked")) {
                        checker.verify(file).forEach(error -> System.out.println(name + ": " + error.getMessage()));
                    } else if (!name.endsWith("-info")) {
                        // Asking for the constructors links the class, and does not initialize it.
                        Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
                    }
                } catch (LinkageError error) {
                    System.out.println(name + ": " + error.toString().replace('\n', ' '));
                }
            }
        }
    }

    static InputStream open(Path root, ClassDesc type) {
        String descriptor = type.descriptorString();
        try {
            return Files.newInputStream(root.resolve(descriptor.substring(1, descriptor.length() - 1) + ".class"));
        } catch (IOException missing) {
            return null;
        }
    }
}
