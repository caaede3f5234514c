import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.Function;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Answers each line of its input with a line. It runs a scenario by calling the catalog's operations, which are compiled
 * once, or it compiles and runs a whole program.
 */
public final class Interpreter {
    private static final int FUEL = 200;
    private static final Map<String, byte[]> CATALOG = new HashMap<>();
    private static JavaFileManager files;

    /** A template of the catalog, as a class named {@code Operation12}. */
    public interface Operation {
        Object apply(Object[] holes) throws Exception;
    }

    private interface Term {
        Object evaluate() throws Exception;
    }

    private static final class OutOfFuel extends VirtualMachineError {
        private static final long serialVersionUID = 1;
    }

    private static final class Loader extends ClassLoader {
        private final Function<String, byte[]> classes;
        private final Map<String, Operation> operations = new HashMap<>();

        Loader(Function<String, byte[]> classes) {
            this.classes = classes;
            setDefaultAssertionStatus(true);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.apply(name);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }

        Operation operation(String index) throws ReflectiveOperationException {
            if (!operations.containsKey(index)) {
                var constructor = loadClass("Operation" + index).getDeclaredConstructor();
                constructor.setAccessible(true);
                operations.put(index, (Operation) constructor.newInstance());
            }
            return operations.get(index);
        }
    }

    private final Map<String, Object> variables = new HashMap<>();
    private final StringTokenizer words;
    private final Loader loader;
    private int fuel = FUEL;

    private Interpreter(StringTokenizer words, Loader loader) {
        this.words = words;
        this.loader = loader;
    }

    /** The argument is the folder of the catalog's class files. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Function<String, byte[]> catalog = name -> CATALOG.computeIfAbsent(name, it -> read(Path.of(arguments[0], it + ".class")));
        Loader shared = new Loader(catalog);
        Field counter = shared.loadClass("Log").getDeclaredField("n");
        counter.setAccessible(true);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            var words = new StringTokenizer(line);
            counter.setInt(null, 0);
            output.println(switch (words.nextToken()) {
                case "shared" -> new Interpreter(words, shared).run();
                case "fresh" -> new Interpreter(words, new Loader(catalog)).run();
                default -> compileAndRun(line.substring(line.indexOf(' ')).replace('\t', '\n'));
            });
            if (!input.ready()) {
                output.flush();
            }
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.exists(file) ? Files.readAllBytes(file) : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The result of each step, then how the run ended. */
    private String run() throws ReflectiveOperationException {
        StringBuilder trace = new StringBuilder();
        while (words.hasMoreTokens()) {
            String variable = words.nextToken();
            Term term = parse();
            try {
                Object value = term.evaluate();
                variables.put(variable, value);
                boolean isSpelled = value == null || value instanceof Boolean || value instanceof Integer;
                trace.append(isSpelled ? value : value instanceof Long ? value + "L" : "object").append(' ');
            } catch (AssertionError broken) {
                return trace + "broke";
            } catch (VirtualMachineError exhausted) {
                return "diverged";
            } catch (Exception | LinkageError thrown) {
                Class<?> type = thrown.getClass();
                while (!Modifier.isPublic(type.getModifiers())) {
                    type = type.getSuperclass();
                }
                boolean isChecked = thrown instanceof Exception && !(thrown instanceof RuntimeException);
                return trace + (isChecked ? "checked:" : "unchecked:") + type.getName().replace("java.lang.", "");
            }
        }
        return trace + "returned";
    }

    /** A term is a variable, {@code do} and a term, or an operation, its number of arguments and those. */
    private Term parse() throws ReflectiveOperationException {
        String word = words.nextToken();
        if (word.startsWith("v")) {
            return () -> variables.get(word);
        }
        if (word.equals("do")) {
            Term body = parse();
            Runnable statement = () -> execute(body);
            return () -> statement;
        }
        Operation operation = loader.operation(word);
        List<Term> arguments = new ArrayList<>();
        for (int count = Integer.parseInt(words.nextToken()); count > 0; count--) {
            arguments.add(parse());
        }
        return () -> {
            Object[] holes = new Object[arguments.size()];
            for (int i = 0; i < holes.length; i++) {
                holes[i] = arguments.get(i).evaluate();
            }
            return operation.apply(holes);
        };
    }

    private void execute(Term statement) {
        if (fuel-- <= 0) {
            throw new OutOfFuel();
        }
        try {
            statement.evaluate();
        } catch (RuntimeException thrown) {
            throw thrown;
        } catch (Exception checked) {
            throw new InternalError("a callback threw a checked exception", checked);
        }
    }

    /** Gives {@code broke} for an {@code AssertionError}, {@code returned}, or what else went wrong. */
    private static String compileAndRun(String source) throws ReflectiveOperationException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        files = files == null ? javac.getStandardFileManager(null, null, null) : files;
        Map<String, ByteArrayOutputStream> classes = new HashMap<>();
        var inMemory = new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, it -> new ByteArrayOutputStream());
                    }
                };
            }
        };
        var file = new SimpleJavaFileObject(URI.create("memory:/Main.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresEncodingErrors) {
                return source;
            }
        };
        var errors = new DiagnosticCollector<JavaFileObject>();
        var options = source.contains("@lombok.")
                ? List.of("-processor", "lombok.launch.AnnotationProcessorHider$AnnotationProcessor", "-Xlint:none")
                : List.of("-proc:none", "-Xlint:none");
        if (!javac.getTask(null, inMemory, errors, options, null, List.of(file)).call()) {
            return errors.getDiagnostics().toString().replace('\n', ' ');
        }
        Loader loader = new Loader(name -> classes.containsKey(name) ? classes.get(name).toByteArray() : null);
        var main = loader.loadClass("Main").getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) new String[0]);
            return "returned";
        } catch (InvocationTargetException ended) {
            return ended.getCause() instanceof AssertionError ? "broke" : ended.getCause().getClass().getName();
        }
    }
}
