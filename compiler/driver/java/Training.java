import java.util.List;
import java.util.function.Function;

/** Compiled once for each JDK, so that the JVM can archive the classes of javac that ordinary code needs. */
final class Training {
    private Training() {}

    enum Size { SMALL, LARGE }

    static <T extends Comparable<T>> String describe(List<? extends T> items, Size size) {
        Function<T, String> show = item -> "<" + item + ">";
        StringBuilder text = new StringBuilder();
        for (T item : items) {
            try {
                text.append(show.apply(item));
            } catch (RuntimeException e) {
                assert size != null;
            }
        }
        switch (size) {
            case SMALL:
                return text.toString();
            default:
                return items.stream().map(Object::toString).findFirst().orElse("");
        }
    }
}
