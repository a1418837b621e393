package dev.berth.views.model;

import dev.berth.port.ClusterConnector;
import dev.berth.port.UserFiles;
import dev.berth.port.ProjectReader;
import dev.berth.port.ConsoleStore;

/** Everything that the console needs from outside. */
public record ConsoleServices(
        UserFiles disk, ConsoleStore store, ClusterConnector clusters, ProjectReader projects, FilePicker picker, ConsoleThreads threads) {}
