// A large enum, table or class means the same as a small one.
enum Many { C0, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11, C12, C13, C14, C15, C16, C17, C18, C19, C20, C21, C22, C23, C24, C25, C26, C27, C28, C29, C30, C31, C32, C33, C34, C35, C36, C37, C38, C39 }
// case everyConstant: ok
class Every {
    //@ ensures \result == e.ordinal();
    static int f(Many e) {
        return switch (e) {
            case C39 -> 39; case C38 -> 38; case C37 -> 37; case C36 -> 36; case C35 -> 35;
            case C34 -> 34; case C33 -> 33; case C32 -> 32; case C31 -> 31; case C30 -> 30;
            case C29 -> 29; case C28 -> 28; case C27 -> 27; case C26 -> 26; case C25 -> 25;
            case C24 -> 24; case C23 -> 23; case C22 -> 22; case C21 -> 21; case C20 -> 20;
            case C19 -> 19; case C18 -> 18; case C17 -> 17; case C16 -> 16; case C15 -> 15;
            case C14 -> 14; case C13 -> 13; case C12 -> 12; case C11 -> 11; case C10 -> 10;
            case C9 -> 9; case C8 -> 8; case C7 -> 7; case C6 -> 6; case C5 -> 5;
            case C4 -> 4; case C3 -> 3; case C2 -> 2; case C1 -> 1; case C0 -> 0;
        };
    }
}
// case oneConstantIsOff: error postcondition
class Off {
    //@ ensures \result == e.ordinal();
    static int f(Many e) {
        return switch (e) {
            case C39 -> 39; case C38 -> 38; case C37 -> 37; case C36 -> 36; case C35 -> 35;
            case C34 -> 34; case C33 -> 33; case C32 -> 32; case C31 -> 31; case C30 -> 30;
            case C29 -> 29; case C28 -> 28; case C27 -> 27; case C26 -> 26; case C25 -> 25;
            case C24 -> 24; case C23 -> 23; case C22 -> 22; case C21 -> 21; case C20 -> 20;
            case C19 -> 19; case C18 -> 18; case C17 -> 18; case C16 -> 16; case C15 -> 15;
            case C14 -> 14; case C13 -> 13; case C12 -> 12; case C11 -> 11; case C10 -> 10;
            case C9 -> 9; case C8 -> 8; case C7 -> 7; case C6 -> 6; case C5 -> 5;
            case C4 -> 4; case C3 -> 3; case C2 -> 2; case C1 -> 1; case C0 -> 0;
        };
    }
}
class Table {
    private static final int[] ENTRIES = {
        0, 7, 14, 21, 28, 35, 42, 49, 6, 13, 20, 27, 34, 41, 48, 5, 12, 19, 26, 33, 40, 47, 4, 11, 18, 25,
        32, 39, 46, 3, 10, 17, 24, 31, 38, 45, 2, 9, 16, 23, 30, 37, 44, 1, 8, 15, 22, 29, 36, 43
    };
    // case entriesAreBounded: ok
    //@ requires 0 <= i < 50;
    //@ ensures \result < 50 && (i == 3 ==> \result == 21);
    static int below50(int i) { return ENTRIES[i]; }
    // case oneEntryIsLarger: error postcondition
    //@ requires 0 <= i < 50;
    //@ ensures \result < 49 && (i == 3 ==> \result == 21);
    static int below49(int i) { return ENTRIES[i]; }
}
// case manyInvariants: ok
class Fields {
    int f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17;
    //@ invariant f0 <= f1; invariant f1 <= f2; invariant f2 <= f3; invariant f3 <= f4;
    //@ invariant f4 <= f5; invariant f5 <= f6; invariant f6 <= f7; invariant f7 <= f8;
    //@ invariant f8 <= f9; invariant f9 <= f10; invariant f10 <= f11; invariant f11 <= f12;
    //@ invariant f12 <= f13; invariant f13 <= f14; invariant f14 <= f15; invariant f15 <= f16;
    //@ invariant f16 <= f17;
    //@ ensures f0 <= f17;
    void chained() { }
    void lower() { f1 = f0; }
    // case writeBreaksANeighbour: error invariant
    void raise() { f1 = f3; }
    // case helperBreaksOne: error invariant
    void viaHelper() { spoil(); }
    // case helperItself: ok
    //@ assignable f9;
    //@ ensures true;
    /*@ helper @*/ void spoil() { f9 = -1; }
}
// case manyPuts: ok
class Puts {
    //@ ensures \result;
    static boolean f() {
        var m = new java.util.HashMap<String, Integer>();
        m.put("k0", 0); m.put("k1", 1); m.put("k2", 2); m.put("k3", 3); m.put("k4", 4);
        m.put("k5", 5); m.put("k6", 6); m.put("k7", 7); m.put("k8", 8); m.put("k9", 9);
        m.put("k10", 10); m.put("k11", 11); m.put("k12", 12); m.put("k13", 13); m.put("k14", 14);
        m.put("k15", 15); m.put("k16", 16); m.put("k17", 17); m.put("k18", 18); m.put("k19", 19);
        return m.containsKey("k0") && m.get("k3") == 3;
    }
}
// case keyWasNotPut: error postcondition
class Absent {
    //@ ensures \result;
    static boolean f() {
        var m = new java.util.HashMap<String, Integer>();
        m.put("k0", 0); m.put("k1", 1); m.put("k2", 2); m.put("k3", 3); m.put("k4", 4);
        m.put("k5", 5); m.put("k6", 6); m.put("k7", 7); m.put("k8", 8); m.put("k9", 9);
        m.put("k10", 10); m.put("k11", 11); m.put("k12", 12); m.put("k13", 13); m.put("k14", 14);
        m.put("k15", 15); m.put("k16", 16); m.put("k17", 17); m.put("k18", 18); m.put("k19", 19);
        return m.containsKey("k20") && m.get("k3") == 3;
    }
}
