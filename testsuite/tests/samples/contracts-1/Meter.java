public class Meter {
    public int total;
    public int limit;

    //: requires amount:pos
    public void add(int amount) {
        total += amount;
    }
}
