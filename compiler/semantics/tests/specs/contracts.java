class Contracts {
    int count;
    int[] values;
    static int total; //@ in size;
    //@ ghost \seq history;
    //@ ghost \locset footprint;
    //@ model int size;
    //@ represents size = values.length;
    //@ represents count = 1; // error: expected a model field
    //@ invariant count == \old(count); // error: `\old` compares two states
    //@ constraint count >= \old(count);
    //@ static invariant count > 0; // error: non-static variable count cannot be referenced from a static context
    //@ accessible \inv : this.*, footprint;
    /*@ pure @*/ int impossible; // error: the modifier `pure` is not allowed here

    /*@ pure @*/ int peek() { return count; }
    int next() { return count++; }

    /*@ normal_behavior
      @   requires 0 <= from <= to < values.length && peek() > 0;
      @   old int before = count;
      @   assignable values[from .. to], count, Contracts.*, footprint;
      @   ensures \result == (\sum int i; from <= i && i <= to; values[i]) + before;
      @   ensures history == \seq_concat(\old(history), \seq_singleton(\result)) && history[0] == 1;
      @   ensures \disjoint(footprint, this.*) <== \typeof(this) <: \type(Contracts);
      @ also exceptional_behavior
      @   signals (RuntimeException e) e != null;
      @*/
    int fine(int from, int to) { return 0; }

    //@ requires o instanceof int[] array ==> array.length > 0;
    //@ ensures \typeof(count) == \type(int);
    void patterns(Object o) {}

    //@ assignable System.out.outputText, this.objectState;
    //@ ensures this.isOpen; // error: cannot find symbol
    void libraryNames() {}

    //@ requires \result > 0; // error: `\result` may stand only in the `ensures` of a method
    //@ requires (int) System.nanoTime() > 0; // error: only pure methods
    //@ requires count; // error: int cannot be converted to boolean
    //@ ensures count++ > 0; // error: a spec expression must have no side effects
    //@ ensures \bogus(1); // error: no word of JML
    //@ ensures \fresh(count); // error: expected an object
    //@ ensures (\forall int i; i) && true; // error: int cannot be converted to boolean
    //@ assignable count + 1; // error: expected a location
    //@ signals_only String; // error: String is not an exception
    int faulty() { return 0; }

    //@ requires count > 0; // error: before a constructor runs
    Contracts() {}

    void statements(int n) {
        //@ ghost int steps = 0;
        //@ ghost int effect = (int) System.nanoTime(); // error: only pure methods
        //@ set steps = steps + 1;
        //@ set count = 0; // error: `set` may assign only ghost fields and ghost variables
        //@ assert \count > 0; // error: `\count` may stand only in a loop
        //@ loop_invariant 0 <= i && i == \count;
        //@ decreases n - i;
        for (int i = 0; i < n; i++) {}
        //@ decreases n > 0; // error: boolean cannot be converted to \bigint
        while (n > 0) n--;
        return;
        //@ unreachable;
    }
}
