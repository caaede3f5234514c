// A constructor may assign a field before it calls this(...).
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
public class FieldSetBeforeThisCall {
  int x;
  // case FieldSetBeforeThisCall: error postcondition
  //@ ensures x == 0;
  FieldSetBeforeThisCall(int a) { }
  //@ ensures x == 0;
  FieldSetBeforeThisCall() { x = 5; this(1); }
  public static void main(String[] a) { System.out.println(new FieldSetBeforeThisCall().x); }
}
