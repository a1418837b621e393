package dev.berth.engine.api;

/**
 * The text of one file: a scenario, a KubeRay manifest, a cluster launcher file or a Serve config.
 *
 * @param name the file name that findings and errors show
 * @param text YAML or JSON
 */
public record Input(String name, String text) {}
