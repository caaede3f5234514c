package jvouch.build;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** One compilation as an argument file of javac's. The language server learns the class path from it. */
public final class ArgumentFile {
    private ArgumentFile() {}

    /** Writes the file. Source folders that do not exist are left out. */
    public static void write(Path file, List<String> options, Collection<File> classPath, Collection<File> sourceRoots)
            throws IOException {
        List<File> roots = sourceRoots.stream().filter(File::isDirectory).collect(toList());
        String path = classPath.stream().map(File::getAbsolutePath).collect(joining(File.pathSeparator));
        List<String> arguments = new ArrayList<>(List.of("--source-path", ""));
        if (!path.isEmpty()) {
            boolean modular = roots.stream().anyMatch(root -> new File(root, "module-info.java").isFile());
            arguments.addAll(List.of(modular ? "--module-path" : "--class-path", path));
        }
        arguments.addAll(options);
        roots.forEach(root -> arguments.add(root.getAbsolutePath()));
        Files.createDirectories(file.getParent());
        Files.write(file, arguments.stream().map(ArgumentFile::quoted).collect(toList()));
    }

    private static String quoted(String argument) {
        String escaped = argument.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
    }
}
