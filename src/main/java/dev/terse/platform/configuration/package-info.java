/** How a wrong setting stops the start. */
@NullMarked
package dev.terse.platform.configuration;

import org.jspecify.annotations.NullMarked;
