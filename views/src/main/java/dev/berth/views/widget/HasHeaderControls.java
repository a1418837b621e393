package dev.berth.views.widget;

import javafx.scene.Node;

/** A view that has controls to show in the header of its tool window. */
public interface HasHeaderControls {
    Node headerControls();
}
