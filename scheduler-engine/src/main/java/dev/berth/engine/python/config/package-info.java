/**
 * Models of the ways in which a program reads its settings from files: paths, YAML, JSON, TOML, dotenv, OmegaConf and
 * Hydra. Files come only through the interface ProgramFiles, and each value keeps the line where it is written.
 */
@NullMarked
package dev.berth.engine.python.config;

import org.jspecify.annotations.NullMarked;
