//@ model import java.util.List;

/*@ nullable_by_default @*/
class Valve {
    define open;
    //: define ready = level:pos + open * spare:open
    invariant + !level:neg;

    //@ public model \bigint flow;
    //@ private represents flow = level * 2;
    //@ accessible \inv : this.*;
    /*@ spec_public @*/ int level; //@ in flow;
    int[] log = new int[4]; //@ maps log[*] \into flow;
    static final int LIMIT = 4 << 2;

    /*@ normal_behavior
      @   requires 0 <= n < LIMIT && (* sensible *);
      @   old int before = level;
      @   {| requires n == 0; assignable \nothing;
      @   also requires n > 0; assignable log[0 .. n], level; |}
      @   ensures \forall int i; 0 <= i && i < n; log[i] > 0 ==> \old(log[i]) <= \result;
      @ also exceptional_behavior
      @   signals (Exception e) \typeof(e) <: \type(Error); // a remark
      @*/
    int /*@ helper @*/ turn(int n, /*@ non_null @*/ Valve other) {
        //@ ghost int steps = 0;
        //@ loop_invariant level >= 0 &&
        //@     steps <= n;
        //@ decreases n;
        while (n-- > 0) invariant + open {
            //@ set steps++;
            if (n == 1) assume + !open;
        }
        sassert level:pos => (n:zero <=> other:null);
        return level;
    }

    //@ pure model int twice(int n) { return 2 * n; }

    pure boolean isOpen() requires + open ensures return:true { return true; }
}
