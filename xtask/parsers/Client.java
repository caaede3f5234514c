/** Its proof reads all that the library ships. */
class Client {
    //@ ensures \result == given.size + Library.uses;
    static int use(Library given, Runnable task) {
        task.run();
        return new Library().add(1, given).items[0];
    }
}
