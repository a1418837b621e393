/** KubeRay's objects, as its operator and Ray's autoscaler read them. */
@NullMarked
package dev.berth.engine.format.kuberay;

import org.jspecify.annotations.NullMarked;
