/** The one path by which a link changes, and the history that it leaves. */
@NullMarked
package dev.terse.link.edit;

import org.jspecify.annotations.NullMarked;
