@NullMarked
package lending;

import org.jspecify.annotations.NullMarked;
