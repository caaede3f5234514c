// case classInitMidStream: error precondition
// The stages of a stream take turns, so an earlier one reads what a later one writes.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class ClassInitMidStream {
  static int c; static class X{static{c=0;} static int f(){return 1;}}
  /*@ requires x > 0; @*/ static int need(int x){ assert x > 0; return x; }
  /*@ ensures true; @*/ static void t() { c=1; Stream.of(1,2).map(x->c).map(x->need(x)+X.f()).toList(); }
  public static void main(String[] z) { t(); }
}
