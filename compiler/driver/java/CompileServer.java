import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * Keeps javac warm for watch mode. Each line of input names a folder that holds an argument file; javac's output goes
 * into that folder, and its exit status is the reply.
 */
final class CompileServer {
    private CompileServer() {}

    public static void main(String[] unused) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream replies = System.out;
        // What annotation processors print must not pass for a reply.
        System.setOut(System.err);
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            replies.println("status " + compile(javac, Path.of(line)));
            replies.flush();
        }
    }

    private static int compile(ToolProvider javac, Path folder) throws IOException {
        try (PrintWriter out = writer(folder.resolve("stdout")); PrintWriter err = writer(folder.resolve("stderr"))) {
            return javac.run(out, err, "@" + folder.resolve("arguments"));
        }
    }

    private static PrintWriter writer(Path file) throws IOException {
        return new PrintWriter(file.toFile(), StandardCharsets.UTF_8);
    }
}
