/** What can be set on a link, as values that check themselves and need no database. */
@NullMarked
package dev.terse.link.settings;

import org.jspecify.annotations.NullMarked;
