// libraries: org.projectlombok:lombok:1.18.42
// @Cleanup closes the variable at the end of its scope.
class LombokCleanup {
    static class Door { boolean open = true; /*@ assignable open; ensures !open; @*/ public void close() { open = false; } }
    // case closedAtScopeEnd: error postcondition
    //@ requires d.open; ensures d.open;
    static void visit(Door d) { @lombok.Cleanup Door held = d; }
}
