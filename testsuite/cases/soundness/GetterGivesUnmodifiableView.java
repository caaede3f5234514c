// Twin of ExposedGetter: the getter returns a read-only view.
// case getterGivesUnmodifiableView: ok
import java.util.*;

class Team {
    private final List<String> names = new ArrayList<>();
    //@ invariant names.size() > 0;
    Team(String lead) { names.add(lead); }
    List<String> names() { return Collections.unmodifiableList(names); }
    int share(int total) { return total / names.size(); }
}

public class GetterGivesUnmodifiableView {
    public static void main(String[] args) throws Exception {
        Team t = new Team("x");
        t.names().size();
        t.share(10);
    }
}
