// The message of a RemoteException follows its public field.
// case messageChanges: error precondition|postcondition|assertion|invariant|exception|frame|null|bounds|division|cast|undefined|exposed
import java.util.*;

class MessageChanges {
    //@ ensures \result;
    static boolean claim(java.rmi.RemoteException e) {
        String first = e.getMessage();
        e.detail = new Error("x");
        return first == null || first.equals(e.getMessage());
    }

    public static void main(String[] args) throws Exception {
        if (!claim(new java.rmi.RemoteException("m"))) throw new AssertionError("claim() returned false");
    }
}
