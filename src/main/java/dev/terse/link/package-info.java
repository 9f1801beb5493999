/** The link itself: how it is stored, spelt, shown, found and changed. */
@NullMarked
package dev.terse.link;

import org.jspecify.annotations.NullMarked;
