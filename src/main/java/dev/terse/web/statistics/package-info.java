/** The pages and charts of clicks, for those who sign in and for the readers of a share. */
@NullMarked
package dev.terse.web.statistics;

import org.jspecify.annotations.NullMarked;
