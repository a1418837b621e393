package dev.berth.views.services;

/** Questions to the user. Dismissing one does nothing. */
public interface Dialogs {
    /** An answer; the first is the default. */
    record Answer(String label, Runnable action) {}

    void ask(String title, String message, Answer... answers);
}
