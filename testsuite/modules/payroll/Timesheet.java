package payroll;

import java.time.DayOfWeek;
import java.util.Arrays;

public class Timesheet {
    private static final int FULL_WEEK = 40;

    private final int[] hours = new int[7];

    // P8 a day has at most twelve hours of work
    //@ invariant \forall int day; 0 <= day < hours.length; 0 <= hours[day] <= 12;

    // P9 what is booked can be read back
    //@ ensures on(day) == worked;
    public void book(DayOfWeek day, int worked) {
        if (worked < 0 || worked > 12) {
            throw new IllegalArgumentException("hours: " + worked);
        }
        hours[day.ordinal()] = worked;
    }

    public int on(DayOfWeek day) {
        return hours[day.ordinal()];
    }

    // P10 a week has at most 84 hours
    //@ ensures 0 <= \result <= 84;
    public int total() {
        int sum = 0;
        for (int worked : hours) {
            sum += worked;
        }
        return sum;
    }

    // P11 overtime is what goes past a full week
    //@ ensures 0 <= \result <= 44;
    public int overtime() {
        return Math.max(0, total() - FULL_WEEK);
    }

    public void clear() {
        Arrays.fill(hours, 0);
    }
}
