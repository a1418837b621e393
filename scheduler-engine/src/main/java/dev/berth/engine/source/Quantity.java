package dev.berth.engine.source;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as operators write them: {@code 4}, {@code 0.5}, {@code 1e9}, and Kubernetes' {@code 500m} or {@code 16Gi}. */
public final class Quantity {
    private static final Pattern FORM = Pattern.compile(
            "([+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][+-]?\\d{1,2})?)([numk]|[KMGTPE]i?)?");

    private Quantity() {}

    public static OptionalDouble parse(String text) {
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
