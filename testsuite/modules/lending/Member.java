package lending;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

public class Member {
    private final String name;
    private final Plan plan;
    private final List<Loan> loans = new ArrayList<>();

    // P11 a member keeps to the plan's limit
    //@ invariant loans.size() <= plan.limit();
    public Member(String name, Plan plan) {
        this.name = name;
        this.plan = plan;
    }

    public boolean mayBorrow() {
        return loans.size() < plan.limit();
    }

    public Loan borrow(Isbn book, LocalDate today) {
        if (!mayBorrow()) {
            throw new IllegalStateException(name + " has too many books");
        }
        Loan loan = new Loan(book, today, plan);
        loans.add(loan);
        return loan;
    }

    // P12 giving back adds no loan
    //@ ensures loans.size() <= \old(loans.size());
    public void giveBack(Isbn book) {
        loans.removeIf(loan -> loan.getBook().equals(book));
    }

    // P13 fines are never negative
    //@ ensures \result >= 0;
    public long fines(LocalDate today) {
        return loans.stream().mapToLong(loan -> loan.fine(today)).sum();
    }

    // P14 a member with loans has a next date
    //@ ensures \result.isPresent() <==> !loans.isEmpty();
    public Optional<LocalDate> nextDue() {
        return loans.stream().map(Loan::getDue).min(Comparator.naturalOrder());
    }

    // P15 overdue loans are among the loans
    //@ ensures \result.size() <= loans.size();
    public List<Loan> overdue(LocalDate today) {
        List<Loan> late = new ArrayList<>();
        for (Loan loan : loans) {
            if (loan.getDue().isBefore(today)) {
                late.add(loan);
            }
        }
        return late;
    }
}
