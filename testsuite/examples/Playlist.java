// A singly linked list that is specified through one recursive query, as Gladisch and Tyszberowicz propose.
final class Track {
    //@ static model \datagroup links;
    /*@ nullable @*/ Track next; //@ in links;
}

final class Playlist {
    // A lemma is a pure method. This one is proved by induction.
    //@ ensures \forall int i, j; 0 <= i <= j && nth(first, i) == null; nth(first, j) == null;
    static /*@ pure @*/ void endIsFinal(/*@ nullable @*/ Track first) {}

    //@ requires n >= 0;
    //@ accessible Track.links;
    //@ ensures \result == (n == 0 ? first : nth(first, n - 1) == null ? null : nth(first, n - 1).next);
    //@ measured_by n;
    static /*@ pure nullable @*/ Track nth(/*@ nullable @*/ Track first, int n) {
        if (n == 0) return first;
        Track previous = nth(first, n - 1);
        return previous == null ? null : previous.next;
    }

    //@ requires n >= 0;
    //@ ensures \result == nth(first, n);
    static /*@ pure nullable @*/ Track seek(/*@ nullable @*/ Track first, int n) {
        endIsFinal(first);
        Track at = first;
        //@ loop_invariant 0 <= i <= n && at == nth(first, i);
        for (int i = 0; i < n && at != null; i++) at = at.next;
        return at;
    }

    //@ requires \exists int n; n >= 0; nth(first, n) == null;
    //@ ensures \result >= 0 && nth(first, \result) == null;
    //@ ensures \forall int i; 0 <= i < \result; nth(first, i) != null;
    static /*@ pure @*/ int length(/*@ nullable @*/ Track first) {
        int count = 0;
        //@ loop_invariant count >= 0 && at == nth(first, count);
        //@ loop_invariant \forall int i; 0 <= i < count; nth(first, i) != null;
        //@ decreases Integer.MAX_VALUE - count;
        for (Track at = first; at != null; at = at.next) count++;
        return count;
    }

    /*@ ensures \result <==> (\exists int n; n >= 0; nth(first, n) == null)
      @     && (\forall int i, j; 0 <= i < j < length(first); nth(first, i) != nth(first, j));
      @ static model boolean isList(Track first);
      @*/

    //@ requires isList(first) && 0 < place < length(first);
    //@ assignable nth(first, place - 1).next;
    //@ ensures \forall int i; 0 <= i < place; nth(first, i) == \old(nth(first, i));
    //@ ensures \forall int i; place <= i < \old(length(first)); nth(first, i) == \old(nth(first, i + 1));
    //@ ensures nth(first, \old(length(first)) - 1) == null && length(first) == \old(length(first)) - 1 && isList(first);
    static void drop(Track first, int place) {
        Track previous = seek(first, place - 1);
        previous.next = previous.next.next;
    }

    //@ requires isList(first) && 0 < place <= length(first) < Integer.MAX_VALUE;
    //@ requires \forall int i; 0 <= i < length(first); nth(first, i) != track;
    //@ assignable track.next, nth(first, place - 1).next;
    //@ ensures \forall int i; 0 <= i < place; nth(first, i) == \old(nth(first, i));
    //@ ensures nth(first, place) == track;
    //@ ensures \forall int i; place < i <= \old(length(first)) + 1; nth(first, i) == \old(nth(first, i - 1));
    //@ ensures nth(first, \old(length(first)) + 1) == null && length(first) == \old(length(first)) + 1 && isList(first);
    static void add(Track first, int place, Track track) {
        Track previous = seek(first, place - 1);
        track.next = previous.next;
        previous.next = track;
    }
}
