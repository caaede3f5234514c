public class Reader {
    void read(Meter meter) {
        meter.add(1);
    }
}
