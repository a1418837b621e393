package dev.berth.engine.format.python.eval;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What defining a function needs of its syntax. Most functions of a program are never called, and each step through
 * tree-sitter's tree is a native call, so the usual header is read from the text.
 *
 * @param computesDefaults whether a parameter's default may be more than a plain constant
 */
record Header(Node name, boolean computesDefaults) {
    private static final Pattern USUAL = Pattern.compile("(?:async )?def (\\w++)(\\([^()'\"#]*+\\))");
    private static final Pattern COMPUTED_DEFAULT = Pattern.compile("=(?!\\s*(?:[\\d.]+|None|True|False)\\s*[,)])");

    static Header of(Node function) {
        Matcher usual = USUAL.matcher(function.script.excerpt.text()).region(function.start, function.end);
        if (function.script.isValid && usual.lookingAt()) {
            return new Header(
                    function.identifier(usual.start(1), usual.end(1)),
                    COMPUTED_DEFAULT.matcher(usual.group(2)).find());
        }
        Node list = function.find("parameters");
        return new Header(
                function.get("name"),
                list != null && COMPUTED_DEFAULT.matcher(list.text()).find());
    }
}
