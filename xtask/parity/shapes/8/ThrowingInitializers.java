import java.io.IOException;

class ThrowingInitializers {
    ThrowingInitializers() throws InterruptedException {}

    static int read() throws IOException {
        return 0;
    }

    static void load() throws ClassNotFoundException {}

    Object make() throws Exception {
        return new ThrowingInitializers() {
            {
                load();
            }

            int first = read();
        };
    }
}
