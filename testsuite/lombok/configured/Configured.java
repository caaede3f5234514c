package configured;

import lombok.Builder;
import lombok.CustomLog;
import lombok.Data;
import lombok.NonNull;

/** Under the settings in the {@code lombok.config} beside it. */
public class Configured {
    int unannotated;

    @Data
    static class Base {
        final int fSerial;
        boolean fOpen;
        int fXCoordinate;
        public int getSerial() { return -1; }
    }

    @Data
    static class Derived extends Base {
        @NonNull String fName = "";
        Derived() { super(1); }
    }

    @Builder
    @CustomLog
    static class Logged {
        int fLevel;
        String name() { return logger.getName() + fLevel; }
    }

    public static void show() {
        Derived derived = new Derived().setName("n");
        System.out.println(derived.setOpen(true).setxCoordinate(2) + " " + derived.getOpen() + " " + derived.hashCode());
        Logged.MakeLogged maker = Logged.builder().level(3);
        System.out.println(maker + " " + maker.build().name());
        try {
            derived.setName(null);
        } catch (IllegalArgumentException thrown) {
            System.out.println(thrown.getMessage());
        }
    }
}
