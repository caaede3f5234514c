class MarkersInPlainJava {
    // case specWordsAsNames: ok
    int requires(int pure, int assume) {
        int ensures = pure + assume;
        return ensures;
    }

    // case missingOperand: error java
    int broken(int n) {
        return n + ;
    }
}
