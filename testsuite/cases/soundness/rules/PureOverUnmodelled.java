import java.util.stream.*;
import java.io.*;

// case pureOverUnmodelled: error postcondition
// A query over state that no spec models may change with any call on that object.
public class PureOverUnmodelled {
    static final ByteArrayOutputStream out = new ByteArrayOutputStream();
    /*@ pure @*/ static int total(ByteArrayOutputStream o) { return o.size(); }
    /*@ ensures total(o) == \old(total(o)); @*/ static void add(ByteArrayOutputStream o) throws IOException { o.write(1); }
    public static void main(String[] args) throws Throwable { var o = new ByteArrayOutputStream(); int k = total(o); add(o); if (total(o) != k) throw new Error("post"); }
}
