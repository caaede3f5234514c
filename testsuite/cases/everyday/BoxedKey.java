// A boxed key is found by its value.
import java.util.*;
class BoxedKey {
    // case anyKey: ok
    //@ requires \forall int p; m.containsKey(p); m.get(p) != null;
    static int anyKey(Map<Integer, String> m, int k) { return m.containsKey(k) ? m.get(k).length() : 0; }
    // case firstRepeat: ok
    //@ ensures -1 <= \result < v.length;
    static int firstRepeat(int[] v) {
        Map<Integer, Integer> at = new HashMap<>();
        //@ loop_invariant \forall int p; at.containsKey(p); at.get(p) != null && 0 <= at.get(p) < i;
        for (int i = 0; i < v.length; i++) { if (at.containsKey(v[i])) return at.get(v[i]); at.put(v[i], i); }
        return -1;
    }
}
