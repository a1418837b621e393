/** Reading a live cluster: Ray's dashboard, and Kubernetes. */
@NullMarked
package dev.berth.app.live;

import org.jspecify.annotations.NullMarked;
