// The order and the arithmetic of java.time.
import java.time.*;
import java.time.temporal.ChronoUnit;

class Days {
    // case nightsOfAStay: ok
    //@ ensures \result == nights;
    static long nights(LocalDate start, int nights) { return ChronoUnit.DAYS.between(start, start.plusDays(nights)); }

    // case endsSwapped: error postcondition
    //@ requires !end.isBefore(start);
    //@ ensures \result >= 0;
    static long swapped(LocalDate start, LocalDate end) { return ChronoUnit.DAYS.between(end, start); }

    // case orderIsTotal: ok
    //@ normal_behavior ensures \result;
    static boolean total(LocalDate a, LocalDate b) { return a.isBefore(b) || a.equals(b) || a.compareTo(b) > 0; }

    // case lastDateHasNoNext: error exception
    //@ normal_behavior
    static LocalDate next(LocalDate day) { return day.plusDays(1); }

    // case anyOtherHas: ok
    //@ normal_behavior requires day.isBefore(limit); ensures !\result.isAfter(limit);
    static LocalDate next(LocalDate day, LocalDate limit) { return day.plusDays(1); }

    // case specThatOverflowsProvesNothing: error postcondition
    //@ requires day.plusDays(1).getYear() > 0;
    //@ ensures !day.equals(LocalDate.MAX);
    static void last(LocalDate day) { }

    // case sameWeekday: ok
    //@ ensures \result.getDayOfWeek() == day.getDayOfWeek();
    static LocalDate weekly(LocalDate day) { return day.plusWeeks(2); }

    // case literalDates: ok
    //@ normal_behavior ensures \result;
    static boolean leap() {
        LocalDate day = LocalDate.of(2024, 2, 28).plusDays(2);
        return day.equals(LocalDate.of(2024, Month.MARCH, 1)) && day.getDayOfWeek() == DayOfWeek.FRIDAY;
    }

    // case noSuchDate: error exception
    //@ normal_behavior
    static LocalDate never() { return LocalDate.of(2100, 2, 29); }
}

class Months {
    // case everyMonthHasATwentyEighth: ok
    //@ requires billed.getDayOfMonth() <= 28;
    //@ ensures \result.getDayOfMonth() == billed.getDayOfMonth() && \result.isAfter(billed);
    static LocalDate next(LocalDate billed) { return billed.plusMonths(1); }

    // case aMonthThereAndBack: error postcondition
    //@ ensures \result.equals(day);
    static LocalDate back(LocalDate day) { return day.plusMonths(1).minusMonths(1); }

    // case startOfTheMonth: ok
    //@ ensures !\result.isAfter(day) && \result.getMonth() == day.getMonth();
    static LocalDate first(LocalDate day) { return day.withDayOfMonth(1); }

    // case ageIsNotNegative: ok
    //@ requires !today.isBefore(born);
    //@ ensures \result >= 0;
    static int age(LocalDate born, LocalDate today) { return Period.between(born, today).getYears(); }

    // case unlessNotYetBorn: error postcondition
    //@ ensures \result >= 0;
    static long anyAge(LocalDate born, LocalDate today) { return ChronoUnit.YEARS.between(born, today); }
}

class Times {
    // case expiryIsLater: ok
    //@ requires !life.isNegative() && !life.isZero();
    //@ ensures \result.isAfter(now) && Duration.between(now, \result).equals(life);
    static Instant expiry(Instant now, Duration life) { return now.plus(life); }

    // case lifeMayBeZero: error postcondition
    //@ requires !life.isNegative();
    //@ ensures \result.isAfter(now);
    static Instant instant(Instant now, Duration life) { return now.plus(life); }

    // case unitsAgree: ok
    //@ normal_behavior ensures \result == 60L * hours;
    static long minutes(int hours) { return Duration.ofHours(hours).toMinutes(); }

    // case meetingEndsLater: ok
    //@ requires minutes > 0;
    //@ ensures \result.isAfter(start) && ChronoUnit.MINUTES.between(start, \result) == minutes;
    static LocalDateTime end(LocalDateTime start, int minutes) { return start.plusMinutes(minutes); }

    // case timeOfDayWraps: error postcondition
    //@ ensures \result.isAfter(start);
    static LocalTime late(LocalTime start) { return start.plusHours(1); }

    // case butNotInTheMorning: ok
    //@ requires start.getHour() < 12;
    //@ ensures \result.isAfter(start);
    static LocalTime early(LocalTime start) { return start.plusHours(1); }

    // case zonesShareOneTimeLine: ok
    //@ ensures \result.isAfter(start);
    static ZonedDateTime landing(ZonedDateTime start, ZoneId zone) { return start.plusHours(2).withZoneSameInstant(zone); }

    // case aZonedDayMayNotHaveTwentyFourHours: error postcondition
    //@ ensures \result == 24;
    static long hours(ZonedDateTime start) { return ChronoUnit.HOURS.between(start, start.plusDays(1)); }

    // case anOffsetDayHas: ok
    //@ ensures \result == 24;
    static long hours(OffsetDateTime start) { return ChronoUnit.HOURS.between(start, start.plusDays(1)); }
}
