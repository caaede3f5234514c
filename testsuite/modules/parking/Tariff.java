package parking;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

public final class Tariff {
    private static final int[] CENTS_BY_HOUR = {0, 200, 350, 500, 600};
    private static final int DAY = 1800;

    private Tariff() { }

    // P2 a started hour counts
    //@ ensures \result >= 0 && \result * 60 >= minutes && (\result - 1) * 60 < minutes;
    static int hours(int minutes) {
        checkArgument(minutes >= 0 && minutes <= 60 * 24 * 365, "minutes: %s", minutes);
        return (minutes + 59) / 60;
    }

    // P3 part of a day costs no more than a day
    //@ requires 0 <= hours < 24;
    //@ ensures 0 <= \result <= DAY;
    static int partOfDay(int hours) {
        return hours < CENTS_BY_HOUR.length ? CENTS_BY_HOUR[hours] : Math.min(DAY, 150 * hours);
    }

    // P4 a price is never negative
    //@ ensures \result >= 0;
    public static long price(Duration stay) {
        int hours = hours(Math.toIntExact(stay.toMinutes()));
        return (long) (hours / 24) * DAY + partOfDay(hours % 24);
    }

    // P5 a discount never raises the price
    //@ requires 0 <= cents <= 10_000_000;
    //@ ensures 0 <= \result <= cents;
    public static long discounted(long cents, Vehicle vehicle) {
        boolean isClean = vehicle instanceof Vehicle.Bike || vehicle instanceof Vehicle.Car car && car.isElectric();
        return isClean ? cents * 80 / 100 : cents;
    }
}
