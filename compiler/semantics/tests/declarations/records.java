record Reserved(int hashCode) {} // error: illegal record component name
record Accessors(int first, int second, int third) {
    int first() { return first; } // error: must be public
    public long second() { return second; } // error: type of its component
    @Override public int third() { return third; }
}
record Renamed(int size) {
    Renamed(int length) { size = length; } // error: name its parameters
}
record Narrow(int size) {
    private Narrow {} // error: as accessible
}
record Other(int size) {
    Other() { this(0); }
    Other(long size) { this.size = 0; } // error: not canonical
}
record Twice(int size) {
    Twice {}
    Twice(int size) { this.size = size; } // error: already defined
}
record Shaped(int size) implements Runnable {} // error: is not abstract
