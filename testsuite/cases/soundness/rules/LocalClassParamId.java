// case localClassParamId: error postcondition
// A captured variable is no parameter.
public class LocalClassParamId {
    static void host(int limit) { class L { boolean ok(int v) { return limit > 0; } /*@ requires v > 0; ensures ok(v); @*/ void d(int v) { } } L l = new L(); l.d(1); if (!l.ok(1)) throw new Error("post"); }
    public static void main(String[] args) throws Throwable { host(0); }
}
