// A file that must be opened before it is used, and a client that keeps to that.
final class MemoryFile {
    define open;

    private int stored;

    MemoryFile() ensures + !open {}

    void open() requires + !open ensures + open {
        assume + open;
    }

    void write(int value) requires + open ensures + open {
        stored = value;
    }

    pure int read() requires + open {
        return stored;
    }

    void close() requires + open ensures + !open {
        assume + !open;
    }

    pure String name() {
        return "memory";
    }
}

public class Files {
    public static void main(String[] args) {
        MemoryFile file = new MemoryFile();
        file.open();
        file.write(42);
        System.out.println(file.name() + " holds " + file.read());
        file.close();
    }
}
