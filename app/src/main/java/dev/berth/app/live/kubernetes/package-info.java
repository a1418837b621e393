/**
 * Reads and patches KubeRay's objects through the user's kubeconfig. {@code KubeRayClient} is the only public class.
 * This is the only package that may use fabric8, whose classes load when that client is first created. It may read
 * the kubeconfig and the files that it names, run its credential plugin, and connect to its server or proxy.
 * Variables come from the environment map that is passed in.
 */
@NullMarked
package dev.berth.app.live.kubernetes;

import org.jspecify.annotations.NullMarked;
