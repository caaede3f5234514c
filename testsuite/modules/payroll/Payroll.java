package payroll;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

public class Payroll {
    private static final BigDecimal ALLOWANCE = BigDecimal.valueOf(250);
    private static final BigDecimal TAX_RATE = new BigDecimal("0.20");

    private final List<Employee> staff = new ArrayList<>();

    // P12 hiring adds one employee
    //@ ensures staff.size() == \old(staff.size()) + 1;
    public void hire(Employee employee) {
        staff.add(employee);
    }

    // P13 pay is never negative
    //@ ensures \result.signum() >= 0;
    public static BigDecimal gross(Employee employee, Timesheet week) {
        BigDecimal base = employee.getRate().multiply(BigDecimal.valueOf(week.total()));
        BigDecimal bonus = employee.getRate().multiply(BigDecimal.valueOf(week.overtime()));
        return base.add(bonus.divide(BigDecimal.valueOf(2), 2, RoundingMode.HALF_UP));
    }

    // P14 tax is in cents
    //@ requires gross.signum() >= 0;
    //@ ensures \result.scale() == 2;
    // P15 tax is at most the pay
    //@ ensures \result.signum() >= 0 && \result.compareTo(gross) <= 0;
    public static BigDecimal tax(BigDecimal gross) {
        BigDecimal taxable = gross.subtract(ALLOWANCE).max(BigDecimal.ZERO);
        return taxable.multiply(TAX_RATE).setScale(2, RoundingMode.DOWN);
    }

    // P16 nobody owes money for working
    //@ ensures \result.net().signum() >= 0;
    public static Payslip payslip(Employee employee, Timesheet week) {
        BigDecimal gross = gross(employee, week);
        return Payslip.builder().name(employee.getName()).gross(gross).tax(tax(gross)).build();
    }

    // P17 the list of the best paid is short
    //@ ensures \result.size() <= 3;
    public List<String> bestPaid() {
        return staff.stream()
                .sorted(Comparator.comparing(Employee::getRate).reversed())
                .limit(3)
                .map(Employee::getName)
                .collect(Collectors.toList());
    }

    // P18 an average of days of leave is in their range
    //@ ensures 0 <= \result <= 40;
    public int averageLeave() {
        if (staff.isEmpty()) {
            return 0;
        }
        long days = 0;
        for (Employee employee : staff) {
            days += employee.getLeaveDays();
        }
        return (int) (days / staff.size());
    }

    // P19 there are no more years than employees
    //@ ensures \result.size() <= staff.size();
    public Map<Integer, Integer> hiresByYear() {
        Map<Integer, Integer> hires = new TreeMap<>();
        for (Employee employee : staff) {
            hires.merge(employee.getHired().getYear(), 1, Integer::sum);
        }
        return hires;
    }

    // P20 nobody is found among no staff
    //@ ensures staff.isEmpty() ==> !\result;
    public boolean employs(String name) {
        return staff.stream().anyMatch(employee -> employee.getName().equalsIgnoreCase(name));
    }
}
