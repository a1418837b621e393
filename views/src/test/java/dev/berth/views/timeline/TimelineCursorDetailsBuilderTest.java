package dev.berth.views.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.history.WaitingEpisode;
import java.time.Instant;
import java.util.List;
import javafx.beans.property.SimpleBooleanProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimelineCursorDetailsBuilderTest {
    @ParameterizedTest
    @CsvSource({
        "Stop job etl (applied), its job was stopped",
        "Stop job train (applied), was cancelled",
        "'Stop job etl (sent, outcome unknown)', was cancelled"
    })
    void aWaitEndsByAStopOnlyIfItsOwnJobWasStopped(String stopDetail, String ending) {
        Instant start = Instant.EPOCH;
        WaitingEpisode episode = new WaitingEpisode(
                "id",
                "Loader",
                "etl",
                null,
                new WaitingEpisode.Cause("no-match", "", true),
                null,
                start,
                start.plusSeconds(15),
                start.plusSeconds(30),
                WaitingEpisode.LEFT_THE_CLUSTER);
        List<ClusterEvent> stops =
                List.of(new ClusterEvent(start.plusSeconds(20), ClusterEvent.Kind.STOP, "1", stopDetail));
        assertThat(new TimelineCursorDetailsBuilder(new SimpleBooleanProperty(), null, "", stops, List.of())
                        .describeEnd(episode))
                .contains(ending);
    }
}
