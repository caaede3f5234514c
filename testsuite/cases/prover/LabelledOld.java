// \old(e, label).
// case labelledOld: ok
class LabelledOld {
    //@ requires a.length > 0;
    static void f(int[] a) {
        a[0] = 1;
        here: a[0] = 2;
        //@ assert \old(a[0], here) == 1;
    }
}
// case labelledOldFalse: error assertion
class LabelledOldFalse {
    //@ requires a.length > 0;
    static void f(int[] a) {
        a[0] = 1;
        here: a[0] = 2;
        //@ assert \old(a[0], here) == 2;
    }
}
// case labelInACommentKeepsLocals: ok
class InComment {
    //@ requires 0 <= n < 100;
    static void f(int n) {
        int x = 1;
        //@ start: ;
        //@ loop_invariant 0 <= i <= n && x == \old(x, start) + i;
        for (int i = 0; i < n; i++) x++;
    }
}
// case labelledLocalIsNotTheCurrentOne: error assertion
class LaterLocal {
    static void f(int x) {
        x = 1;
        here: x = 2;
        //@ assert \old(x, here) == x;
    }
}
// case labelComesLater: error spec
class Later {
    static void f(int x) {
        //@ assert \old(x, here) == x;
        here: x = 2;
    }
}
