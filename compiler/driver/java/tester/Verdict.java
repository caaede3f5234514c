package jvouch.tester;

import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A breach of a contract: its code as in a diagnostic, what happened, and the frame that is to blame. */
record Verdict(String code, String message, StackTraceElement blamed) {
    private static final Pattern VIOLATION = Pattern.compile("[^\n]*?:[0-9]+: \\[([a-z-]+)\\] (.*)", Pattern.DOTALL);
    /** The parts of the JDK whose misuse is a fault of the caller. */
    private static final Pattern SPECIFIED_LIBRARY = Pattern.compile("java\\.util\\.[^.]*|java\\.lang\\.(String|StringBuilder|System|Math)");

    /** The frames of the program and the JDK, without those of the tester and its reflection. */
    static List<StackTraceElement> frames(Throwable thrown) {
        Pattern machinery = Pattern.compile("(jvouch\\.tester|jdk\\.internal\\.reflect|java\\.lang\\.(reflect|invoke))\\..*");
        return Arrays.stream(thrown.getStackTrace()).takeWhile(it -> !machinery.matcher(it.getClassName()).matches()).toList();
    }

    private static Matcher violation(Throwable thrown) {
        Matcher matcher = VIOLATION.matcher(thrown instanceof AssertionError ? String.valueOf(thrown.getMessage()) : "");
        return matcher.matches() ? matcher : null;
    }

    private static boolean blamesCaller(Matcher violation) {
        String first = violation.group(2).lines().findFirst().orElse("");
        return violation.group(1).equals("precondition") || first.startsWith("the argument for") || first.endsWith(" on entry");
    }

    /** Whether the method that the tester called has turned its input down. A bridge method may stand between them. */
    static boolean isRefusal(Throwable thrown) {
        Matcher violation = violation(thrown);
        if (violation == null || violation.group(1).equals("assumption")) {
            return violation != null;
        }
        List<StackTraceElement> frames = frames(thrown);
        boolean isBridged = frames.size() == 2 && frames.get(0).getMethodName().equals(frames.get(1).getMethodName())
                && Tester.isDispatched;
        return blamesCaller(violation) && (frames.size() <= 1 || isBridged);
    }

    /** Null if the throw breaks no contract. */
    static Verdict of(Throwable thrown, Plan plan) {
        List<StackTraceElement> frames = frames(thrown);
        int first = (int) frames.stream().takeWhile(Verdict::isOfJdk).count();
        if (first == frames.size()) {
            return null;
        }
        Matcher violation = violation(thrown);
        if (violation != null) {
            StackTraceElement blamed = frames.stream().skip(blamesCaller(violation) ? 1 : 0).filter(it -> !isOfJdk(it)).findFirst().orElse(frames.get(first));
            return new Verdict(violation.group(1), violation.group(2), blamed);
        }
        StackTraceElement blamed = frames.get(first);
        List<String> allowed = plan.specified.get(blamed.getClassName() + "." + blamed.getMethodName());
        boolean isMisuse = first > 0 && SPECIFIED_LIBRARY.matcher(frames.get(first - 1).getClassName()).matches();
        boolean isDeliberate = first > 0 ? !isMisuse : plan.throwing.contains(blamed.getClassName() + ":" + blamed.getLineNumber());
        String code = faultCode(thrown);
        if (code == null || allowed == null || isDeliberate) {
            return null;
        }
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            if (allowed.contains(type.getName())) {
                return null;
            }
        }
        return new Verdict(isMisuse ? "precondition" : code, "this throws " + thrown, blamed);
    }

    private static boolean isOfJdk(StackTraceElement frame) {
        return frame.getModuleName() != null && frame.getModuleName().matches("(java|jdk)\\..*");
    }

    private static String faultCode(Throwable thrown) {
        if (thrown instanceof IndexOutOfBoundsException || thrown instanceof NegativeArraySizeException || thrown instanceof NoSuchElementException) {
            return "bounds";
        }
        if (thrown instanceof ClassCastException || thrown instanceof ArrayStoreException) {
            return "cast";
        }
        if (thrown instanceof NullPointerException) {
            return "null";
        }
        return thrown instanceof ArithmeticException ? "division" : thrown instanceof AssertionError ? "assertion" : null;
    }

    boolean isLike(Verdict other) {
        return other != null && code.equals(other.code) && blamed.equals(other.blamed);
    }
}
