/** A small file with inline contracts. */
class Valve {
    define open;
    int flow;

    Valve() ensures + !open {}

    void open() requires + !open ensures + open {
        assume + open;
    }

    void adjust(int amount) requires amount:pos + open ensures + open {
        flow = amount;
    }

    void close() requires + open ensures + !open {
        flow = 0;
        assume + !open;
    }

    static int atLeastOne(int amount) ensures return:pos {
        return amount > 0 ? amount : 1;
    }

    static void flush(Valve inlet, Valve outlet, int amount)
            requires + !inlet:open * !outlet:open
            ensures + !inlet:open * outlet:open {
        outlet.open();
        inlet.open();
        inlet.adjust(atLeastOne(amount));
        inlet.close();
    }
}
