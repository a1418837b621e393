package dev.berth.app.cli.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.release.RayRelease;
import picocli.CommandLine;

/** Provides Berth's version, which is read from the jar's manifest. */
public final class BerthVersionProvider implements CommandLine.IVersionProvider {
    public static String number() {
        return requireNonNullElse(BerthVersionProvider.class.getPackage().getImplementationVersion(), "unreleased");
    }

    @Override
    public String[] getVersion() {
        return new String[] {"berth " + number() + " (" + RayRelease.RECORDED + " rules)"};
    }
}
