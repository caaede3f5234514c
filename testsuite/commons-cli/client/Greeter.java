import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** A client that keeps the contracts of the sidecars. */
public final class Greeter {
    private Greeter() { }

    static String unsetValue() {
        Option option = new Option("u", "unset", true, "never given");
        return option.getValue(0);
    }

    public static void main(String[] arguments) throws ParseException {
        Option name = new Option("n", "name", true, "whom to greet");
        int letter = name.getId();
        CommandLine line = new DefaultParser().parse(new Options().addOption(name), arguments);
        System.out.println((char) letter + " " + unsetValue() + " " + line.getOptionValue(name));
    }
}
