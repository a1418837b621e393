package dev.berth.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;

@AnalyzeClasses(packages = "dev.berth", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
    @ArchTest
    static final ArchRule NO_CYCLES =
            slices().matching("dev.berth.(**)").should().beFreeOfCycles();

    @ArchTest
    static final ArchRule THE_ENGINE_IS_PURE = noClasses()
            .that()
            .resideInAPackage("dev.berth.engine..")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("javafx..", "java.net..", "java.nio.file..", "java.time..");

    @ArchTest
    static final ArchRule THE_API_IS_ON_TOP = noClasses()
            .that()
            .resideOutsideOfPackage("dev.berth.engine.api")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("dev.berth.engine.api");

    @ArchTest
    static final ArchRule COMMANDS_NEED_NO_TOOLKIT = noClasses()
            .that()
            .resideInAnyPackage("dev.berth.app.*", "dev.berth.views.port")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("javafx..");

    @ArchTest
    static final ArchRule MODELS_NEED_NO_WINDOW = noClasses()
            .that()
            .resideInAPackage("dev.berth.views.model")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("javafx.scene..", "javafx.stage..", "javafx.application..");
}
