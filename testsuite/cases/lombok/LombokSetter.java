// libraries: org.projectlombok:lombok:1.18.42
// A @Setter must keep the invariant.
class LombokSetter {
    // case setterBreaksInvariant: error invariant
    @lombok.Setter private int parts = 1;
    //@ invariant parts > 0;
    int share() { return 100 / parts; }
}
