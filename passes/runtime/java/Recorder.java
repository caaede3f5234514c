// A copy of this class, under its own name, is appended to each source that --record-runs compiles. It runs none of the
// program's code, throws nothing and prints nothing. Names are fully qualified, since the source may hide any.
final class Recorder implements java.lang.Runnable {
    private static final java.lang.String FOLDER = "@FOLDER@";
    private static final java.lang.String FILE = "@FILE@";
    private static final java.lang.String HEADER = "@HEADER@";
    // For each point: its number of variables, how many numbers they start with, and how many flags follow those.
    private static final java.lang.String SHAPES = "@SHAPES@";
    private static final int MOST_COUNTED = 10000;
    private static final int RESIDUES = 61;

    // For each point: the count, then the least, greatest and residues of each variable, then the least and greatest
    // difference of each pair of numbers and each pair of flags.
    private static final long[][] SUMMARIES = empty();
    private static final long[] SAVED_COUNTS = new long[SUMMARIES.length];
    // The program's own shutdown hooks may still run after ours.
    private static int lateSavesLeft;

    static {
        try {
            java.lang.Runtime.getRuntime().addShutdownHook(new java.lang.Thread(new Recorder(), "jvouch recorder"));
        } catch (java.lang.RuntimeException alreadyClosing) {
            new Recorder().run();
        }
    }

    private static int shape(int point, int part) {
        return SHAPES.charAt(3 * point + part) - '0';
    }

    private static long[][] empty() {
        long[][] summaries = new long[SHAPES.length() / 3][];
        for (int point = 0; point < summaries.length; point++) {
            int numbers = shape(point, 1), flags = shape(point, 2);
            summaries[point] = new long[1 + 3 * shape(point, 0) + numbers * (numbers - 1) + flags * (flags - 1)];
        }
        return summaries;
    }

    static void observe(int point, long... values) {
        long[] summary = SUMMARIES[point];
        // A summary only grows, so values that an outdated view of it covers are still covered. The test needs no lock.
        if (summary[0] < MOST_COUNTED || !covers(summary, point, values)) {
            add(summary, point, values);
        }
    }

    private static boolean covers(long[] summary, int point, long[] values) {
        int at = 1;
        for (long value : values) {
            long residues = summary[at + 2];
            if (value < summary[at] || value > summary[at + 1] || residues != (1L << RESIDUES) - 1 && (residues & residue(value)) == 0) {
                return false;
            }
            at += 3;
        }
        int numbers = shape(point, 1), paired = numbers + shape(point, 2);
        for (int first = 0; first < paired; first++) {
            for (int second = first + 1; second < (first < numbers ? numbers : paired); second++, at += 2) {
                long difference = difference(values[first], values[second]);
                if (difference < summary[at] || difference > summary[at + 1]) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void add(long[] summary, int point, long[] values) {
        boolean savesNow;
        synchronized (SUMMARIES) {
            boolean isFirst = summary[0] == 0;
            savesNow = lateSavesLeft > 0 && (isFirst || !covers(summary, point, values)) && lateSavesLeft-- > 0;
            int at = 1;
            for (long value : values) {
                widen(summary, at, value, value, isFirst);
                summary[at + 2] |= residue(value);
                at += 3;
            }
            int numbers = shape(point, 1), paired = numbers + shape(point, 2);
            for (int first = 0; first < paired; first++) {
                for (int second = first + 1; second < (first < numbers ? numbers : paired); second++, at += 2) {
                    long difference = difference(values[first], values[second]);
                    widen(summary, at, difference, difference, isFirst);
                }
            }
            summary[0] = java.lang.Math.min(summary[0] + 1, MOST_COUNTED);
        }
        if (savesNow) {
            save();
        }
    }

    private static void widen(long[] summary, int at, long least, long greatest, boolean isFirst) {
        summary[at] = isFirst ? least : java.lang.Math.min(summary[at], least);
        summary[at + 1] = isFirst ? greatest : java.lang.Math.max(summary[at + 1], greatest);
    }

    private static long residue(long value) {
        long rest = value % RESIDUES;
        return 1L << (rest < 0 ? rest + RESIDUES : rest);
    }

    private static long difference(long left, long right) {
        long difference = left - right;
        boolean overflows = ((left ^ right) & (left ^ difference)) < 0;
        return !overflows ? difference : left < right ? java.lang.Long.MIN_VALUE : java.lang.Long.MAX_VALUE;
    }

    // Maps a double to a long in a way that preserves order, with NaN as the greatest.
    static long real(double value) {
        long bits = java.lang.Double.doubleToLongBits(value + 0.0);
        return bits ^ (bits >> 63 >>> 1);
    }

    static long ordinal(java.lang.Enum<?> value) {
        return value == null ? RESIDUES - 1 : value.ordinal();
    }

    // Negative for null, and for a class whose size may run other code, take a lock or take long.
    static long size(java.lang.Object value) {
        if (value instanceof java.lang.String || value instanceof java.lang.StringBuilder) {
            return ((java.lang.CharSequence) value).length();
        } else if (value == null || !HAS_PLAIN_SIZE.get(value.getClass())) {
            return -1;
        }
        return value instanceof java.util.Map ? ((java.util.Map<?, ?>) value).size() : ((java.util.Collection<?>) value).size();
    }

    private static final java.lang.ClassValue<java.lang.Boolean> HAS_PLAIN_SIZE = new java.lang.ClassValue<java.lang.Boolean>() {
        @java.lang.Override
        protected java.lang.Boolean computeValue(java.lang.Class<?> type) {
            return type.getName().matches("java\\.util\\.((Array|Linked)List|ArrayDeque|PriorityQueue|(Linked)?Hash(Map|Set)|TreeMap"
                + "|Arrays\\$ArrayList|(Immutable)?Collections\\$(Empty|Singleton)?(List|Set|Map)(N|12?)?)");
        }
    };

    @java.lang.Override
    public void run() {
        synchronized (SUMMARIES) {
            lateSavesLeft = 100;
        }
        save();
    }

    private static void save() {
        // A JVM may hold a file's lock only once, so all recorders first take the monitor of this interned string.
        synchronized ("jvouch records") {
            try {
                java.nio.file.Path folder = java.nio.file.Files.createDirectories(java.nio.file.Paths.get(FOLDER));
                try (java.io.RandomAccessFile lock = new java.io.RandomAccessFile(folder.resolve("lock").toFile(), "rw")) {
                    lock.getChannel().lock();
                    java.nio.file.Path record = folder.resolve(FILE), draft = folder.resolve("draft");
                    java.nio.file.Files.write(draft, text(joinedWith(read(record))).getBytes("US-ASCII"));
                    java.nio.file.Files.move(draft, record, java.nio.file.StandardCopyOption.ATOMIC_MOVE);
                }
            } catch (java.io.IOException | java.lang.RuntimeException unwritable) {
                // The program's own outcome matters more. `jvouch infer` says that the record is missing.
            }
        }
    }

    // A record of other code, or a damaged one, counts as empty and so is replaced.
    private static long[][] read(java.nio.file.Path record) {
        try {
            java.lang.String text = new java.lang.String(java.nio.file.Files.readAllBytes(record), "US-ASCII");
            java.lang.String[] lines = text.split("\n");
            long[][] summaries = empty();
            for (int line = 1; line < lines.length - 1; line++) {
                java.lang.String[] words = lines[line].split(" ");
                for (int word = 1; word < words.length; word++) {
                    summaries[java.lang.Integer.parseInt(words[0])][word - 1] = java.lang.Long.parseLong(words[word]);
                }
            }
            return text(summaries).equals(text) ? summaries : empty();
        } catch (java.io.IOException | java.lang.RuntimeException missingOrDamaged) {
            return empty();
        }
    }

    private static long[][] joinedWith(long[][] earlier) {
        synchronized (SUMMARIES) {
            for (int point = 0; point < earlier.length; point++) {
                long[] own = SUMMARIES[point], joined = earlier[point];
                int pairs = 1 + 3 * shape(point, 0);
                for (int at = 1; own[0] > 0 && at < own.length; at += at < pairs ? 3 : 2) {
                    widen(joined, at, own[at], own[at + 1], joined[0] == 0);
                    if (at < pairs) {
                        joined[at + 2] |= own[at + 2];
                    }
                }
                long added = own[0] - (joined[0] == 0 ? 0 : SAVED_COUNTS[point]);
                joined[0] = java.lang.Math.min(joined[0] + added, MOST_COUNTED);
                SAVED_COUNTS[point] = own[0];
            }
        }
        return earlier;
    }

    private static java.lang.String text(long[][] summaries) {
        java.lang.StringBuilder text = new java.lang.StringBuilder(HEADER).append('\n');
        for (int point = 0; point < summaries.length; point++) {
            if (summaries[point][0] > 0) {
                text.append(point);
                for (long number : summaries[point]) {
                    text.append(' ').append(number);
                }
                text.append('\n');
            }
        }
        int checksum = text.toString().hashCode();
        return text.append("end ").append(checksum).append('\n').toString();
    }
}
