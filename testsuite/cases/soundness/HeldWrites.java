// A write inside the object in a field is checked against the holder's invariant, in whichever class it stands.
import java.util.*;

// case holders: ok
class Item {
    int n = 1;

    //@ ensures n == 1;
    Item() {}

    void zero() { n = 0; }
}

class Team {
    final List<String> names = new ArrayList<>();
    //@ invariant names.size() > 0;

    Team() { names.add("lead"); }

    List<String> names() { return names; }
}

class Box {
    final Item item = new Item();
    //@ invariant item.n > 0;
}

class Grid {
    final int[][] rows = {{1}};
    //@ invariant rows.length == 1 && rows[0] != null && rows[0].length == 1 && rows[0][0] > 0;
}

class Cart {
    final List<Item> items = new ArrayList<>();
    //@ invariant \forall int i; 0 <= i < items.size(); items.get(i) != null && items.get(i).n > 0;
}

class Index {
    final HashMap<String, List<String>> words = new HashMap<>();
    //@ invariant words.get("a") != null && words.get("a").size() > 0;

    Index() {
        ArrayList<String> first = new ArrayList<>();
        first.add("b");
        words.put("a", first);
    }
}

class Counter {
    int count;
    final int[] marks = {0};
    //@ invariant marks.length == 1;
    //@ constraint count >= \old(count) && marks[0] >= \old(marks[0]);
}

class Office {
    // case addKeepsIt: ok
    void hire(Team team) { team.names.add("new"); }

    // case directClear: error invariant
    void direct(Team team) { team.names.clear(); }

    // case clearThroughALocal: error invariant
    void local(Team team) {
        List<String> all = team.names;
        all.clear();
    }

    // case addThroughAGetter: ok
    void hireThroughGetter(Team team) { team.names().add("new"); }

    // case clearThroughAGetter: error invariant
    void throughGetter(Team team) { team.names().clear(); }

    // case clearThroughACast: error invariant
    void cast(Team team) { ((Collection<String>) (Object) team.names).clear(); }

    // case clearOfEitherList: error invariant
    void either(Team team, List<String> other, boolean flag) { (flag ? team.names : other).clear(); }

    // case clearThroughAView: error invariant
    void view(Team team) { team.names.subList(0, 1).clear(); }

    // case removalByAnIterator: error invariant
    void iterator(Team team) {
        Iterator<String> it = team.names.iterator();
        it.next();
        it.remove();
    }

    // case clearInACallee: error invariant
    void callee(Team team) { wipe(team.names); }

    // case clearOfWhatALibraryReturns: error invariant
    void returned(Team team) { Objects.requireNonNull(team.names).clear(); }

    // case clearOfAnElementOfAnArray: error invariant
    void inArray(Team team) {
        List<?>[] all = {team.names};
        all[0].clear();
    }

    // case clearInALoop: error invariant
    void loop(List<Team> teams) {
        for (Team team : teams) team.names.clear();
    }

    // case clearInALambda: error invariant
    void lambda(List<Team> teams) { teams.forEach(team -> team.names.clear()); }

    // case clearInALambdaThatRunsLater: error invariant
    Runnable later(Team team) { return () -> team.names.clear(); }

    // case clearByACallback: error invariant
    void callback(Team team) { Optional.of(team.names).ifPresent(all -> all.clear()); }

    // case fieldOfAPartKeepsIt: ok
    void raise(Box box) { box.item.n = 2; }

    // case fieldOfAPart: error invariant
    void part(Box box) { box.item.n = 0; }

    // case methodOfAPart: error invariant
    void method(Box box) { box.item.zero(); }

    // case elementOfARow: error invariant
    void row(Grid grid) { grid.rows[0][0] = 0; }

    // case rowOfAForEach: error invariant
    void rows(Grid grid) {
        for (int[] row : grid.rows) Arrays.fill(row, 0);
    }

    // case rowOfAShallowCopy: error invariant
    void copy(Grid grid) { grid.rows.clone()[0][0] = 0; }

    // case elementOfAList: error invariant
    void element(Cart cart) { cart.items.get(0).n = 0; }

    // case elementOfAForEach: error invariant
    void each(Cart cart) {
        for (Item item : cart.items) item.zero();
    }

    // case elementGivenToALambda: error invariant
    void given(Cart cart) { cart.items.forEach(item -> item.n = 0); }

    // case elementOfAStream: error invariant
    void streamed(Cart cart) { cart.items.stream().forEach(Item::zero); }

    // case elementOfACopy: error invariant
    void copied(Cart cart) { new ArrayList<>(cart.items).get(0).zero(); }

    // case valueOfAMap: error invariant
    void value(Index index) { index.words.get("a").clear(); }

    // case keysOfAMap: error invariant
    void keys(Index index) { index.words.keySet().clear(); }

    // case entryOfAMap: error invariant
    void entry(Index index) {
        for (Map.Entry<String, List<String>> entry : index.words.entrySet()) entry.setValue(null);
    }

    // case constraintOnAField: error invariant
    void reset(Counter counter) { counter.count = 0; }

    // case constraintOnAnElement: error invariant
    void erase(Counter counter) { counter.marks[0] = 0; }

    // case callee: ok
    static void wipe(List<String> all) { all.clear(); }
}
