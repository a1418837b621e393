package dev.berth.app.live.snapshot;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the dashboard's text for one node's resource usage, which {@code parse_usage} in {@code
 * ray/autoscaler/_private/util.py} writes.
 */
public final class NodeUsageParser {
    private static final String AMOUNT = "(\\d{1,20}(?:\\.\\d{1,20})?(?:e-?\\d{1,2})?)(B|[KMGT]iB)?";
    private static final Pattern LINE = Pattern.compile(AMOUNT + "/" + AMOUNT + " (.+?)(?: \\(" + AMOUNT + " used of "
            + AMOUNT + " reserved in placement groups\\))?");

    private NodeUsageParser() {}

    /**
     * Returns, for each resource, the amount in use plus the amount that placement groups have reserved but do not use.
     * Returns empty if any line cannot be parsed.
     */
    public static Optional<Map<String, Double>> unavailableResources(String text) {
        Map<String, Double> taken = new LinkedHashMap<>();
        for (String line :
                text.lines().map(String::strip).filter(each -> !each.isEmpty()).toList()) {
            Matcher parts = LINE.matcher(line);
            if (!parts.matches()) {
                return Optional.empty();
            }
            taken.put(parts.group(5), Math.max(0, amount(parts, 1) + amount(parts, 8) - amount(parts, 6)));
        }
        return taken.isEmpty() ? Optional.empty() : Optional.of(taken);
    }

    private static double amount(Matcher parts, int group) {
        String number = parts.group(group);
        String unit = parts.group(group + 1);
        if (number == null) {
            return 0;
        }
        int power = unit == null ? 0 : "BKMGT".indexOf(unit.charAt(0));
        return Double.parseDouble(number) * Math.pow(1024, power);
    }
}
