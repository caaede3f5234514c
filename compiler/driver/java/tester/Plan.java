package jvouch.tester;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What jvouch knows of the program, and what it wants tried. Each line is a word and its fields, parted by tabs. */
final class Plan {
    /** A method or constructor to try. */
    static final class Job {
        String owner;
        String name;
        List<String> parameterTypes;
        List<String> parameterNames;
        int firstLine;
        int lastLine;
        /** Numbers that its code and specs mention. */
        final List<Long> constants = new ArrayList<>();
        /** Inputs that the solver found: values by parameter name, or by an object's number and a field or index. */
        final List<Map<String, String>> models = new ArrayList<>();
    }

    final List<Job> jobs = new ArrayList<>();
    final Map<String, List<String>> subclasses = new HashMap<>();
    /** The fields that may be written directly, each with whether it may be null. */
    final Map<String, Boolean> openFields = new HashMap<>();
    /** The methods in which a fault is an error, each with the exceptions that its contract allows. */
    final Map<String, List<String>> specified = new HashMap<>();
    /** The methods whose preconditions cannot be checked, which therefore must not be called. */
    final Set<String> unguarded = new HashSet<>();
    /** The lines that make exceptions on purpose. */
    final Set<String> throwing = new HashSet<>();
    /** Whether a model may set any field, and so make an object that no client could. */
    boolean isReplay;

    Plan(Path file) throws IOException {
        for (String line : Files.readAllLines(file)) {
            List<String> fields = Arrays.asList(line.split("\t", -1));
            String subject = fields.get(1);
            List<String> rest = fields.subList(2, fields.size());
            switch (fields.get(0)) {
                case "subclasses" -> subclasses.put(subject, rest);
                case "field" -> openFields.put(subject, Boolean.valueOf(rest.get(0)));
                case "specified" -> specified.computeIfAbsent(subject, it -> new ArrayList<>()).addAll(rest);
                case "unguarded" -> unguarded.add(subject);
                case "throwing" -> throwing.add(subject);
                case "replay" -> isReplay = true;
                case "job" -> jobs.add(job(subject, rest));
                case "constant" -> jobs.get(jobs.size() - 1).constants.add(Long.valueOf(subject));
                case "model" -> jobs.get(jobs.size() - 1).models.add(model(rest));
                default -> throw new IOException("unknown line: " + line);
            }
        }
    }

    private static Job job(String owner, List<String> fields) {
        Job job = new Job();
        int count = (fields.size() - 3) / 2;
        job.owner = owner;
        job.name = fields.get(0);
        job.firstLine = Integer.parseInt(fields.get(1));
        job.lastLine = Integer.parseInt(fields.get(2));
        job.parameterTypes = fields.subList(3, 3 + count);
        job.parameterNames = fields.subList(3 + count, fields.size());
        return job;
    }

    private static Map<String, String> model(List<String> fields) {
        Map<String, String> model = new HashMap<>();
        for (int i = 0; i + 1 < fields.size(); i += 2) {
            model.putIfAbsent(fields.get(i), fields.get(i + 1));
        }
        return model;
    }
}
