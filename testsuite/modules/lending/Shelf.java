package lending;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.Validate;

public class Shelf {
    private final Map<Isbn, Integer> copies = new HashMap<>();
    private final Map<Isbn, Deque<Member>> holds = new HashMap<>();

    // P16 a listed book has a copy
    //@ invariant \forall Isbn book; copies.containsKey(book); copies.get(book) > 0;

    // P17 the number of copies is never negative
    //@ ensures \result >= 0 && \result == copies.getOrDefault(book, 0);
    public int available(Isbn book) {
        return copies.getOrDefault(book, 0);
    }

    // P18 a stocked book is available
    //@ ensures available(book) >= count;
    public void stock(Isbn book, int count) {
        Validate.inclusiveBetween(1, 1000, count);
        copies.merge(book, count, Math::addExact);
    }

    // P19 a book is taken only if it is there
    //@ ensures \result <==> \old(available(book)) > 0;
    public boolean take(Isbn book) {
        Integer left = copies.get(book);
        if (left == null) {
            return false;
        }
        if (left == 1) {
            copies.remove(book);
        } else {
            copies.put(book, left - 1);
        }
        return true;
    }

    public void hold(Isbn book, Member member) {
        holds.computeIfAbsent(book, key -> new ArrayDeque<>()).addLast(member);
    }

    // P20 nobody waits for a book with no holds
    //@ ensures \old(!holds.containsKey(book)) ==> \result.isEmpty();
    public Optional<Member> nextInLine(Isbn book) {
        Deque<Member> line = holds.get(book);
        return line == null ? Optional.empty() : Optional.ofNullable(line.pollFirst());
    }
}
