/** Records every visit, folds the records into roll-ups, and answers questions about them. */
@NullMarked
package dev.terse.click;

import org.jspecify.annotations.NullMarked;
