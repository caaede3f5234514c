// The client reads the file after it has closed it.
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
        file.close();
        System.out.println(file.name() + " holds " + file.read()); // error: precondition
    }
}
