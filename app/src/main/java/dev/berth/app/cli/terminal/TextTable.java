package dev.berth.app.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A table that is printed with aligned columns. */
public final class TextTable {
    /** The text of one table cell, and the style to print it in. */
    public record Cell(Terminal.Style style, String text) {}

    private final List<List<Cell>> rows = new ArrayList<>();

    public TextTable(String... headings) {
        rows.add(Arrays.stream(headings)
                .map(heading -> new Cell(Terminal.Style.DIM, heading))
                .toList());
    }

    public void add(Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> cell instanceof Cell styled ? styled : new Cell(Terminal.Style.PLAIN, cell.toString()))
                .toList());
    }

    public void print(Terminal terminal, String indent) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row ->
                                Terminal.escapeControls(row.get(column).text).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<Cell> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < widths.length; column++) {
                Cell cell = row.get(column);
                line.append(terminal.paint(cell.style, cell.text))
                        .append(" "
                                .repeat(widths[column]
                                        - Terminal.escapeControls(cell.text).length()
                                        + 2));
            }
            terminal.out().println(line.toString().stripTrailing());
        }
    }
}
