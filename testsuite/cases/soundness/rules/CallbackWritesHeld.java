import java.util.*;

// case callbackWritesHeld: error exposed|invariant
// A callback that writes a held array may not rely on its holder.
public class CallbackWritesHeld {
    static class S { final int[] a = {1}; /*@ invariant a.length == 1 && a[0] > 0; @*/ int d() { return 10 / a[0]; } }
    static void go2(S s, int[] o) { int[] a = s.a; try { Arrays.setAll(o, i -> { a[0] = 0; return s.d(); }); } finally { a[0] = 1; } }
    public static void main(String[] args) throws Throwable { go2(new S(), new int[1]); }
}
