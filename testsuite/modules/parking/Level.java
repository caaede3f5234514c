package parking;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkElementIndex;
import static com.google.common.base.Preconditions.checkState;

import java.util.OptionalInt;

public class Level {
    private final boolean[] taken;

    public Level(int bays) {
        checkArgument(bays > 0, "bays");
        taken = new boolean[bays];
    }

    public boolean isTaken(int bay) {
        return taken[checkElementIndex(bay, taken.length)];
    }

    // P6 the bay that is found is free
    //@ ensures \result.isPresent() ==> !taken[\result.getAsInt()];
    // P7 none is found only if all are taken
    //@ ensures \result.isEmpty() ==> (\forall int bay; 0 <= bay < taken.length; taken[bay]);
    public OptionalInt firstFree() {
        for (int bay = 0; bay < taken.length; bay++) {
            if (!taken[bay]) {
                return OptionalInt.of(bay);
            }
        }
        return OptionalInt.empty();
    }

    // P8 a bay is taken afterwards
    //@ ensures taken[bay];
    public void take(int bay) {
        checkState(!isTaken(bay), "bay %s is taken", bay);
        taken[bay] = true;
    }

    // P9 occupancy is a percentage
    //@ ensures 0 <= \result <= 100;
    public int occupancy() {
        int count = 0;
        for (boolean isTaken : taken) {
            if (isTaken) {
                count++;
            }
        }
        return (int) (100L * count / taken.length);
    }
}
