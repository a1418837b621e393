package dev.berth.engine.python;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.python.interpreter.SyntaxNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The packages that are known to start no work on Ray: those of {@code harmless.txt}, and those that a program vouches for. */
final class HarmlessPackages {
    static final String COMMENT = "# berth: starts no work";

    private static final Set<String> LISTED = load();

    private final Collection<SyntaxNode> modules;
    private final Set<String> vouchedFor = new HashSet<>();

    /** @param modules the roots of the program's files */
    HarmlessPackages(Collection<SyntaxNode> modules) {
        this.modules = modules;
    }

    private static Set<String> load() {
        try (InputStream in = requireNonNull(
                HarmlessPackages.class.getResourceAsStream("/dev/berth/engine/libraries/harmless.txt"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .flatMap(line -> Stream.of(line.split(" ", -1)))
                    .collect(Collectors.toSet());
        } catch (IOException brokenJar) {
            throw new UncheckedIOException(brokenJar);
        }
    }

    boolean contains(String name) {
        if (LISTED.contains(name) || vouchedFor.contains(name)) {
            return true;
        }
        Pattern vouching = Pattern.compile(
                "(?m)^\\s*(import|from) [^#\\n]*\\b" + Pattern.quote(name) + "\\b[^#\\n]*" + Pattern.quote(COMMENT));
        return modules.stream()
                        .anyMatch(module -> module.text().contains(COMMENT)
                                && vouching.matcher(module.text()).find())
                && vouchedFor.add(name);
    }
}
