package dev.berth.views.model;

import dev.berth.views.port.Clusters;
import dev.berth.views.port.Disk;
import dev.berth.views.port.Store;

/** Everything that the console needs from outside. */
public record Outside(Disk disk, Store store, Clusters clusters, FilePicker picker, Threads threads) {}
