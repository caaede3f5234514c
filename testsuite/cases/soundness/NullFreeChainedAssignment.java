// A private list may get null through the value of its own assignment.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class NullFreeChainedAssignment {
  private List<String> names = new ArrayList<>();
  void spoil() { List<String> l = names = new ArrayList<>(); l.add(null); }
  // case NullFreeChainedAssignment: error null
  //@ requires true;
  int total() { int n = 0; for (String s : names) n += s.length(); return n; }
  public static void main(String[] a) { NullFreeChainedAssignment x = new NullFreeChainedAssignment(); x.spoil(); x.total(); }
}
