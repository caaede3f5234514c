// A binary search tree with insert and lookup. Each subtree keeps its keys, and its locations, as ghost state.
final class SearchTree {
    final int key;
    /*@ nullable @*/ SearchTree left;
    /*@ nullable @*/ SearchTree right;

    //@ ghost \map keys;
    //@ ghost \locset footprint;
    //@ ghost \bigint height;

    //@ ensures \result <==> (boolean) keys[k];
    //@ pure model boolean has(int k);

    /*@ accessible \all_fields(this), footprint;
      @ ensures \result <==> height > 0 && \subset(\all_fields(this), footprint)
      @     && (left == null || \subset(left.*, footprint) && owns(left) && left.valid()
      @         && (\forall int k; left.has(k); k < key))
      @     && (right == null || \subset(right.*, footprint) && owns(right) && right.valid()
      @         && (\forall int k; right.has(k); k > key))
      @     && (left == null || right == null || \disjoint(left.footprint, right.footprint))
      @     && (\forall int k; has(k) <==> k == key || left != null && left.has(k) || right != null && right.has(k));
      @ measured_by height;
      @ pure model boolean valid();
      @
      @ ensures \result <==> \subset(child.footprint, footprint)
      @     && \subset(\all_fields(child), child.footprint) && \disjoint(\all_fields(this), child.footprint)
      @     && 0 < child.height < height;
      @ pure model boolean owns(SearchTree child);
      @*/

    //@ ensures valid() && \fresh(footprint) && height == 1;
    //@ ensures \forall int k; has(k) <==> k == first;
    /*@ pure @*/ SearchTree(int first) {
        key = first;
        //@ set keys = \map_put(\map_of(false), first, true);
        //@ set footprint = \all_fields(this);
        //@ set height = 1;
    }

    //@ requires valid();
    //@ ensures \result <==> has(wanted);
    /*@ pure @*/ boolean contains(int wanted) {
        SearchTree at = this;
        //@ loop_invariant at == null ? !has(wanted) : at.valid() && (at.has(wanted) <==> has(wanted)); // error: loop-invariant
        //@ decreases at == null ? 0 : at.height;
        while (at != null && at.key != wanted) {
            at = wanted < at.key ? at.right : at.left;
        }
        return at != null;
    }

    //@ requires valid();
    //@ assignable footprint;
    //@ ensures \new_elems_fresh(footprint) && \old(height) <= height <= \old(height) + 1;
    //@ ensures \forall int k; has(k) <==> k == added || \old(has(k));
    //@ ensures valid();
    //@ measured_by height;
    void insert(int added) {
        if (added < key) {
            if (left == null) left = new SearchTree(added);
            else left.insert(added);
            //@ set footprint = \set_union(footprint, left.footprint);
        } else if (added > key) {
            if (right == null) right = new SearchTree(added);
            else right.insert(added);
            //@ set footprint = \set_union(footprint, right.footprint);
        }
        //@ set keys = \map_put(keys, added, true);
        //@ set height = height + 1;
    }
}
