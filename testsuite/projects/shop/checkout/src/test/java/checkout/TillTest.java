package checkout;

import static org.junit.Assert.assertEquals;

import org.junit.Test;
import stock.Shelf;

/** The contracts of the main sources bind their tests too. */
public final class TillTest {
    @Test
    public void sellsOne() {
        assertEquals(2, new Till().sellOne(new Shelf(3)));
    }
}
