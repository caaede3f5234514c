package jvouch.build;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The compiler for one platform, as a zip in the plugin's repository. The plugin is built with its digest. */
public final class Archive {
    private final String version;
    private final String platform;
    private final String digest;

    private Archive(String version, String platform, String digest) {
        this.version = version;
        this.platform = platform;
        this.digest = digest;
    }

    /** Empty if no compiler for this machine was released with the plugin. */
    public static Optional<Archive> forThisMachine() throws IOException {
        Properties released = new Properties();
        try (InputStream list = Archive.class.getResourceAsStream("archives.properties")) {
            if (list != null) {
                released.load(list);
            }
        }
        return Optional.ofNullable(released.getProperty(platform()))
                .map(digest -> new Archive(released.getProperty("version"), platform(), digest));
    }

    /** Such as {@code linux-x86_64} or {@code macos-aarch64}. */
    static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch");
        return (system.equals("mac") ? "macos" : system) + "-" + (processor.equals("amd64") ? "x86_64" : processor);
    }

    public String mavenCoordinates() {
        return "jvouch:jvouch:zip:" + platform + ":" + version;
    }

    public String gradleCoordinates() {
        return "jvouch:jvouch:" + version + ":" + platform + "@zip";
    }

    /** Gives the executable. Its folder in {@code store} appears whole or not at all, so builds may share the store. */
    public Path unpack(Path zip, Path store) throws IOException {
        Path home = store.resolve(version + "-" + digest.substring(0, 16));
        Path executable = Path.of("bin", "jvouch" + Jvouch.SUFFIX);
        // Another process may still do the same work, but the threads of one build need not.
        synchronized (Archive.class) {
            if (!Files.isDirectory(home)) {
                Path partial = Files.createTempDirectory(Files.createDirectories(store), "partial");
                try {
                    Path unpacked = partial.resolve("home");
                    extract(verified(Files.copy(zip, partial.resolve("copy.zip")), zip), unpacked);
                    unpacked.resolve(executable).toFile().setExecutable(true, false);
                    publish(unpacked, home);
                } finally {
                    remove(partial);
                }
            }
        }
        return home.resolve(executable);
    }

    /** Only the copy is read, so that the file cannot change between the check and its use. */
    private Path verified(Path copy, Path original) throws IOException {
        try {
            byte[] found = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(copy));
            if (new BigInteger(1, found).equals(new BigInteger(digest, 16))) {
                return copy;
            }
        } catch (NoSuchAlgorithmException problem) {
            throw new IOException(problem);
        }
        throw new IOException(original + " does not have the SHA-256 digest " + digest
                + ", so it is damaged or belongs to another build of the plugin: fetch both again");
    }

    private static void extract(Path zip, Path folder) throws IOException {
        try (ZipInputStream entries = new ZipInputStream(Files.newInputStream(zip))) {
            for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                Path file = folder.resolve(entry.getName());
                if (!entry.isDirectory()) {
                    Files.createDirectories(file.getParent());
                    Files.copy(entries, file);
                }
            }
        }
    }

    private static void publish(Path unpacked, Path home) throws IOException {
        try {
            Files.move(unpacked, home, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException problem) {
            boolean anotherBuildWasFirst = Files.isDirectory(home);
            if (!anotherBuildWasFirst) {
                throw problem;
            }
        }
    }

    private static void remove(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
    }
}
