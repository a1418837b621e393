package dev.berth.engine.observe;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntrypointProgramKeyTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "<>", quoteCharacter = '`', textBlock = """
            python train.py …            <> python train.py --workers 16            <> true
            KEY=*** python train.py …    <> /opt/venv/bin/python3.11 ./train.py     <> true
            python … train.py            <> python -u "train.py" --lr 1             <> true
            python -m etl.load …         <> uv run python -m etl.load s3://b/day    <> true
            torchrun … train.py          <> torchrun --nproc-per-node 4 train.py    <> true
            cd …; bash run.sh …          <> cd /app && bash run.sh prod             <> true
            ./run.sh …                   <> ./run.sh prod && echo done              <> true
            llamafactory-cli …           <> llamafactory-cli train sft.yaml         <> true
            python -c 'import job'       <> python -c 'import job'                  <> true
            python train.py …            <> python eval.py train.py                 <> false
            python train.py …            <> python other/train.py                   <> false
            python train.py …            <> torchrun train.py                       <> false
            python train.py …            <> python train.py && python eval.py       <> false
            python -m train              <> python train                            <> false
            python …                     <> python -c 'import job'                  <> false
            python …                     <> python …                                <> false
            bash …                       <> bash -c 'python train.py'               <> false
            serve …                      <> serve run app:graph                     <> false
            mpirun …                     <> mpirun -n 4 python train.py             <> false
            pip …                        <> pip install x && launcher go            <> false
            """)
    void anOutlineStandsOnlyForTheSameProgramAndScript(String observed, String command, boolean same) {
        assertThat(EntrypointProgramKey.same(observed, command)).isEqualTo(same);
    }

    @Test
    void findsTheFileOfAScriptOrAModule() {
        assertThat(EntrypointProgramKey.runsFile("python /app/train.py …", "src/train.py"))
                .isTrue();
        assertThat(EntrypointProgramKey.runsFile("python -m etl.load", "C:\\repo\\etl\\load.py"))
                .isTrue();
        assertThat(EntrypointProgramKey.runsFile("python train.py", "pretrain.py"))
                .isFalse();
        assertThat(EntrypointProgramKey.runsFile("python a/train.py", "b/train.py"))
                .isFalse();
    }
}
