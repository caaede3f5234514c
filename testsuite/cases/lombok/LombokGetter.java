// libraries: org.projectlombok:lombok:1.18.42
// A @Getter returns its field.
class LombokGetter {
    static class Base { /*@ ensures \result > 0; @*/ public int getSize() { return 1; } }
    // case generatedOverrider: error postcondition
    @lombok.Getter static class Sub extends Base { int size; }
    //@ ensures \result > 0;
    static int size() { return new Sub().getSize(); }
}
