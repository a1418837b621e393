/** Text to scenario and back: Berth's own format, KubeRay manifests, launcher files and Serve configs. */
@NullMarked
package dev.berth.engine.format;

import org.jspecify.annotations.NullMarked;
