// An object that meets its invariant may be cloned.
// case cloneWhileWhole: ok

class Draft implements Cloneable {
    int n = 1;
    //@ invariant n > 0;
    void edit() throws CloneNotSupportedException { Draft snapshot = (Draft) super.clone(); n = 2; snapshot.share(); }
    int share() { return 10 / n; }
}

public class CloneWhileWhole {
    public static void main(String[] args) throws Exception {
        new Draft().edit();
    }
}
