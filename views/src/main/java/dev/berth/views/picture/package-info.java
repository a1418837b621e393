/** What the pictures share: a sheet to scroll and walk, a pen, colours and a legend. */
@NullMarked
package dev.berth.views.picture;

import org.jspecify.annotations.NullMarked;
