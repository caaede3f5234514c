// A stream's lambda proves the invariant of what it builds with a private constructor.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class StreamLambdaPrivateConstructor {
  static class Bad { final int n; 
    //@ invariant n > 0;
    private Bad(int n) { this.n = n; } boolean go() { return 10 / n > 0; } }
  // case StreamLambdaPrivateConstructor: error invariant
  static List<Bad> w(List<String> l) { return l.stream().map(t -> new Bad(0)).toList(); }
  public static void main(String[] a) { w(List.of("a")).get(0).go(); }
}
