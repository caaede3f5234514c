// libraries: org.projectlombok:lombok:1.18.42
// The members that Lombok generates are checked like those that are written.
import lombok.*;

// case aSetterOfAnotherFieldKeepsTheInvariant: ok
@Getter @ToString @EqualsAndHashCode
class Split {
    private int parts = 1;
    @Setter private int total;
    //@ invariant parts > 0;
}

// case aSetterBreaksTheInvariant: error invariant
class Share {
    @Setter private int parts = 1;
    //@ invariant parts > 0;
}

// case aBuilderSkipsTheInitializer: error invariant
@Builder
final class Line {
    private int quantity = 1;
    //@ invariant quantity > 0;
}

// case aDefaultLeavesTheConstructor: error postcondition
@Builder @AllArgsConstructor
class Portion {
    @Builder.Default private int parts = 4;
    //@ ensures parts == 4;
    Portion() {}
}

// case aPlainInitializerStays: ok
@Builder @AllArgsConstructor
class Serving {
    private int parts = 4;
    //@ ensures parts == 4;
    Serving() {}
}

class Sized {
    //@ ensures \result > 0;
    public int getSize() { return 1; }
}

// case aGetterInheritsAContract: error postcondition
@Getter class Empty extends Sized { int size; }

// case theFieldsOfABuilderMayBeNull: ok
@Value @Builder
class Letter {
    String to;
    /*@ nullable @*/ String subject;

    //@ ensures true;
    static int length(Letter letter) { return letter.getTo().length(); }
}

class Office {
    // case buildNeedsTheNonNullFields: error precondition
    static Letter blank() { return Letter.builder().subject("s").build(); }

    // case aGetterIsAsNullableAsItsField: error null
    //@ ensures true;
    static int length(Letter letter) { return letter.getSubject().length(); }
}
