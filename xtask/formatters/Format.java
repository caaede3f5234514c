import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jdt.core.JavaCore;
import org.eclipse.jdt.core.ToolFactory;
import org.eclipse.jdt.core.formatter.CodeFormatter;
import org.eclipse.jdt.core.formatter.DefaultCodeFormatterConstants;
import org.eclipse.jface.text.Document;

/**
 * Formats files in place, each with the formatter that its argument names, as in {@code eclipse:A.java}. Prints the
 * arguments whose formatter refused the file.
 */
final class Format {
    private Format() {}

    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            String[] parts = argument.split(":", 2);
            Path file = Path.of(parts[1]);
            String text = Files.readString(file);
            String formatted = switch (parts[0]) {
                case "google" -> google(text);
                case "spring" -> spring(text);
                case "eclipse" -> eclipse(text);
                default -> throw new IllegalArgumentException(argument);
            };
            if (formatted == null) {
                System.out.println(argument);
            } else {
                Files.writeString(file, formatted);
            }
        }
    }

    private static String google(String text) {
        try {
            return new com.google.googlejavaformat.java.Formatter().formatSource(text);
        } catch (com.google.googlejavaformat.java.FormatterException notJava) {
            return null;
        }
    }

    private static String spring(String text) throws Exception {
        return edited(text, new io.spring.javaformat.formatter.Formatter().format(text));
    }

    private static String eclipse(String text) throws Exception {
        Map<String, String> settings = DefaultCodeFormatterConstants.getEclipseDefaultSettings();
        JavaCore.setComplianceOptions(JavaCore.latestSupportedJavaVersion(), settings);
        CodeFormatter formatter = ToolFactory.createCodeFormatter(settings, ToolFactory.M_FORMAT_EXISTING);
        int kind = CodeFormatter.K_COMPILATION_UNIT | CodeFormatter.F_INCLUDE_COMMENTS;
        return edited(text, formatter.format(kind, text, 0, text.length(), 0, "\n"));
    }

    private static String edited(String text, org.eclipse.text.edits.TextEdit edit) throws Exception {
        if (edit == null) {
            return null;
        }
        Document document = new Document(text);
        edit.apply(document);
        return document.get();
    }
}
