/** How a wrong setting stops the start. */
@NullMarked
package dev.terse.setting;

import org.jspecify.annotations.NullMarked;
