// A record's implicit hashCode must meet the preconditions of its components' methods.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class RecordMemberSkipsPrecondition {
  static class P { int d;
    //@ also requires d != 0;
    public int hashCode() { return 10 / d; } }
  record R(P p) {}
  // case RecordMemberSkipsPrecondition: error precondition
  //@ requires true;
  public static void main(String[] a) { new R(new P()).hashCode(); }
}
