// However many overriders there are, a spec does not take one of them to keep the JDK's promise of an object.
class ManyOverriders {
    static class Named1 { public String toString() { return "1"; } }
    static class Named2 { public String toString() { return "2"; } }
    static class Named3 { public String toString() { return "3"; } }
    static class Named4 { public String toString() { return "4"; } }
    static class Named5 { public String toString() { return "5"; } }
    static class Named6 { public String toString() { return "6"; } }
    static class Named7 { public String toString() { return "7"; } }
    static class Named8 { public String toString() { return "8"; } }
    static class Named9 { public String toString() { return "9"; } }
    static class Named10 { public String toString() { return "10"; } }
    static class Named11 { public String toString() { return "11"; } }
    static class Named12 { public String toString() { return "12"; } }
    static class Nameless { public /*@ nullable @*/ String toString() { return null; } }

    // case anyObject: error postcondition
    //@ ensures \result;
    static boolean ofAny(Object it) { return String.valueOf(it) != null; }

    // case aString: ok
    //@ ensures \result;
    static boolean ofString(String it) { return String.valueOf((Object) it) != null; }
}
