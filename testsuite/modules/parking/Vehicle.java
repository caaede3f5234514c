package parking;

public sealed interface Vehicle {
    String plate();

    record Bike(String plate) implements Vehicle { }

    record Car(String plate, boolean isElectric) implements Vehicle { }

    record Bus(String plate, int seats) implements Vehicle {
        public Bus {
            if (seats < 9 || seats > 90) {
                throw new IllegalArgumentException("seats");
            }
        }
    }

    // P1 a vehicle needs one to four bays
    //@ ensures 1 <= \result <= 4;
    static int bays(Vehicle vehicle) {
        if (vehicle instanceof Bus bus) {
            return 1 + bus.seats() / 30;
        }
        return 1;
    }
}
