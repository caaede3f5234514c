// libraries: org.projectlombok:lombok:1.18.42
// @NonNull rejects a null argument.
class LombokNonNull {
    // case insertedThrow: error exception
    //@ normal_behavior ensures \result == 1;
    static int one(/*@ nullable @*/ @lombok.NonNull String s) { return 1; }
}
