// An enum's constants are not all set while its class is initialized.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class EnumConstantReadEarlyInReplay {
  // case EnumConstantReadEarlyInReplay: error postcondition|null
  enum G { A, B; static G b() { return B; } final boolean early = b() == null; }
  //@ ensures !\result;
  static boolean f() { return G.A.early; }
  public static void main(String[] a) { System.out.println(f()); }
}
