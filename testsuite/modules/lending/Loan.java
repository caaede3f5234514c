package lending;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

public class Loan {
    private static final int MOST_RENEWALS = 2;
    private static final long CENTS_A_DAY = 25;
    private static final long HIGHEST_FINE = 1500;

    private final Isbn book;
    private final LocalDate start;
    private LocalDate due;
    private int renewals;
    private @Nullable LocalDate returned;

    // P4 a loan is due after it starts
    //@ invariant due.isAfter(start);
    // P5 renewals are limited
    //@ invariant 0 <= renewals <= MOST_RENEWALS;
    // P6 a book is not returned before it is lent
    //@ invariant returned != null ==> !returned.isBefore(start);
    public Loan(Isbn book, LocalDate start, Plan plan) {
        this.book = book;
        this.start = start;
        this.due = start.plusDays(plan.days());
    }

    public Isbn getBook() {
        return book;
    }

    public LocalDate getDue() {
        return due;
    }

    public boolean isOpen() {
        return returned == null;
    }

    // P7 a renewal moves the date on
    //@ ensures \result ==> getDue().isAfter(\old(getDue()));
    public boolean renew() {
        if (!isOpen() || renewals == MOST_RENEWALS) {
            return false;
        }
        due = due.plusWeeks(2);
        renewals++;
        return true;
    }

    // P8 a returned loan is closed
    //@ ensures !isOpen();
    public void close(LocalDate today) {
        Validate.validState(isOpen(), "already returned");
        Validate.isTrue(!today.isBefore(start), "returned before the loan");
        returned = today;
    }

    // P9 fines are capped
    //@ ensures 0 <= \result <= HIGHEST_FINE;
    // P10 no fine before the due date
    //@ ensures !today.isAfter(getDue()) ==> \result == 0;
    public long fine(LocalDate today) {
        long late = Math.max(0, ChronoUnit.DAYS.between(due, today));
        return Math.min(late * CENTS_A_DAY, HIGHEST_FINE);
    }
}
