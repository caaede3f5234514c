// A shallow copy has the fields of its original, but not its identity.
class Ring implements Cloneable {
    private Ring next = this;
    //@ invariant next == this;

    // case invariantNamesThis: error invariant
    Object copy() throws CloneNotSupportedException { return super.clone(); }
}

// case invariantReadsFields: ok
class Tally implements Cloneable {
    private int count;
    //@ invariant this.count >= 0;

    Object copy() throws CloneNotSupportedException { return super.clone(); }
}

// case inheritedCloneCopiesIt: error invariant
class Moment extends java.util.Date {
    private Moment self = this;
    //@ invariant self == this;
}
