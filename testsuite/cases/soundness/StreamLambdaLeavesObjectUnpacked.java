// A stream's lambda restores the invariants that it breaks.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class StreamLambdaLeavesObjectUnpacked {
  static class Team { int n = 1;
    //@ invariant n > 0;
    int lead() { return 10 / n; } }
  // case StreamLambdaLeavesObjectUnpacked: error invariant
  static List<Team> w(List<String> l) { return l.stream().map(x -> { Team t = new Team(); t.n = 0; return t; }).toList(); }
  public static void main(String[] a) { w(List.of("a")).get(0).lead(); }
}
