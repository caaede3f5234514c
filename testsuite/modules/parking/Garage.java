package parking;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;

import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

public class Garage {
    public record Ticket(Vehicle vehicle, Instant entered) { }

    private static final Logger LOG = LogManager.getLogger(Garage.class);
    private static final int REMEMBERED = 50;

    private final int capacity;
    private final Map<String, Ticket> tickets = new LinkedHashMap<>();
    private final Deque<String> recent = new ArrayDeque<>();
    private long takings;

    // P10 the garage is never over capacity
    //@ invariant tickets.size() <= capacity;
    // P11 only the last exits are remembered
    //@ invariant recent.size() <= REMEMBERED;
    // P12 takings never fall
    //@ constraint takings >= \old(takings);
    public Garage(int capacity) {
        checkArgument(capacity > 0, "capacity");
        this.capacity = capacity;
    }

    // P13 the number of free places is in range
    //@ ensures 0 <= \result <= capacity;
    public synchronized int free() {
        return capacity - tickets.size();
    }

    // P14 a vehicle that is let in has a ticket
    //@ ensures \result ==> tickets.containsKey(vehicle.plate());
    public synchronized boolean enter(Vehicle vehicle, Instant now) {
        if (tickets.size() >= capacity || tickets.containsKey(vehicle.plate())) {
            LOG.info("refused {}", vehicle.plate());
            return false;
        }
        tickets.put(vehicle.plate(), new Ticket(vehicle, now));
        return true;
    }

    // P15 a vehicle that has left has no ticket
    //@ ensures !tickets.containsKey(plate);
    // P16 it pays what the takings gain
    //@ ensures takings == \old(takings) + \result;
    public synchronized long leave(String plate, Instant now) {
        Ticket ticket = checkNotNull(tickets.remove(plate), "no ticket for %s", plate);
        long price = Tariff.price(Duration.between(ticket.entered(), now));
        takings = Math.addExact(takings, price);
        if (recent.size() == REMEMBERED) {
            recent.removeFirst();
        }
        recent.addLast(plate);
        return price;
    }

    // P17 long stays are among the stays
    //@ ensures \result.size() <= tickets.size();
    public synchronized List<String> enteredBefore(Instant time) {
        return tickets.entrySet().stream()
                .filter(entry -> entry.getValue().entered().isBefore(time))
                .map(Map.Entry::getKey)
                .toList();
    }

    // P18 each vehicle uses a bay
    //@ ensures \result >= tickets.size();
    public synchronized long baysInUse() {
        long bays = 0;
        for (Ticket ticket : tickets.values()) {
            bays += Vehicle.bays(ticket.vehicle());
        }
        return bays;
    }

    // P19 the list of exits is never null
    //@ ensures \result != null;
    public synchronized List<String> recentExits() {
        return ImmutableList.copyOf(recent);
    }

    // P20 a sign shows a word or a number
    //@ ensures !\result.isEmpty();
    public synchronized String sign() {
        int free = free();
        return free == 0 ? "FULL" : free + " free";
    }
}
