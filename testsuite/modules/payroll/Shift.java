package payroll;

import java.time.Duration;
import java.time.Instant;
import org.springframework.util.Assert;

public record Shift(Instant start, Instant end) {
    public Shift {
        Assert.isTrue(start.isBefore(end), "a shift ends after it starts");
    }

    // P6 a shift takes some time
    //@ ensures \result >= 0;
    public long minutes() {
        return Duration.between(start, end).toMinutes();
    }

    // P7 a shift overlaps itself
    //@ ensures other == this ==> \result;
    public boolean overlaps(Shift other) {
        return start.isBefore(other.end) && other.start.isBefore(end);
    }
}
