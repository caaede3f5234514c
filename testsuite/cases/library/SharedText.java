// A sequence that shows another object changes with it, and the JDK's specs say nothing of it.
class SharedText {
    // case wrappedArrayChanges: error postcondition|precondition
    //@ requires letters.length > 0;
    //@ ensures \result;
    static boolean wrapped(char[] letters) {
        CharSequence text = java.nio.CharBuffer.wrap(letters);
        char before = text.charAt(0);
        letters[0]++;
        return text.charAt(0) == before;
    }

    // case builderIsNotShared: ok
    //@ ensures \result;
    static boolean built(String text, StringBuilder part) {
        text.contains(part);
        return new StringBuilder().append("ab").length() == 2;
    }
}
