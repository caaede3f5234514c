// Two calls of a plain getter agree, as in `x.getY() != null && x.getY().z()`.
import java.time.LocalDate;

final class Animal {
    private LocalDate birthDate;

    LocalDate getBirthDate() {
        return birthDate;
    }

    void setBirthDate(LocalDate birthDate) {
        this.birthDate = birthDate;
    }
}

class GetterCalledTwice {
    // case checkedThenUsed: ok
    //@ requires true;
    static boolean unborn(Animal pet, LocalDate today) {
        return pet.getBirthDate() != null && pet.getBirthDate().isAfter(today);
    }

    // case clearedBetween: error null
    //@ requires true;
    static boolean cleared(Animal pet, LocalDate today) {
        if (pet.getBirthDate() == null) {
            return false;
        }
        pet.setBirthDate(null);
        return pet.getBirthDate().isAfter(today);
    }
}
