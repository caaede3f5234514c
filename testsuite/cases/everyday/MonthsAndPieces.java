// Months, clocks and the pieces of a string.
import java.math.BigDecimal;
import java.time.*;
import java.time.temporal.*;

class MonthsAndPieces {
    // case monthLength: ok
    // February may have 28 days.
    //@ ensures \result >= 28;
    static int monthLength(YearMonth m) {
        return m.lengthOfMonth();
    }

    // case monthLengthTooHigh: error postcondition
    //@ ensures \result >= 29;
    static int monthLengthTooHigh(YearMonth m) {
        return m.lengthOfMonth();
    }

    // case monthEnds: ok
    // A month starts before it ends.
    //@ ensures \result;
    static boolean monthEnds(YearMonth m) {
        return m.atDay(1).isBefore(m.atEndOfMonth());
    }

    // case monthEndsAfterDay28: error postcondition
    //@ ensures \result;
    static boolean monthEndsAfterDay28(YearMonth m) {
        return m.atDay(28).isBefore(m.atEndOfMonth());
    }

    // case clock: ok
    // A clock gives an instant, which may be any.
    //@ ensures \result != null;
    static Instant clock(Clock c) {
        return c.instant();
    }

    // case clockStandsStill: error postcondition
    //@ ensures \result == Instant.EPOCH;
    static Instant clockStandsStill(Clock c) {
        return c.instant();
    }

    // case lastDay: ok
    // The library's adjusters give a date, but another may give null.
    //@ requires true;
    static LocalDate lastDay(LocalDate d, TemporalAdjuster other) {
        return d.with(TemporalAdjusters.lastDayOfMonth());
    }

    // case anyAdjuster: error null
    //@ requires true;
    static LocalDate anyAdjuster(LocalDate d, TemporalAdjuster other) {
        return d.with(other);
    }

    // case noDates: ok
    // The end is not among the dates.
    //@ ensures \result == 0;
    static long noDates(LocalDate d) {
        return d.datesUntil(d).count();
    }

    // case oneDate: error postcondition
    //@ ensures \result == 1;
    static long oneDate(LocalDate d) {
        return d.datesUntil(d).count();
    }

    // case discount: ok
    // The decimal of a double is on the same side of one.
    //@ requires p.signum() >= 0;
    //@ ensures \result.compareTo(p) <= 0;
    static BigDecimal discount(BigDecimal p) {
        return p.multiply(BigDecimal.valueOf(0.9));
    }

    // case surcharge: error postcondition
    //@ requires p.signum() >= 0;
    //@ ensures \result.compareTo(p) <= 0;
    static BigDecimal surcharge(BigDecimal p) {
        return p.multiply(BigDecimal.valueOf(1.1));
    }

    // case piece: ok
    // A piece is no longer than the string, and may be all of it.
    //@ ensures \result.length() <= s.length();
    static String piece(String s) {
        return s.split(",", -1)[0];
    }

    // case pieceIsShorter: error postcondition
    //@ ensures \result.length() < s.length();
    static String pieceIsShorter(String s) {
        return s.split(",", -1)[0];
    }
}
