// case fieldSourceSetByHelper: error precondition
// A function must not change what it walks, through a helper either.
import java.util.*; import java.util.function.*; import java.util.stream.*;
public class FieldSourceSetByHelper {
  static List<Integer> a=new ArrayList<>(); static void z(){if(a.size()>1)a.set(1,0);}
  /*@ requires x > 0; @*/ static int need(int x){ assert x > 0; return x; }
  /*@ ensures true; @*/ static void t() { a=new ArrayList<>(); a.add(1); a.add(1); a.stream().map(x->{z(); return need(x);}).toList(); }
  public static void main(String[] z) { t(); }
}
