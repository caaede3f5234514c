//- module-info.java
module app {
    requires java.logging;
    exports app;
    exports app.absent; // error: empty or does not exist
    uses java.lang.Runnable;
    provides java.lang.Runnable with app.Main; // error: no subtype
}
//- app/Main.java
package app;

import java.sql.Connection; // error: does not read
import java.util.logging.Logger;
import sun.security.util.Debug; // error: does not export

public class Main { Logger logger; }
