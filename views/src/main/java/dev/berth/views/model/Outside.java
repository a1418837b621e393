package dev.berth.views.model;

import dev.berth.port.Clusters;
import dev.berth.port.Disk;
import dev.berth.port.Projects;
import dev.berth.port.Store;

/** Everything that the console needs from outside. */
public record Outside(
        Disk disk, Store store, Clusters clusters, Projects projects, FilePicker picker, Threads threads) {}
