package payroll;

import java.math.BigDecimal;
import lombok.Builder;
import lombok.Value;

@Value
@Builder
public class Payslip {
    String name;
    BigDecimal gross;
    BigDecimal tax;

    public BigDecimal net() {
        return gross.subtract(tax);
    }
}
