// Objects.equals means the equals of its first argument's class.
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Objects;

class EqualValues {
    // case strings: ok
    //@ ensures \result <==> wanted.equals(name);
    static boolean named(/*@ nullable @*/ String name, String wanted) { return Objects.equals(name, wanted); }

    // case boxes: ok
    //@ ensures \result <==> id.intValue() == wanted.intValue();
    static boolean same(Integer id, Integer wanted) { return Objects.equals(id, wanted); }

    // case boxesOfTwoClasses: error postcondition
    //@ requires id.longValue() == wanted.longValue();
    //@ ensures \result;
    static boolean mixed(Integer id, Long wanted) { return Objects.equals(id, wanted); }

    // case dates: ok
    //@ ensures \result <==> a.isEqual(b);
    static boolean sameDay(LocalDate a, LocalDate b) { return Objects.equals(a, b); }

    // case decimalsOfTwoScales: error postcondition
    //@ ensures \result <==> a.compareTo(b) == 0;
    static boolean sameAmount(BigDecimal a, BigDecimal b) { return Objects.equals(a, b); }
}
