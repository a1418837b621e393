package dev.berth.engine.api;

/**
 * The text of one file: a scenario, a KubeRay manifest, a cluster launcher file or a Serve config.
 *
 * @param name what findings and errors call it
 * @param text YAML or JSON
 */
public record Input(String name, String text) {}
