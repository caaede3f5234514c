// libraries: org.projectlombok:lombok:1.18.42
// Nothing is proved that relies on a class which Lombok changes in a way that jvouch does not model.
import lombok.experimental.*;

// case aClassWithNoSpecsIsNoError: ok
@SuperBuilder
class Parcel {
    int weight;
    final int zone;
    static Parcel light() { return Parcel.builder().weight(1).build(); }
}

class Crate extends Parcel {
    Crate(ParcelBuilder<?, ?> builder) { super(builder); }
}

// case anInvariantCannotBeKept: error unsupported
@SuperBuilder
class Scale {
    int limit = 1;
    //@ invariant limit > 0;
}

// case anArgumentThatIsNoLiteral: error unsupported
class Gauge {
    static final boolean LAZY = false;
    //@ invariant level >= 0;
    @lombok.Getter(lazy = LAZY) private int level;
}

// case aContractOfItsOwn: ok
interface Counter {
    //@ ensures \result > 0;
    int count();
}

// case aDelegateInheritsAContract: error unsupported
class Forwarder implements Counter {
    @Delegate final Counter inner = () -> 1;
}

// case aDelegateMayCallWhatHasAContract: error unsupported
class Holder {
    @Delegate final Counter inner = () -> 1;
}

class Users {
    // case codeWithNoSpecsMayUseIt: ok
    static Parcel made() { return Parcel.builder().weight(2).build(); }

    // case aProofThatLeavesItAlone: ok
    //@ ensures \result == 1;
    static int one() { return 1; }

    // case aProofThatReadsItsField: error unsupported
    //@ ensures true;
    static int weigh(Parcel parcel) { return parcel.weight; }

    // case aProofThatUsesASubclass: error unsupported
    //@ ensures true;
    static int hash(Crate crate) { return crate.hashCode(); }

    // case aProofThatCallsAnUnknownMember: error unsupported
    //@ ensures true;
    static void reset(Parcel.ParcelBuilder<?, ?> builder) { builder.weight(0); }

    // case aSpecThatReadsItsField: error unsupported
    //@ requires parcel.weight > 0; ensures parcel.weight > 0;
    static void keep(Parcel parcel) {}

    // case aSpecThatCallsAnUnknownMember: error unsupported
    //@ ensures Parcel.builder() == null;
    static void nothing() {}

    static int[] counts = {0};
    static void hidden() { Parcel.builder().weight(counts[0]++); }

    // case aCalleeThatUsesItMayDoAnything: error unsupported|postcondition|bounds
    //@ requires counts.length == 1; ensures counts[0] == \old(counts[0]);
    static void calls() { hidden(); }
}

// case anInvariantThatReadsItsField: error unsupported
class Shelf {
    /*@ nullable @*/ Parcel top;
    //@ invariant top == null || top.weight > 0;
}
