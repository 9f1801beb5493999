/** The pages that change or import many links at once. */
@NullMarked
package dev.terse.web.bulk;

import org.jspecify.annotations.NullMarked;
