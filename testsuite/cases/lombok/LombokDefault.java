// libraries: org.projectlombok:lombok:1.18.42
// @Builder.Default takes the field's initializer away from a written constructor.
// case initializerIsMoved: error postcondition
@lombok.Builder @lombok.AllArgsConstructor
class LombokDefault {
    @lombok.Builder.Default private int parts = 4;
    //@ ensures parts == 4;
    LombokDefault() {}
}
