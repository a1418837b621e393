package dev.berth.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.views.widget.DataColumn;
import java.util.List;
import org.junit.jupiter.api.Test;

class DataColumnTest {
    @Test
    void aSpreadsheetTakesEveryCellForText() {
        List<DataColumn<String>> columns = List.of(new DataColumn<>("Name", 1, name -> name));
        assertThat(DataColumn.csv(columns, List.of("=SUM(A1)", "+1", "\t@x", "-2", "a,\"b\"", "a;=b")))
                .isEqualTo("Name\r\n'=SUM(A1)\r\n'+1\r\n\"'\t@x\"\r\n'-2\r\n\"a,\"\"b\"\"\"\r\n\"a;=b\"\r\n");
        assertThat(DataColumn.tabSeparated(columns, List.of("a\t=b", "=c"))).isEqualTo("a =b\n'=c");
    }
}
