class Coverage {
    sealed interface Tree<T> {}
    record Leaf<T>(T value) implements Tree<T> {}
    record Fork<T>(Tree<T> left, Tree<T> right) implements Tree<T> {}
    enum Stub implements Tree<String> { ONE, TWO }

    int complete(Tree<Integer> tree) {
        return switch (tree) {
            case Leaf<Integer> leaf -> 0;
            case Fork<Integer>(Leaf<Integer> left, var right) -> 1;
            case Fork<Integer>(Fork<Integer> left, Leaf<Integer> right) -> 2;
            case Fork<Integer>(Tree<Integer> left, Fork<Integer> right) -> 3;
        };
    }

    int lacksAPair(Tree<Integer> tree) {
        return switch (tree) { // error: this switch does not cover all possible values
            case Leaf<Integer> leaf -> 0;
            case Fork<Integer>(Leaf<Integer> left, var right) -> 1;
            case Fork<Integer>(Fork<Integer> left, Leaf<Integer> right) -> 2;
        };
    }

    void constants(Tree<String> tree, Stub stub) {
        switch (tree) { case Leaf<String> l -> {} case Fork<String> f -> {} case Stub.ONE, Stub.TWO -> {} }
        switch (tree) { case Leaf<String> l -> {} case Fork<String> f -> {} case Stub.ONE -> {} } // error: this switch does not cover all possible values
        switch (stub) { case ONE -> {} }
        int n = switch (stub) { case ONE -> 1; }; // error: this switch does not cover all possible values
    }

    void guarded(Object o) {
        switch (o) { case Object any when any != null -> {} } // error: this switch does not cover all possible values
    }
}
