// The type-like dialect on interfaces, subclasses and resources.
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

interface Channel extends AutoCloseable {
    define open;

    void send(int value) throws IOException requires + open ensures + open;

    @Override
    void close() requires + open ensures + !open;
}

// case subclassDefinesAnInheritedState: ok
final class Pipe implements Channel {
    private boolean closed;

    define open = + closed:false;

    Pipe() ensures + open { }

    @Override
    public void send(int value) { }

    @Override
    public void close() {
        closed = true;
    }
}

// case subclassSetsAnInheritedState: ok
final class Socket implements Channel {
    Socket() ensures + open {
        assume + open;
    }

    @Override
    public void send(int value) { }

    @Override
    public void close() {
        assume + !open;
    }
}

class Sender {
    private static final List<String> LOG = new ArrayList<>();

    // case throughTheInterface: ok
    static void throughTheInterface(Channel channel, int[] values) throws IOException
        requires !values:null + channel:open
        ensures + !channel:open
    {
        for (int value : values) {
            channel.send(value);
            LOG.add("sent " + value);
        }
        channel.close();
    }

    // case eitherImplementation: ok
    static void eitherImplementation(boolean local) throws IOException {
        throughTheInterface(local ? new Pipe() : new Socket(), new int[3]);
    }

    // case stateIsUnknownAfterAThrow: error precondition
    static void stateIsUnknownAfterAThrow() throws IOException {
        try (Channel channel = new Socket()) {
            channel.send(1);
        }
    }

    // case libraryCallsKeepAState: ok
    static void libraryCallsKeepAState(Channel channel, java.util.logging.Logger log) throws IOException
        requires !log:null + channel:open
    {
        log.info("sending");
        channel.send(1);
    }

    // case closedThroughItsClass: error precondition
    static void closedThroughItsClass() throws IOException {
        Pipe pipe = new Pipe();
        Channel channel = pipe;
        pipe.close();
        channel.send(1);
    }

    // case channelsInAField: ok
    private Channel channel = new Socket();

    define ready = + channel:open;

    void restart() ensures + ready {
        channel = new Pipe();
    }

    void ping() throws IOException requires + ready ensures + ready {
        channel.send(0);
    }

    void pingAll(int times) throws IOException requires + ready ensures + ready {
        while (times-- > 0) {
            ping();
            if (times % 2 == 0) {
                restart();
            }
        }
    }
}

// case ownPreconditionOnALibraryMethod: ok
final class Job implements Runnable, AutoCloseable {
    define started;

    @Override
    public void run() requires + !started ensures + started {
        assume + started;
    }

    @Override
    public void close() requires + started { }

    static void runAndClose() {
        try (Job job = new Job()) {
            job.run();
        }
    }
}
