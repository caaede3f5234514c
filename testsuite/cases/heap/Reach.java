// Reachability along a field.
final class Link {
    int value;
    /*@ nullable @*/ Link next;
}

class Reach {
    // case walkStaysReachable: ok
    //@ ensures \reach(next, head, \result) && \result.next == null;
    static Link last(Link head) {
        Link at = head;
        //@ loop_invariant at != null && \reach(next, head, at);
        while (at.next != null) at = at.next;
        return at;
    }

    // case strangerIsNotReached: error postcondition
    //@ ensures \reach(next, head, \result);
    static Link other(Link head, Link stranger) { return stranger; }

    // case countedSteps: ok
    //@ requires head.next != null && head.next.next != null;
    //@ ensures \reach(next, head, \result, 2);
    static Link third(Link head) { return head.next.next; }

    // case miscountedSteps: error postcondition
    //@ requires head.next != null;
    //@ ensures \reach(next, head, \result, 2);
    static Link second(Link head) { return head.next; }

    // case valuesDoNotMatter: ok
    //@ requires \reach(next, head, goal);
    //@ assignable \reachLocs(next, head);
    //@ ensures \reach(next, head, goal);
    static void mark(Link head, Link goal) { goal.value = 1; }

    // case writeOutsideTheReach: error frame
    //@ assignable \reachLocs(next, head);
    static void markAny(Link head, Link goal) { goal.value = 1; }

    // case linksMatter: error postcondition
    //@ requires \reach(next, head, goal);
    //@ ensures \reach(next, head, goal);
    static void cut(Link head, Link goal) { head.next = null; }

    // case linkElsewhere: ok
    //@ requires \reach(next, head, goal) && !\reach(next, head, stranger);
    //@ ensures \reach(next, head, goal);
    static void cutElsewhere(Link head, Link goal, Link stranger) { stranger.next = null; }
}
