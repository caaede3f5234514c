package payroll;

import java.math.BigDecimal;
import java.time.LocalDate;
import lombok.Getter;
import org.springframework.util.Assert;

@Getter
public class Employee {
    private static final BigDecimal LOWEST_RATE = new BigDecimal("12.50");

    private final String name;
    private final LocalDate hired;
    private BigDecimal rate;
    private int leaveDays = 25;

    // P1 nobody earns less than the lowest rate
    //@ invariant rate.compareTo(LOWEST_RATE) >= 0;
    // P2 leave is between none and forty days
    //@ invariant 0 <= leaveDays <= 40;
    public Employee(String name, LocalDate hired, BigDecimal rate) {
        Assert.hasText(name, "name");
        Assert.isTrue(rate.compareTo(LOWEST_RATE) >= 0, "rate");
        this.name = name;
        this.hired = hired;
        this.rate = rate;
    }

    // P3 a raise never lowers the rate
    //@ ensures getRate().compareTo(\old(getRate())) >= 0;
    public void raise(BigDecimal amount) {
        Assert.isTrue(amount.signum() >= 0, "amount");
        rate = rate.add(amount);
    }

    // P4 leave that is taken is gone
    //@ ensures getLeaveDays() == \old(getLeaveDays()) - days;
    public void takeLeave(int days) {
        Assert.isTrue(days > 0 && days <= leaveDays, () -> "cannot take " + days + " days");
        leaveDays -= days;
    }

    public void startYear() {
        leaveDays = Math.min(leaveDays, 15) + 25;
    }

    // P5 seniority is never negative
    //@ ensures \result >= 0;
    public int yearsOfService(LocalDate today) {
        return today.isBefore(hired) ? 0 : today.getYear() - hired.getYear();
    }
}
