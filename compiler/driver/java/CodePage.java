import java.nio.charset.Charset;
import java.util.StringJoiner;

/** Prints the character of each byte in a character set, or why there is no such table. */
class CodePage {
    public static void main(String[] arguments) {
        System.out.println("answer " + describe(arguments[0]));
    }

    private static String describe(String name) {
        Charset set;
        try {
            set = Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            return "the JDK has none of that name";
        }
        if (!set.canEncode() || set.newEncoder().maxBytesPerChar() > 1) {
            return "jvouch cannot read it, so convert the sources to UTF-8";
        }
        StringJoiner codes = new StringJoiner(" ");
        for (int value = 0; value < 256; value++) {
            codes.add(Integer.toString(new String(new byte[] {(byte) value}, set).charAt(0)));
        }
        return codes.toString();
    }
}
