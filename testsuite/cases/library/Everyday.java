// Ordinary uses of the JDK, which need no annotation beyond the contract.
import java.io.*;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.*;

class Everyday {
    int count;
    //@ invariant count >= 0;

    // case countingWithForEach: ok
    //@ normal_behavior
    //@   ensures \result == words.size();
    static int countingWithForEach(Collection<String> words) {
        int count = 0;
        for (String word : words) {
            count++;
        }
        return count;
    }

    // case copyingWithForEach: ok
    //@ normal_behavior
    //@   assignable \nothing;
    //@   ensures \result != words;
    static List<String> copyingWithForEach(List<String> words) {
        List<String> copy = new ArrayList<>();
        for (String word : words) {
            copy.add(word);
        }
        return copy;
    }

    // case removingWithForEach: error precondition
    //@ normal_behavior
    //@   requires !words.isEmpty();
    static void removingWithForEach(ArrayList<String> words) {
        for (String word : words) {
            words.remove(word);
        }
    }

    // case removingWithAnIterator: ok
    //@ ensures \result;
    static boolean removingWithAnIterator(List<String> words) {
        for (Iterator<String> cursor = words.iterator(); cursor.hasNext(); ) {
            if (cursor.next() == null) {
                cursor.remove();
            }
        }
        return true;
    }

    // case removingTwice: error precondition
    //@ requires !words.isEmpty();
    static void removingTwice(List<String> words) {
        Iterator<String> cursor = words.iterator();
        cursor.next();
        cursor.remove();
        cursor.remove();
    }

    // case addingToAnyList: ok
    //@ ensures words.size() == \old(words.size()) + 1 && words.contains(word);
    static void addingToAnyList(List<String> words, String word) {
        words.add(word);
    }

    // case otherKeysOfAnyMapStay: ok
    //@ requires !key.equals(other);
    //@ ensures map.get(other) == \old(map.get(other));
    static void otherKeysOfAnyMapStay(Map<String, String> map, String key, String other) {
        map.put(key, key);
    }

    // case aConstantListHoldsNoNull: ok
    //@ normal_behavior
    //@   ensures \result >= 0;
    static int aConstantListHoldsNoNull() {
        int longest = 0;
        for (String word : List.of("one", "three")) {
            longest = Math.max(longest, word.length());
        }
        return longest;
    }

    // case countsAreNeverNull: ok
    //@ requires true;
    static int countsAreNeverNull(String word) {
        Map<String, Integer> counts = new HashMap<>();
        counts.merge(word, 1, (old, one) -> one);
        int total = 0;
        for (Map.Entry<String, Integer> entry : counts.entrySet()) {
            total += entry.getValue();
        }
        for (int count : counts.values()) {
            total += count;
        }
        return total;
    }

    // case anEntryMayHoldAGivenNull: error null
    //@ requires true;
    static void anEntryMayHoldAGivenNull(String word, /*@ nullable @*/ Integer start) {
        Map<String, Integer> counts = new HashMap<>();
        counts.put(word, start);
        for (Map.Entry<String, Integer> entry : counts.entrySet()) {
            int count = entry.getValue();
        }
    }

    // case theValuesMayHoldAGivenNull: error null
    //@ requires true;
    static void theValuesMayHoldAGivenNull(String word, /*@ nullable @*/ Integer start) {
        Map<String, Integer> counts = new HashMap<>();
        counts.put(word, start);
        for (int count : counts.values()) {}
    }

    // case aRemovedEntryMayBeBlank: error null
    //@ requires true;
    static int aRemovedEntryMayBeBlank(String word) {
        Map<String, Integer> counts = new HashMap<>();
        counts.put(word, 1);
        for (Map.Entry<String, Integer> entry : counts.entrySet()) {
            counts.clear();
            return entry.getValue();
        }
        return 0;
    }

    // case pathsAreNeverNull: ok
    //@ requires true;
    static int pathsAreNeverNull(String name) {
        return java.nio.file.Path.of("logs").resolve(name).toString().length();
    }

    // case aPathMayHaveNoParent: error null
    //@ requires true;
    static String aPathMayHaveNoParent() {
        return java.nio.file.Path.of("logs").getParent().toString();
    }

    // case aDequeRefusesNull: error exception
    //@ normal_behavior
    //@   requires true;
    static void aDequeRefusesNull(/*@ nullable @*/ String word) {
        new ArrayDeque<String>().push(word);
    }

    // case walkingACharSequence: ok
    //@ normal_behavior
    //@   ensures \result.length == text.length();
    static char[] walkingACharSequence(CharSequence text) {
        char[] copy = new char[text.length()];
        for (int i = 0; i < text.length(); i++) {
            copy[i] = text.charAt(i);
        }
        return copy;
    }

    // case valueClassesWreckNothing: ok
    //@ assignable \nothing;
    //@ ensures words.size() == \old(words.size());
    static String valueClassesWreckNothing(List<String> words) {
        return LocalDate.now().plusDays(1).toString() + BigInteger.TEN.pow(3).bitLength();
    }

    // case streamsWreckNothing: ok
    //@ ensures \result >= 0 && words.size() == \old(words.size());
    static long streamsWreckNothing(List<String> words) {
        return words.stream().filter(word -> word != null).count();
    }

    // case mergingKeepsToAFrame: ok
    //@ requires !counts.containsKey(word);
    //@ assignable counts.*;
    //@ ensures counts.get(word) == 1;
    static void mergingKeepsToAFrame(Map<String, Integer> counts, String word) {
        counts.merge(word, 1, (old, one) -> one);
    }

    // case anUnknownFunctionMayWriteAnything: error frame
    //@ assignable \nothing;
    static void anUnknownFunctionMayWriteAnything(List<String> words, java.util.function.Consumer<String> action) {
        words.forEach(action);
    }

    // case aStreamRunsItsLambdas: error postcondition
    //@ ensures count == \old(count);
    boolean aStreamRunsItsLambdas(List<String> words) {
        return words.stream().peek(word -> count = 0).anyMatch(word -> word == null);
    }

    // case readingAfterClose: error precondition
    //@ ensures \result >= -1;
    static int readingAfterClose(String text) throws IOException {
        Reader reader = new StringReader(text);
        reader.close();
        return reader.read();
    }

    // case anOpenReader: ok
    //: requires + reader:open ensures + reader:open
    static int anOpenReader(Reader reader) throws IOException {
        return reader.read();
    }

    // case aWrapperRunsTheStreamInsideIt: error postcondition
    //@ ensures \result == 0;
    static int aWrapperRunsTheStreamInsideIt() {
        Counter counter = new Counter();
        PrintStream printer = new PrintStream(counter);
        counter.written = 0;
        printer.print("a");
        return counter.written;
    }
}

// case aStreamOfTheUsers: ok
class Counter extends OutputStream {
    int written;

    @Override
    public void write(int value) {
        written++;
    }
}
