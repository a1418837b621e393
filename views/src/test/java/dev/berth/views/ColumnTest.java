package dev.berth.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.views.widget.Column;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnTest {
    @Test
    void aSpreadsheetTakesEveryCellForText() {
        List<Column<String>> columns = List.of(new Column<>("Name", 1, name -> name));
        assertThat(Column.csv(columns, List.of("=SUM(A1)", "+1", "\t@x", "-2", "a,\"b\"", "a;=b")))
                .isEqualTo("Name\r\n'=SUM(A1)\r\n'+1\r\n\"'\t@x\"\r\n'-2\r\n\"a,\"\"b\"\"\"\r\n\"a;=b\"\r\n");
        assertThat(Column.tabbed(columns, List.of("a\t=b", "=c"))).isEqualTo("a =b\n'=c");
    }
}
