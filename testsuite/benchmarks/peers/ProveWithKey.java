import de.uka.ilkd.key.control.KeYEnvironment;
import de.uka.ilkd.key.proof.Proof;
import de.uka.ilkd.key.speclang.Contract;
import de.uka.ilkd.key.strategy.StrategyProperties;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Has KeY prove every contract in a folder. Fails unless it closes the expected number of proofs. */
public final class ProveWithKey {
    private static final int MOST_STEPS = 50_000;

    private ProveWithKey() {}

    public static void main(String[] arguments) throws Exception {
        KeYEnvironment<?> key = KeYEnvironment.load(new File(arguments[0]), null, null, null);
        List<String> open = new ArrayList<>();
        int closed = 0;
        for (Contract contract : key.getSpecificationRepository().getAllContracts()) {
            if (contract.getKJT().getFullName().startsWith("load.")) {
                if (proves(key, contract)) {
                    closed++;
                } else {
                    open.add(contract.getTarget().toString());
                }
            }
        }
        System.err.println("KeY closed " + closed + " proofs, and left open " + open);
        System.exit(closed == Integer.parseInt(arguments[1]) ? 0 : 1);
    }

    private static boolean proves(KeYEnvironment<?> key, Contract contract) throws Exception {
        Proof proof = key.createProof(contract.createProofObl(key.getInitConfig(), contract));
        StrategyProperties strategy = proof.getSettings().getStrategySettings().getActiveStrategyProperties();
        strategy.setProperty(StrategyProperties.NON_LIN_ARITH_OPTIONS_KEY, StrategyProperties.NON_LIN_ARITH_DEF_OPS);
        proof.getSettings().getStrategySettings().setActiveStrategyProperties(strategy);
        proof.getSettings().getStrategySettings().setMaxSteps(MOST_STEPS);
        proof.setActiveStrategy(proof.getServices().getProfile().getDefaultStrategyFactory().create(proof, strategy));
        key.getProofControl().startAndWaitForAutoMode(proof);
        boolean isClosed = proof.closed();
        proof.dispose();
        return isClosed;
    }
}
