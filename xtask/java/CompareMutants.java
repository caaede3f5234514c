import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.tools.ToolProvider;

/**
 * Says of each mutant whether it behaves unlike the library on seeded inputs. The argument is a file with a line for
 * each mutant: the library's jar, and the mutant's source file, class, method and parameter types, separated by tabs.
 */
final class CompareMutants {
    private static final int RUNS = 400;
    private static final String LETTERS = "aAbf01 -.x\n\u00e9";

    private CompareMutants() {}

    public static void main(String[] arguments) throws Exception {
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] jarAndMutant = line.split("\t", 2);
            System.out.println(verdict(Path.of(jarAndMutant[0]), jarAndMutant[1].split("\t", -1)));
        }
        // A mutant may still be looping.
        System.exit(0);
    }

    private static String verdict(Path jar, String[] mutant) throws Exception {
        Path classes = Path.of(mutant[0]).getParent();
        OutputStream ignored = OutputStream.nullOutputStream();
        String[] options = {"-proc:none", "-encoding", "UTF-8", "-cp", jar.toString(), "-d", classes.toString(), mutant[0]};
        if (ToolProvider.getSystemJavaCompiler().run(null, ignored, ignored, options) != 0) {
            return "invalid";
        }
        List<String> expected = outcomes(find(mutant, jar));
        FutureTask<List<String>> actual = new FutureTask<>(() -> outcomes(find(mutant, classes, jar)));
        new Thread(actual).start();
        try {
            return expected.equals(actual.get(20, TimeUnit.SECONDS)) ? "same" : "differs";
        } catch (TimeoutException | ExecutionException e) {
            // It loops, or it breaks the initializer of its class.
            return "differs";
        }
    }

    private static Method find(String[] mutant, Path... classPath) throws Exception {
        URL[] urls = new URL[classPath.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = classPath[i].toUri().toURL();
        }
        for (Method method : new URLClassLoader(urls).loadClass(mutant[1]).getDeclaredMethods()) {
            List<String> types = Arrays.stream(method.getParameterTypes()).map(Class::getSimpleName).toList();
            if (method.getName().equals(mutant[2]) && String.join(",", types).equals(mutant[3])) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new NoSuchMethodException(String.join(" ", mutant));
    }

    private static List<String> outcomes(Method method) throws IllegalAccessException {
        Random random = new Random(1);
        List<String> outcomes = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            Object[] arguments = Arrays.stream(method.getParameterTypes()).map(type -> value(type, random)).toArray();
            try {
                outcomes.add(Arrays.deepToString(new Object[] {method.invoke(null, arguments), arguments}));
            } catch (InvocationTargetException e) {
                outcomes.add(e.getCause().getClass().getName());
            }
        }
        return outcomes;
    }

    private static Object value(Class<?> type, Random random) {
        if (!type.isPrimitive() && random.nextInt(8) == 0) {
            return null;
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), random.nextInt(5));
            for (int i = 0; i < Array.getLength(array); i++) {
                Array.set(array, i, value(type.getComponentType(), random));
            }
            return array;
        }
        int small = random.nextInt(8) - 2;
        return switch (type.getName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) small;
            case "short" -> (short) small;
            case "int" -> small;
            case "long" -> (long) small;
            case "char" -> LETTERS.charAt(random.nextInt(LETTERS.length()));
            default -> {
                StringBuilder text = new StringBuilder();
                for (int i = 0; i < small; i++) {
                    text.append(value(char.class, random));
                }
                yield text.toString();
            }
        };
    }
}
