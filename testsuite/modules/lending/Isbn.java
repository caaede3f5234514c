package lending;

import org.apache.commons.lang3.Validate;

public record Isbn(String digits) {
    public Isbn {
        Validate.isTrue(digits.length() == 13, "an ISBN has 13 digits");
    }

    // P1 the prefix has three digits
    //@ ensures \result.length() == 3;
    public String prefix() {
        return digits.substring(0, 3);
    }

    // P2 the check digit is one digit
    //@ ensures 0 <= \result <= 9;
    public int checkDigit() {
        int sum = 0;
        for (int i = 0; i < 12; i++) {
            sum += (digits.charAt(i) - '0') * (i % 2 == 0 ? 1 : 3);
        }
        return Math.floorMod(-sum, 10);
    }
}
