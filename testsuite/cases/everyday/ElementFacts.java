import java.math.BigDecimal;
import java.util.*;

// case quantifierKnowsThatNoElementIsNull: ok
class Adults {
    private final List<Integer> ages = new ArrayList<>();
    //@ invariant ages.holdsNoNull();
    //@ invariant \forall int i; 0 <= i < ages.size(); ages.get(i) >= 18;
    void add(int age) { if (age >= 18) ages.add(age); }
}

// case quantifierMayMeetNull: error undefined
class Ages {
    //@ requires \forall int i; 0 <= i < ages.size(); ages.get(i) > 0;
    static void take(List<Integer> ages) { }
}

// case sumOfTotalsThatMayThrow: ok
class Invoice {
    record Line(BigDecimal price) {
        Line { if (price.signum() < 0) throw new IllegalArgumentException(); }
        BigDecimal twice() { return price.add(price); }
        BigDecimal refund() { return price.subtract(BigDecimal.TEN); }
    }

    //@ requires lines.holdsNoNull();
    //@ ensures \result.signum() >= 0;
    static BigDecimal total(List<Line> lines) { return lines.stream().map(Line::twice).reduce(BigDecimal.ZERO, BigDecimal::add); }

    // case sumOfRefunds: error postcondition
    //@ requires lines.holdsNoNull();
    //@ ensures \result.signum() >= 0;
    static BigDecimal refunds(List<Line> lines) { return lines.stream().map(Line::refund).reduce(BigDecimal.ZERO, BigDecimal::add); }
}

// case enumMapIsNeverGivenNull: ok
class Till {
    enum Coin { DIME }
    private final Map<Coin, Integer> box = new EnumMap<>(Coin.class);
    void add(Coin coin) { box.merge(coin, 1, Integer::sum); }

    //@ requires true;
    int count(Coin coin) { return box.getOrDefault(coin, 0); }
}

// case uuidIsAKey: ok
class Registry {
    //@ ensures names.containsKey(id);
    static void add(HashMap<UUID, String> names, UUID id) { names.put(id, "x"); }

    // case otherUuidIsNoKey: error postcondition
    //@ ensures names.containsKey(other);
    static void addOther(HashMap<UUID, String> names, UUID id, UUID other) { names.put(id, "x"); }
}
