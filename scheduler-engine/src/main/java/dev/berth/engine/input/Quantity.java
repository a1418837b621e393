package dev.berth.engine.input;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses and formats amounts: plain numbers such as {@code 4}, {@code 0.5} and {@code 1e9}, and Kubernetes quantities
 * such as {@code 500m} and {@code 16Gi}.
 */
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

    /**
     * Returns whether the text is a short run of digits. Most amounts are, and matching them with the regular
     * expression would take a tenth of the time to read a large file.
     */
    private static boolean isShortWhole(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) < '0' || text.charAt(index) > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= EXACT_DIGITS;
    }

    /**
     * Returns a whole amount as a {@code Long}, so that it prints without a decimal point, and any other as a
     * {@code Double}.
     */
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
