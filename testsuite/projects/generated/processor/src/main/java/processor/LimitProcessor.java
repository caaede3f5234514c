package processor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Generates a class that has a contract. */
@SupportedAnnotationTypes("processor.Limit")
public final class LimitProcessor extends AbstractProcessor {
    private static final String TEMPLATE = """
            package %1$s;

            final class %2$sLimit {
                //@ ensures \\result <= %3$d;
                static int clamp(int wanted) {
                    return wanted < %3$d ? wanted : %3$d;
                }
            }
            """;

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (Element type : round.getElementsAnnotatedWith(Limit.class)) {
            int limit = type.getAnnotation(Limit.class).value();
            try (Writer source = processingEnv.getFiler().createSourceFile(type + "Limit", type).openWriter()) {
                source.write(TEMPLATE.formatted(type.getEnclosingElement(), type.getSimpleName(), limit));
            } catch (IOException problem) {
                throw new UncheckedIOException(problem);
            }
        }
        return true;
    }
}
