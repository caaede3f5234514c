// Suppression, captured values and streams.
class Adoption {
    // case suppressedMethodIsTrusted: ok
    @SuppressWarnings("jvouch")
    //@ ensures \result > 0;
    static int trusted() {
        return 0;
    }

    //@ ensures \result > 0;
    static /*@ skipesc @*/ int skipped() {
        return 0;
    }

    // case trustedContractStillBinds: error precondition
    //@ requires n > 0;
    static /*@ skipesc @*/ void needsPositive(int n) { }

    static void caller() {
        needsPositive(trusted() - skipped());
    }

    // case lambdaSeesACapturedValue: ok
    //@ requires n > 0;
    static Runnable lambdaSeesACapturedValue(int n) {
        return () -> needsPositive(n);
    }

    // case streamsDoNotWreckAProof: ok
    //@ ensures \result >= 0;
    static int streamsDoNotWreckAProof(java.util.List<String> words, int[] sizes) {
        words.stream().filter(word -> word != null && !word.isEmpty()).map(String::trim).count();
        return sizes.length;
    }
}
