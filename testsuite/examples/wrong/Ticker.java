// A subject and the observers that call back into it: the Subject/Observer study of Banerjee, Barnett and Naumann.
final class Ticker {
    private int price;
    private /*@ nullable @*/ Board newest;

    //@ ghost \seq boards;

    /*@ ensures \result <==> newest == (boards.length == 0 ? null : (Board) boards[0])
      @     && (\forall \bigint i; 0 <= i < boards.length; boards[i] instanceof Board)
      @     && (\forall \bigint i; 0 <= i < boards.length; board(i).ticker == this
      @         && board(i).older == (i + 1 < boards.length ? board(i + 1) : null));
      @ model boolean isWired();
      @
      @ requires isWired() && count <= boards.length;
      @ ensures \result <==> (\forall \bigint i; 0 <= i < count; board(i).shown == price);
      @ model boolean agrees(\bigint count);
      @
      @ requires 0 <= i < boards.length && boards[i] instanceof Board;
      @ ensures \result == (Board) boards[i];
      @ model Board board(\bigint i);
      @*/

    //@ ensures isWired() && boards.length == 0;
    /*@ pure @*/ Ticker() {}

    //@ ensures \result == price;
    /*@ pure @*/ int price() {
        return price;
    }

    //@ requires isWired() && agrees(boards.length);
    //@ assignable newest, boards;
    //@ ensures \fresh(\result) && boards == \seq_concat(\seq_singleton(\result), \old(boards));
    //@ ensures isWired() && agrees(boards.length);
    Board subscribe() {
        newest = new Board(this, newest);
        //@ set boards = \seq_concat(\seq_singleton(newest), boards);
        return newest; // error: postcondition
    }

    //@ requires isWired();
    //@ assignable price, (\infinite_union Board b; b.ticker == this; \singleton(b.shown));
    //@ ensures price == quote && isWired() && agrees(boards.length);
    void publish(int quote) {
        price = quote;
        //@ loop_invariant \count <= boards.length && agrees(\count);
        //@ loop_invariant at == (\count < boards.length ? board(\count) : null);
        for (Board at = newest; at != null; at = at.older) at.redraw();
    }

    static void twoMarkets() {
        Ticker gold = new Ticker();
        Ticker wheat = new Ticker();
        Board bank = gold.subscribe();
        Board mill = wheat.subscribe();
        gold.publish(9);
        //@ assert bank.shown == 9 && mill.shown == wheat.price();
    }
}

final class Board {
    final Ticker ticker;
    final /*@ nullable @*/ Board older;
    int shown;

    //@ ensures this.ticker == ticker && this.older == older;
    /*@ pure @*/ Board(Ticker ticker, /*@ nullable @*/ Board older) {
        this.ticker = ticker;
        this.older = older;
    }

    //@ assignable shown;
    //@ ensures shown == ticker.price();
    void redraw() {
        shown = ticker.price();
    }
}
