package checkout;

import stock.Shelf;

/** Sells from shelves, and never from an empty one. */
final class Till {
    //@ requires shelf.count > 0;
    //@ ensures \result == \old(shelf.count) - 1;
    int sellOne(Shelf shelf) {
        shelf.inspect();
        shelf.take(1);
        return shelf.count;
    }
}
