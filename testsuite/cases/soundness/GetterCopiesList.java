// Twin of ExposedGetter: the getter returns a copy.
// case getterCopiesList: ok
import java.util.*;

class Team {
    private final List<String> names = new ArrayList<>();
    //@ invariant names.size() > 0;
    Team(String lead) { names.add(lead); }
    List<String> names() { return new ArrayList<>(names); }
    int share(int total) { return total / names.size(); }
}

public class GetterCopiesList {
    public static void main(String[] args) throws Exception {
        Team t = new Team("x");
        t.names().clear();
        t.share(10);
    }
}
