package dev.berth.engine.input;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as operators write them: {@code 4}, {@code 0.5}, {@code 1e9}, and Kubernetes' {@code 500m} or {@code 16Gi}. */
public final class Quantity {
    private static final Pattern FORM = Pattern.compile(
            "([+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][+-]?\\d{1,2})?)([numk]|[KMGTPE]i?)?");

    private static final int EXACT_DIGITS = 15;

    private Quantity() {}

    public static OptionalDouble parse(String text) {
        if (isShortWhole(text)) {
            return OptionalDouble.of((double) Long.parseLong(text));
        }
        Matcher form = FORM.matcher(text.strip().replace("_", ""));
        if (!form.matches()) {
            return OptionalDouble.empty();
        }
        String suffix = form.group(2);
        if (suffix == null) {
            return OptionalDouble.of(Double.parseDouble(form.group(1)));
        }
        BigDecimal number = new BigDecimal(form.group(1));
        int power = "num KMGTPE".indexOf(suffix.equals("k") ? 'K' : suffix.charAt(0)) - 3;
        BigDecimal scaled = suffix.endsWith("i")
                ? number.multiply(BigDecimal.valueOf(1024).pow(power))
                : number.scaleByPowerOfTen(3 * power);
        return OptionalDouble.of(scaled.doubleValue());
    }

    /** Most amounts are, and the pattern would be a tenth of the time that a large file takes to read. */
    private static boolean isShortWhole(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < '0' || text.charAt(at) > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= EXACT_DIGITS;
    }

    /** A whole amount as a long, so that it prints without a decimal point. */
    public static Number plain(double amount) {
        if (amount == Math.rint(amount)) {
            return (long) amount;
        }
        return amount;
    }

    public static String format(double amount) {
        return BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
    }
}
