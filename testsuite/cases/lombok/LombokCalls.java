// libraries: org.projectlombok:lombok:1.18.42
// A call of a member that Lombok generates means its body.
@lombok.RequiredArgsConstructor
class LombokCalls {
    @lombok.Getter private final int qty;
    // case callsGetter: ok
    //@ requires each >= 0;
    static int price(LombokCalls o, int each) { return o.getQty() * each; }
}
