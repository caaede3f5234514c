class Finals {
    final int fixed = 1;
    final int blank;

    Finals(Finals other, final int parameter) {
        blank = 1;
        other.blank = 2; // error: cannot assign a value to the final field `blank`
        parameter = 1; // error: cannot assign a value to the final variable `parameter`
        fixed++; // error: cannot assign a value to the final field `fixed`
    }

    void later() {
        blank = 3; // error: cannot assign a value to the final field `blank`
        final String text = toString();
        text = ""; // error: cannot assign a value to the final variable `text`
    }
}
