//- p/Test.java
package p;

import java.util.List;
import java.awt.List; // error: already defined
import java.util.Missing; // error: cannot find symbol
import nowhere.Thing; // error: package nowhere does not exist
import nowhere.*; // error: package nowhere does not exist
import java.util.HashMap.Entry; // error: canonical name
import static java.lang.Math.absent; // error: cannot find symbol
import static java.lang.String.length; // error: cannot find symbol
import static java.util.Map.Entry;
import jdk.internal.misc.Unsafe; // error: does not export
import q.Hidden; // error: is not public
import q.Open.Secret; // error: private access

class Test {}
//- q/Open.java
package q;

public class Open { private static class Secret {} }
class Hidden {}
