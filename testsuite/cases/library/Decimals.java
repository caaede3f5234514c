// BigDecimal and BigInteger have exact values.
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

class Sums {
    // case transferKeepsTheSumAtAnyScale: ok
    //@ ensures \result.compareTo(from.add(to)) == 0;
    static BigDecimal transfer(BigDecimal from, BigDecimal to, BigDecimal amount) {
        return from.subtract(amount).add(to.add(amount));
    }

    // case transferCreditsTwice: error postcondition
    //@ ensures \result.compareTo(from.add(to)) == 0;
    static BigDecimal twice(BigDecimal from, BigDecimal to, BigDecimal amount) { return from.add(amount).add(to.add(amount)); }

    // case guardedWithdrawal: ok
    //@ ensures \result.signum() >= 0;
    static BigDecimal withdraw(BigDecimal balance, BigDecimal amount) {
        return balance.compareTo(amount) < 0 ? BigDecimal.ZERO : balance.subtract(amount);
    }

    // case guardThatMissesAFraction: error postcondition
    //@ ensures \result.signum() >= 0;
    static BigDecimal roughly(BigDecimal balance, BigDecimal amount) {
        return balance.setScale(17, RoundingMode.UP).compareTo(amount) < 0 ? BigDecimal.ZERO : balance.subtract(amount);
    }

    // case distanceAndClamp: ok
    //@ requires limit.signum() >= 0;
    //@ ensures \result.signum() >= 0 && \result.compareTo(limit) <= 0;
    static BigDecimal gap(BigDecimal a, BigDecimal b, BigDecimal limit) { return a.add(b.negate()).abs().min(limit); }

    // case totalOfALoop: ok
    //@ requires (\forall int k; 0 <= k && k < prices.length; prices[k] != null && prices[k].signum() >= 0);
    //@ ensures \result.signum() >= 0;
    static BigDecimal total(BigDecimal[] prices) {
        BigDecimal total = BigDecimal.ZERO;
        //@ loop_invariant total != null && total.signum() >= 0;
        for (BigDecimal price : prices) total = total.add(price);
        return total;
    }

    // case sumOfSmallNumbersReturns: ok
    //@ normal_behavior
    static BigDecimal small(long cents) { return BigDecimal.valueOf(cents, 2).add(new BigDecimal("0.99")); }

    // case sumOfAnyNumbersMayOverflow: error exception
    //@ normal_behavior
    static BigDecimal any(BigDecimal a, BigDecimal b) { return a.add(b); }
}

class Scales {
    // case literalsAreExact: ok
    //@ ensures \result;
    static boolean literals() {
        return new BigDecimal("0.1").add(new BigDecimal("0.20")).equals(BigDecimal.valueOf(30, 2))
                && new BigDecimal("-12.5").compareTo(BigDecimal.valueOf(-12)) < 0;
    }

    // case equalsSeesTheScale: error postcondition
    //@ ensures \result;
    static boolean sameScale() { return new BigDecimal("2.0").equals(new BigDecimal("2.00")); }

    // case compareToDoesNot: ok
    //@ ensures \result;
    static boolean sameValue() { return new BigDecimal("2.0").compareTo(new BigDecimal("2.00")) == 0; }

    // case aPositivePriceIsAtLeastACent: ok
    //@ requires price.scale() == 2 && price.signum() > 0;
    //@ ensures \result >= 0;
    static int cent(BigDecimal price) { return price.compareTo(new BigDecimal("0.01")); }

    // case butNotAtAnyScale: error postcondition
    //@ requires price.signum() > 0;
    //@ ensures \result >= 0;
    static int anyScale(BigDecimal price) { return price.compareTo(new BigDecimal("0.01")); }

    // case centsThereAndBack: ok
    //@ ensures \result == cents;
    static long back(long cents) { return BigDecimal.valueOf(cents, 2).movePointRight(2).longValueExact(); }

    // case intValueWraps: error postcondition
    //@ ensures \result == count;
    static int narrow(long count) { return BigDecimal.valueOf(count).intValue(); }

    // case specThatOverflowsProvesNothing: error postcondition
    //@ requires a.setScale(0, RoundingMode.UNNECESSARY).signum() >= 0 && a.scale() == 1;
    //@ ensures \result != 0;
    static int half(BigDecimal a) { return a.compareTo(new BigDecimal("0.5")); }
}

class Rounding {
    // case eachMode: ok
    //@ ensures \result;
    static boolean up() {
        return BigDecimal.valueOf(21, 1).setScale(0, RoundingMode.UP).intValue() == 3
                && BigDecimal.valueOf(-21, 1).setScale(0, RoundingMode.UP).intValue() == -3;
    }

    //@ ensures \result;
    static boolean down() {
        return BigDecimal.valueOf(29, 1).setScale(0, RoundingMode.DOWN).intValue() == 2
                && BigDecimal.valueOf(-29, 1).setScale(0, RoundingMode.DOWN).intValue() == -2;
    }

    //@ ensures \result;
    static boolean ceiling() {
        return BigDecimal.valueOf(21, 1).setScale(0, RoundingMode.CEILING).intValue() == 3
                && BigDecimal.valueOf(-29, 1).setScale(0, RoundingMode.CEILING).intValue() == -2;
    }

    //@ ensures \result;
    static boolean floor() {
        return BigDecimal.valueOf(29, 1).setScale(0, RoundingMode.FLOOR).intValue() == 2
                && BigDecimal.valueOf(-21, 1).setScale(0, RoundingMode.FLOOR).intValue() == -3;
    }

    //@ ensures \result;
    static boolean halfUp() {
        return BigDecimal.valueOf(25, 1).setScale(0, RoundingMode.HALF_UP).intValue() == 3
                && BigDecimal.valueOf(-25, 1).setScale(0, RoundingMode.HALF_UP).intValue() == -3;
    }

    //@ ensures \result;
    static boolean halfDown() {
        return BigDecimal.valueOf(25, 1).setScale(0, RoundingMode.HALF_DOWN).intValue() == 2
                && BigDecimal.valueOf(-26, 1).setScale(0, RoundingMode.HALF_DOWN).intValue() == -3;
    }

    //@ ensures \result;
    static boolean halfEven() {
        return BigDecimal.valueOf(25, 1).setScale(0, RoundingMode.HALF_EVEN).intValue() == 2
                && BigDecimal.valueOf(35, 1).setScale(0, RoundingMode.HALF_EVEN).intValue() == 4;
    }

    // case tieGoesToTheEvenDigit: error postcondition
    //@ ensures \result == 3;
    static int tie() { return BigDecimal.valueOf(25, 1).setScale(0, RoundingMode.HALF_EVEN).intValue(); }

    // case roundingKeepsABound: ok
    //@ requires amount.compareTo(BigDecimal.TEN) <= 0;
    //@ ensures \result.compareTo(BigDecimal.TEN) <= 0 && \result.scale() == 2;
    static BigDecimal cents(BigDecimal amount, RoundingMode mode) { return amount.setScale(2, mode); }

    // case butNotAStrictOne: error postcondition
    //@ requires amount.compareTo(BigDecimal.TEN) < 0;
    //@ ensures \result.compareTo(BigDecimal.TEN) < 0;
    static BigDecimal below(BigDecimal amount) { return amount.setScale(2, RoundingMode.HALF_UP); }

    // case shareIsAtMostTheWhole: ok
    //@ requires amount.signum() >= 0 && 0 <= percent && percent <= 100;
    //@ ensures \result.signum() >= 0 && \result.compareTo(amount) <= 0;
    static BigDecimal share(BigDecimal amount, int percent) {
        return amount.multiply(BigDecimal.valueOf(percent)).divide(BigDecimal.valueOf(100), 2, RoundingMode.DOWN)
                .setScale(2, RoundingMode.HALF_EVEN);
    }

    // case unlessItIsRoundedUp: error postcondition
    //@ requires amount.signum() >= 0 && 0 <= percent && percent <= 100;
    //@ ensures \result.compareTo(amount) <= 0;
    static BigDecimal generous(BigDecimal amount, int percent) {
        return amount.multiply(BigDecimal.valueOf(percent)).divide(BigDecimal.valueOf(100), 2, RoundingMode.HALF_UP);
    }

    // case taxOnCents: ok
    //@ requires net.signum() >= 0 && net.scale() == 2;
    //@ ensures \result.compareTo(net) >= 0 && \result.compareTo(net.add(net)) <= 0;
    static BigDecimal gross(BigDecimal net) { return net.multiply(new BigDecimal("1.19")).setScale(2, RoundingMode.HALF_UP); }

    // case anyRateUpToOne: ok
    //@ requires amount.signum() >= 0 && rate.signum() >= 0 && rate.compareTo(BigDecimal.ONE) <= 0;
    //@ ensures \result.compareTo(amount) <= 0;
    static BigDecimal part(BigDecimal amount, BigDecimal rate) { return amount.multiply(rate); }

    // case instalmentsDoNotExceedTheBill: ok
    //@ requires bill.signum() >= 0 && bill.scale() == 2 && count > 0;
    //@ ensures \result.multiply(BigDecimal.valueOf(count)).compareTo(bill) <= 0;
    static BigDecimal instalment(BigDecimal bill, int count) { return bill.divide(BigDecimal.valueOf(count), 2, RoundingMode.DOWN); }

    // case norDoTheyAddUpToIt: error postcondition
    //@ requires bill.signum() >= 0 && bill.scale() == 2;
    //@ ensures \result.multiply(BigDecimal.valueOf(3)).compareTo(bill) == 0;
    static BigDecimal third(BigDecimal bill) { return bill.divide(BigDecimal.valueOf(3), 2, RoundingMode.HALF_UP); }

    // case zeroDivisorIsMisuse: error precondition
    //@ requires count >= 0;
    static BigDecimal mean(BigDecimal sum, int count) { return sum.divide(BigDecimal.valueOf(count), 2, RoundingMode.DOWN); }

    // case quotientMayNotEnd: error exception
    //@ normal_behavior requires count > 0;
    static BigDecimal exact(int count) { return BigDecimal.ONE.divide(BigDecimal.valueOf(count)); }

    // case hundredthAlwaysEnds: ok
    //@ normal_behavior ensures \result.compareTo(BigDecimal.valueOf(percent, 2)) == 0;
    static BigDecimal rate(int percent) { return BigDecimal.valueOf(percent).divide(BigDecimal.valueOf(100)); }
}

class Integers {
    // case productDoesNotWrap: ok
    //@ normal_behavior ensures \result.signum() >= 0;
    static BigInteger square(long n) { return BigInteger.valueOf(n).multiply(BigInteger.valueOf(n)); }

    // case modIsNeverNegative: ok
    //@ ensures 0 <= \result && \result < 97;
    static int check(BigInteger number) { return number.mod(new BigInteger("97")).intValue(); }

    // case remainderMayBe: error postcondition
    //@ ensures 0 <= \result;
    static int rest(BigInteger number) { return number.remainder(new BigInteger("97")).intValue(); }

    // case exactValueFits: ok
    //@ ensures \result == a + b;
    static long sum(long a, long b) { return BigInteger.valueOf(a).add(BigInteger.valueOf(b)).longValueExact(); }

    // case longValueWraps: error postcondition
    //@ ensures \result == a + b;
    static long wrapped(long a, long b) { return BigInteger.valueOf(a).add(BigInteger.valueOf(b)).longValue(); }
}
