package app;

import processor.Limit;

/** Its proof rests on the contract of generated code. */
@Limit(50)
final class Pager {
    //@ ensures \result <= 100;
    static int pageSize(int wanted) {
        return PagerLimit.clamp(wanted);
    }
}
