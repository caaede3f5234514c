import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

/**
 * Asks one warm javac many questions.
 *
 * <p>Arguments: {@code uses|verdicts LIST OUTPUT MODULE ROOT CLASSPATH}. LIST names one file on each line. MODULE is
 * empty, or the module that ROOT patches.
 */
public final class Oracle {
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    private final PrintWriter output;

    private Oracle(PrintWriter output) {
        this.output = output;
    }

    public static void main(String[] arguments) throws IOException {
        List<String> list = Files.readAllLines(Path.of(arguments[1]));
        Path root = Path.of(arguments[4]);
        try (PrintWriter output = new PrintWriter(arguments[2], StandardCharsets.UTF_8)) {
            Oracle oracle = new Oracle(output);
            oracle.configure(arguments[3], root, arguments[5]);
            if (arguments[0].equals("uses")) {
                oracle.printUses(root, list);
            } else {
                for (String line : list) {
                    String[] sourceAndName = line.split("\t");
                    oracle.printVerdict(Path.of(sourceAndName[0]), root.resolve(sourceAndName[1]));
                }
            }
        }
    }

    private void configure(String module, Path root, String classPath) throws IOException {
        Stream<String> entries = Stream.of(classPath.split(File.pathSeparator)).filter(entry -> !entry.isEmpty());
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, entries.map(Path::of).toList());
        if (!module.isEmpty()) {
            files.handleOption("--patch-module", List.of(module + "=" + root).iterator());
        }
    }

    private JavacTask task(List<Path> sources, DiagnosticListener<JavaFileObject> listener) {
        List<String> options = List.of("-proc:none", "-nowarn", "-Xlint:none");
        return (JavacTask) compiler.getTask(
                Writer.nullWriter(), files, listener, options, null, files.getJavaFileObjectsFromPaths(sources));
    }

    /** Prints the line and message of each error in the file when it is compiled alone at {@code place}. */
    private void printVerdict(Path source, Path place) throws IOException {
        Files.createDirectories(place.getParent());
        Files.copy(source, place);
        DiagnosticCollector<JavaFileObject> collector = new DiagnosticCollector<>();
        JavacTask task = task(List.of(place), collector);
        try {
            task.parse();
            if (errors(collector).isEmpty()) {
                task.analyze();
            }
        } catch (IllegalStateException crash) {
            System.err.println("javac crashed on " + source);
        }
        output.println(String.join("\t", errors(collector)));
        Files.delete(place);
    }

    private static List<String> errors(DiagnosticCollector<JavaFileObject> collector) {
        return collector.getDiagnostics().stream()
                .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
                .map(found -> found.getLineNumber() + " " + found.getMessage(Locale.ROOT).replaceAll("\\s+", " "))
                .toList();
    }

    /** Prints each file's name, and then where each of its uses of a member ends, with that member. */
    private void printUses(Path root, List<String> names) throws IOException {
        DiagnosticCollector<JavaFileObject> collector = new DiagnosticCollector<>();
        JavacTask task = task(names.stream().map(root::resolve).toList(), collector);
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        if (!errors(collector).isEmpty()) {
            throw new IOException("javac rejects the corpus: " + collector.getDiagnostics());
        }
        Iterator<String> name = names.iterator();
        for (CompilationUnitTree unit : units) {
            output.println(name.next());
            new Uses(task).scan(unit, null);
        }
    }

    private final class Uses extends TreePathScanner<Void, Void> {
        private final JavacTask task;
        private final Trees trees;

        Uses(JavacTask task) {
            this.task = task;
            this.trees = Trees.instance(task);
        }

        @Override
        public Void visitImport(ImportTree tree, Void unused) {
            return null;
        }

        @Override
        public Void visitAnnotation(AnnotationTree tree, Void unused) {
            return null;
        }

        @Override
        public Void visitMethod(MethodTree tree, Void unused) {
            return scan(tree.getBody(), null);
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
            print(trees.getElement(getCurrentPath()));
            return super.visitMethodInvocation(tree, null);
        }

        @Override
        public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
            print(trees.getElement(getCurrentPath()));
            return super.visitMemberReference(tree, null);
        }

        @Override
        public Void visitNewClass(NewClassTree tree, Void unused) {
            Element constructor = trees.getElement(getCurrentPath());
            if (tree.getClassBody() != null) {
                Tree first = trees.getTree((ExecutableElement) constructor).getBody().getStatements().get(0);
                Tree call = ((ExpressionStatementTree) first).getExpression();
                constructor = trees.getElement(new TreePath(getCurrentPath(), call));
            }
            print(constructor);
            return super.visitNewClass(tree, null);
        }

        @Override
        public Void visitIdentifier(IdentifierTree tree, Void unused) {
            printField();
            return null;
        }

        @Override
        public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
            printField();
            return super.visitMemberSelect(tree, null);
        }

        /** Constants are left out, since a typed tree holds only their values. */
        private void printField() {
            if (trees.getElement(getCurrentPath()) instanceof VariableElement field
                    && field.getKind().isField()
                    && field.getConstantValue() == null
                    && !Set.of("this", "super", "class").contains(field.getSimpleName().toString())) {
                print(field);
            }
        }

        private void print(Element member) {
            TreePath path = getCurrentPath();
            long end = trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf());
            if (end < 0 || !(member.getEnclosingElement() instanceof TypeElement owner) || isArrayClass(owner)) {
                return;
            }
            String parameters = "";
            if (member instanceof ExecutableElement method) {
                boolean isPolymorphic = method.getModifiers().contains(Modifier.NATIVE)
                        || method.getModifiers().contains(Modifier.ABSTRACT) && !owner.getEnclosedElements().contains(method);
                parameters = isPolymorphic && name(owner).matches("java.lang.invoke.(Method|Var)Handle")
                        ? "(..)"
                        : method.getParameters().stream()
                                .map(parameter -> name(task.getTypes().erasure(parameter.asType())))
                                .collect(Collectors.joining(",", "(", ")"));
            }
            output.println("\t" + end + "\t" + name(owner) + "." + member.getSimpleName() + parameters);
        }

        /** javac gives the members of arrays to a class that is in no package. */
        private boolean isArrayClass(TypeElement owner) {
            return owner.getEnclosingElement() == null || owner.getEnclosingElement().getKind() == ElementKind.OTHER;
        }

        private String name(TypeElement type) {
            String name = type.getQualifiedName().toString();
            return name.isEmpty() ? "<anonymous>" : name;
        }

        private String name(TypeMirror type) {
            if (type instanceof ArrayType array) {
                return name(array.getComponentType()) + "[]";
            }
            return type instanceof DeclaredType declared
                    ? name((TypeElement) declared.asElement())
                    : type.getKind().name().toLowerCase(Locale.ROOT);
        }
    }
}
