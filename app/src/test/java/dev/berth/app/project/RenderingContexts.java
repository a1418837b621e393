package dev.berth.app.project;

import dev.berth.app.Repository;

/** Makes what a renderer or a collector needs, for a test that has no terminal to ask on. */
final class RenderingContexts {
    private RenderingContexts() {}

    static ChartCache cache(Repository repository) {
        return new ChartCache(
                repository.cli.environment, new ChartConsent(repository.cli.environment, address -> false));
    }

    static RendererKind.Context of(FileTree tree, Repository repository) {
        return new RendererKind.Context(
                tree,
                new WorkingTree(null),
                repository.cli.environment,
                new RenderSandbox.OutputCache(),
                cache(repository));
    }
}
