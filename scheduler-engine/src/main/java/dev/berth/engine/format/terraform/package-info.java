/**
 * Reads Terraform modules without running Terraform: HCL's syntax, its functions, a module's variables and locals,
 * its blocks, and the templates that it fills. A value is exact, or unknown. {@code TerraformProject} is the way in.
 */
@NullMarked
package dev.berth.engine.format.terraform;

import org.jspecify.annotations.NullMarked;
