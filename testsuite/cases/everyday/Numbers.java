// Floats, extremes and patterns, as everyday code has them.
import java.util.*;

class Floats {
    // case clamp: ok
    //@ requires low <= high;
    //@ ensures low <= \result <= high;
    static double clamp(double x, double low, double high) { return x != x ? low : Math.max(low, Math.min(high, x)); }

    // case clampOfNaN: error postcondition
    //@ requires low <= high;
    //@ ensures low <= \result <= high;
    static double clampAny(double x, double low, double high) { return x < low ? low : x > high ? high : x; }

    // case withdrawal: ok
    //@ requires 0 <= amount <= balance < 1e12;
    //@ ensures 0 <= \result <= balance;
    static double withdraw(double balance, double amount) { return balance - amount; }

    // case withdrawalOfInfinity: error postcondition
    //@ requires 0 <= amount <= balance;
    //@ ensures 0 <= \result;
    static double withdrawAny(double balance, double amount) { return balance - amount; }

    // case discount: ok
    //@ requires 0 <= price < 1e9 && 0 <= rate <= 1;
    //@ ensures 0 <= \result <= price;
    static double discount(double price, double rate) { return price * rate; }

    // case productMayVanish: error postcondition
    //@ requires 0 < x < 1 && 0 < y < 1;
    //@ ensures \result > 0;
    static double area(double x, double y) { return x * y; }

    // case mean: ok
    //@ requires count > 0 && total >= 0;
    //@ ensures \result >= 0;
    static double mean(long total, int count) { return (double) total / count; }

    // case divisorMayBeMinusZero: error postcondition
    //@ requires divisor >= 0;
    //@ ensures \result >= 0;
    static double inverse(double divisor) { return 1 / divisor; }
}

class Extremes {
    // case fromASentinel: ok
    //@ requires a.length > 0;
    //@ ensures \result == (\min int k; 0 <= k < a.length; a[k]);
    static int least(int[] a) {
        int least = Integer.MAX_VALUE;
        for (int x : a) if (x < least) least = x;
        return least;
    }

    // case fromZero: error postcondition
    //@ requires a.length > 0;
    //@ ensures \result == (\max int k; 0 <= k < a.length; a[k]);
    static int greatest(int[] a) {
        int most = 0;
        for (int x : a) most = Math.max(most, x);
        return most;
    }
}

class Patterns {
    sealed interface Shape permits Square, Dot {}
    record Square(int side) implements Shape {}
    record Dot() implements Shape {}

    // case switchInASpec: ok
    //@ ensures \result == switch (shape) { case Square(int side) when side > 0 -> side; case Square s -> 0; case Dot d -> 1; };
    static int size(Shape shape) { return shape instanceof Square square ? Math.max(square.side(), 0) : 1; }

    // case switchInASpecDiffers: error postcondition
    //@ ensures \result == switch (day) { case 0, 6 -> 2; default -> 1; };
    static int rate(int day) { return day == 0 ? 2 : 1; }

    // case groupIsMade: ok
    //@ requires true;
    static void group(Map<Integer, List<String>> groups, String word) {
        groups.computeIfAbsent(word.length(), length -> new ArrayList<>()).add(word);
    }

    // case groupMayBeMissing: error null
    //@ requires true;
    static void groupSome(Map<Integer, List<String>> groups, String word) {
        groups.computeIfAbsent(word.length(), length -> length > 3 ? new ArrayList<>() : null).add(word);
    }
}
