//- p/Test.java
package p;

import static p.Imported.*;

class Self extends Self {} // error: cyclic inheritance
class First extends Second { void run() {} } // error: cyclic inheritance
class Second extends First {}
class Heir extends First {}
class Holder implements Holder.Nested { interface Nested {} } // error: cyclic inheritance
class Bounds<A extends B, B extends A> {} // error: cyclic inheritance

// Naming the supertype looks among the members of the class itself, which is no cycle.
class Imported extends Thread { static class Member extends Exception {} }
class Recursive implements Comparable<Recursive.Part> {
    class Part extends Recursive {}
    public int compareTo(Part other) { return 0; }
}
