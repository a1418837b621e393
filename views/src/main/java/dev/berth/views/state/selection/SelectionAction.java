package dev.berth.views.state.selection;

/** Something that can be done to what is selected, such as reading its logs. */
public record SelectionAction(String id, String title, Runnable run) {}
