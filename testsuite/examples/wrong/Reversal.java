// The reversal forgets to move the head.
final class Node {
    /*@ nullable @*/ Node next;
}

final class Reversal {
    /*@ nullable @*/ Node head;

    //@ ghost \seq nodes;

    /*@ ensures \result <==> (\forall \bigint i; 0 <= i < nodes.length; nodes[i] instanceof Node)
      @     && head == (nodes.length == 0 ? null : (Node) nodes[0])
      @     && (\forall \bigint i, j; 0 <= i < j < nodes.length; nodes[i] != nodes[j])
      @     && (\forall \bigint i; 0 <= i < nodes.length;
      @             ((Node) nodes[i]).next == (i + 1 < nodes.length ? (Node) nodes[i + 1] : null));
      @ pure model boolean isList();
      @*/

    //@ requires isList();
    //@ ensures nodes == \seq_reverse(\old(nodes));
    //@ ensures isList();
    void reverse() {
        Node done = null;
        Node rest = head;
        //@ ghost \bigint k = 0;
        //@ loop_invariant 0 <= k <= nodes.length;
        //@ loop_invariant rest == (k < nodes.length ? (Node) nodes[k] : null);
        //@ loop_invariant done == (k > 0 ? (Node) nodes[k - 1] : null);
        /*@ loop_invariant \forall \bigint i; 0 <= i < k;
          @     ((Node) nodes[i]).next == (i > 0 ? (Node) nodes[i - 1] : null);
          @ loop_invariant \forall \bigint i; k <= i < nodes.length;
          @     ((Node) nodes[i]).next == (i + 1 < nodes.length ? (Node) nodes[i + 1] : null);
          @ decreases nodes.length - k;
          @*/
        while (rest != null) {
            Node after = rest.next;
            rest.next = done;
            done = rest;
            rest = after;
            //@ set k = k + 1;
        }
        //@ set nodes = \seq_reverse(nodes);
    } // error: postcondition
}
