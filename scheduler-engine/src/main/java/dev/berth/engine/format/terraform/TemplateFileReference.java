package dev.berth.engine.format.terraform;

import dev.berth.engine.format.template.TemplateValue;
import dev.berth.engine.text.SourceRange;

/**
 * A template that a module fills, with {@code templatefile} or a data source that does the same.
 *
 * @param file the template's path, in the form of the project's paths
 * @param variables a mapping, or unknown
 */
public record TemplateFileReference(String file, TemplateValue variables, SourceRange range) {}
