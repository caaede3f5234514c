import java.util.*;

class OfFinal extends String {} // error: final
class OfInterface extends Runnable {} // error: no interface expected
class OfClass implements Thread {} // error: interface expected
abstract class Repeats implements Runnable, Runnable {} // error: repeated interface
abstract class OfWildcard implements Comparable<?> {} // error: wildcard
class OfVariable<T> extends T {} // error: unexpected type
class Thrown<T> extends Exception {} // error: generic class may not extend
abstract class Differs extends ArrayList<String> implements Collection<Long> {} // error: different arguments
class OfMissing extends Missing { @Override public void run() {} Inherited member; } // error: cannot find symbol

sealed interface Shape permits Circle, Open, Undecided, Stranger {} // error: must extend the sealed class
final class Circle implements Shape {}
non-sealed class Open implements Shape {}
class Undecided implements Shape {} // error: non-sealed or final
final class Stranger {}
final class Uninvited implements Shape {} // error: not allowed to extend
sealed class Barren {} // error: must have subclasses
non-sealed class Free {} // error: no sealed supertype

class UsesOfMissing {
    void take(Absent value) {} // error: cannot find symbol
    void take(String value) {}
    void run(Runnable task) {}

    void causeNoMoreErrors(OfMissing unknown) {
        Runnable task = unknown;
        run(unknown);
        take("");
        try { unknown.read(); } catch (OfMissing own) {} catch (java.io.IOException failure) {}
        try { unknown.read(); } catch (java.io.IOException failure) {}
    }
}
