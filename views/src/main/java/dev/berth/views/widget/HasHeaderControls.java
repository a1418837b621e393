package dev.berth.views.widget;

import javafx.scene.Node;

/** A view with controls for the header of its tool window. */
public interface HasHeaderControls {
    Node headerControls();
}
