// A helper may set the fields for a constructor.
final class InitHelper {
    // case privateInit: ok
    private String name;
    InitHelper(String name) { init(name); }
    private /*@ helper @*/ void init(String n) { name = n; }
}
