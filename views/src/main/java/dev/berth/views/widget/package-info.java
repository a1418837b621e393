/**
 * Controls and drawing helpers that several tool windows use, such as the data table, the dialogs and the palette.
 * They may use the state packages and the services, but no tool window.
 */
@NullMarked
package dev.berth.views.widget;

import org.jspecify.annotations.NullMarked;
