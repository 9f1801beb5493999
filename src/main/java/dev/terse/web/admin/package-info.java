/** The pages for running an instance. */
@NullMarked
package dev.terse.web.admin;

import org.jspecify.annotations.NullMarked;
