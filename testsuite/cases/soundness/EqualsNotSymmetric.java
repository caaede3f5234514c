// A user's equals need not be symmetric.
// case equalsNotSymmetric: error postcondition

class Point {
    final int x;
    Point(int x) { this.x = x; }
    public boolean equals(Object o) { return o instanceof Point p && p.x == x; }
    public int hashCode() { return x; }
}

class ColorPoint extends Point {
    final int color;
    ColorPoint(int x, int color) { super(x); this.color = color; }
    public boolean equals(Object o) { return o instanceof ColorPoint p && p.x == x && p.color == color; }
}

class Use {
    //@ ensures \result;
    static boolean agree(Object p, Object q) { return !p.equals(q) || q.equals(p); }
}

public class EqualsNotSymmetric {
    public static void main(String[] args) throws Exception {
        try {
            if (!Use.agree(new Point(1), new ColorPoint(1, 2))) throw new AssertionError();
        } catch (Exception | LinkageError e) {
            throw new AssertionError(e);
        }
    }
}
