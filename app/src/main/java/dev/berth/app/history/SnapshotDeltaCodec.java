package dev.berth.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.engine.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and applies the compressed difference between two recorded snapshots, each given as the lines of a
 * {@code EncodedSnapshot}.
 *
 * <p>A delta is a deflated sequence of steps. A step copies a run of old lines, edits one old line, or adds a new line
 * as an edit of the empty string. A step gives an old line's index relative to where the previous step ended.
 */
final class SnapshotDeltaCodec {
    private static final int COPY = 0;
    private static final int EDIT = 1;
    private static final int NEW = 2;

    /** How many pieces (roughly, JSON fields) to look ahead for the point where the old and the new line match again. */
    private static final int MAX_LOOKAHEAD = 12;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private SnapshotDeltaCodec() {}

    static byte[] between(List<String> before, List<String> after) {
        Map<String, Integer> byKey = new HashMap<>();
        before.forEach(line -> byKey.putIfAbsent(key(line), byKey.size()));
        SnapshotDeltaCodec delta = new SnapshotDeltaCodec();
        int expected = 0;
        for (int position = 0; position < after.size(); ) {
            int old = byKey.getOrDefault(key(after.get(position)), -1);
            int run = 0;
            while (old >= 0
                    && old + run < before.size()
                    && position + run < after.size()
                    && before.get(old + run).equals(after.get(position + run))) {
                run++;
            }
            if (old < 0) {
                delta.writeNumber(NEW);
            } else {
                int jump = old - expected;
                // Zigzag encoding maps 0, -1, 1, -2 to 0, 1, 2, 3, so that a short jump backwards in the old lines is
                // also written as a small number.
                int zigzag = (jump << 1) ^ (jump >> 31);
                delta.writeNumber(zigzag * 3 + (run > 0 ? COPY : EDIT));
            }
            if (run > 0) {
                delta.writeNumber(run);
            } else {
                delta.writeEdits(old < 0 ? "" : before.get(old), after.get(position));
            }
            position += Math.max(1, run);
            expected = old < 0 ? expected : old + Math.max(1, run);
        }
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (OutputStream zip = new DeflaterOutputStream(deflated)) {
            delta.out.writeTo(zip);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return deflated.toByteArray();
    }

    private static String key(String line) {
        return line.substring(0, line.indexOf('\t') + 1);
    }

    /**
     * Writes the edits that turn one line into another. Each edit has three parts: how many characters to keep, how
     * many to drop after those, and the text to insert. The first number is written with 1 added, so that 0 is free to
     * mean "no more edits: keep the rest of the line".
     */
    private void writeEdits(String before, String after) {
        List<String> old = pieces(before);
        List<String> wanted = pieces(after);
        int kept = 0;
        for (int i = 0, j = 0; i < old.size() || j < wanted.size(); ) {
            if (i < old.size() && j < wanted.size() && old.get(i).equals(wanted.get(j))) {
                kept += old.get(i++).length();
                j++;
                continue;
            }
            int[] skip = piecesToSkip(old, i, wanted, j);
            String dropped = String.join("", old.subList(i, i + skip[0]));
            String added = String.join("", wanted.subList(j, j + skip[1]));
            int same = 0;
            while (same < Math.min(dropped.length(), added.length())
                    && dropped.charAt(same) == added.charAt(same)
                    && added.charAt(same) < 128) {
                same++;
            }
            byte[] bytes = added.substring(same).getBytes(UTF_8);
            writeNumber(kept + same + 1);
            writeNumber(dropped.length() - same);
            writeNumber(bytes.length);
            out.writeBytes(bytes);
            kept = 0;
            i += skip[0];
            j += skip[1];
        }
        writeNumber(0);
    }

    /** Splits a line before each comma, tab and closing brace, so that each piece is about one JSON field. */
    private static List<String> pieces(String line) {
        List<String> pieces = new ArrayList<>();
        for (int start = 0, end = 1; end <= line.length(); end++) {
            if (end == line.length() || ",\t}".indexOf(line.charAt(end)) >= 0) {
                pieces.add(line.substring(start, end));
                start = end;
            }
        }
        return pieces;
    }

    /**
     * Returns how many pieces (each about one JSON field) to skip in the old line and in the new one, as few as
     * possible, so that the lines agree again for the next two pieces.
     */
    private static int[] piecesToSkip(List<String> old, int i, List<String> wanted, int j) {
        if (i == old.size() || j == wanted.size()) {
            return new int[] {old.size() - i, wanted.size() - j};
        }
        for (int both = 1; both <= MAX_LOOKAHEAD; both++) {
            for (int own = 0; own <= both; own++) {
                int a = i + own;
                int b = j + both - own;
                if (a < old.size()
                        && b < wanted.size()
                        && old.subList(a, Math.min(a + 2, old.size()))
                                .equals(wanted.subList(b, Math.min(b + 2, wanted.size())))) {
                    return new int[] {own, both - own};
                }
            }
        }
        return new int[] {1, 1};
    }

    /** Writes a variable-length integer: seven bits in each byte, the lowest first. */
    private void writeNumber(int value) {
        for (; value >= 128; value >>>= 7) {
            out.write(value | 128);
        }
        out.write(value);
    }

    private static int readNumber(ByteBuffer in) {
        int low = in.get();
        return low >= 0 ? low : (low & 127) | (readNumber(in) << 7);
    }

    /** Applies deltas in turn. Only the last snapshot's lines are built, since the others' would be thrown away. Throws {@link IOException} if a delta is damaged. */
    static List<String> apply(List<String> before, List<byte[]> deltas) throws IOException {
        List<Line> lines = Lists.map(before, Line::of);
        try {
            for (byte[] delta : deltas) {
                lines = applySteps(lines, delta);
            }
            return lines.parallelStream().map(Line::text).toList();
        } catch (IndexOutOfBoundsException | IllegalArgumentException | BufferUnderflowException damaged) {
            throw new IOException(damaged);
        }
    }

    private static List<Line> applySteps(List<Line> before, byte[] delta) throws IOException {
        ByteBuffer in;
        try (InputStream zip = new InflaterInputStream(new ByteArrayInputStream(delta))) {
            in = ByteBuffer.wrap(zip.readAllBytes());
        }
        List<Line> after = new ArrayList<>(before.size());
        int old = 0;
        while (in.hasRemaining()) {
            int step = readNumber(in);
            old += ((step / 3) >>> 1) ^ -((step / 3) & 1);
            switch (step % 3) {
                case COPY -> {
                    int run = readNumber(in);
                    after.addAll(before.subList(old, old + run));
                    old += run;
                }
                case EDIT -> after.add(before.get(old++).edited(takeEdits(in)));
                default -> after.add(Line.of("").edited(takeEdits(in)));
            }
        }
        return after;
    }

    /** Returns the edits of one line, and moves {@code in} past them. */
    private static ByteBuffer takeEdits(ByteBuffer in) {
        ByteBuffer edits = in.slice();
        while (readNumber(in) > 0) {
            readNumber(in);
            int added = readNumber(in);
            in.position(in.position() + added);
        }
        return edits;
    }

    /** A line as its first text, and the edits that are yet to be made to it. */
    private record Line(String first, @Nullable Edits latest) {
        static Line of(String text) {
            return new Line(text, null);
        }

        Line edited(ByteBuffer edits) {
            return new Line(first, new Edits(edits, latest));
        }

        String text() {
            if (latest == null) {
                return first;
            }
            Deque<ByteBuffer> inOrder = new ArrayDeque<>();
            for (Edits edits = latest; edits != null; edits = edits.earlier) {
                // Two lines can descend from one, so each reads through a buffer of its own.
                inOrder.push(edits.encoded.duplicate());
            }
            StringBuilder text = new StringBuilder(first);
            inOrder.forEach(edits -> applyEdits(text, edits));
            return text.toString();
        }
    }

    private record Edits(ByteBuffer encoded, @Nullable Edits earlier) {}

    private static void applyEdits(StringBuilder text, ByteBuffer in) {
        int position = 0;
        for (int keep = readNumber(in); keep > 0; keep = readNumber(in)) {
            position += keep - 1;
            int drop = readNumber(in);
            byte[] bytes = new byte[readNumber(in)];
            in.get(bytes);
            String added = new String(bytes, UTF_8);
            text.replace(position, position + drop, added);
            position += added.length();
        }
    }
}
