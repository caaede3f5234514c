class Labels {
    void values(int n, String s) {
        switch (n) {
            case 1, 2: break;
            case 1 + 1: break; // error: duplicate case label
            default: break;
            default: break; // error: duplicate default label
        }
    }

    void dominance(Object o, Integer n) {
        switch (o) {
            case String s when s.isEmpty() -> {}
            case CharSequence s -> {}
            case String s -> {} // error: an earlier label already matches all that this one does
            default -> {}
            case Integer i -> {} // error: an earlier label already matches all that this one does
        }
        switch (n) {
            case Integer i -> {}
            case 1 -> {} // error: an earlier label already matches all that this one does
        }
    }

    void fallThrough(Object o) {
        switch (o) {
            case String s: o = s;
            case Integer i: break; // error: control cannot fall through to a pattern that binds variables
            default:
        }
    }
}
