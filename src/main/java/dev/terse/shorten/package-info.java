/** Makes links: checks requests, draws codes, shares commits and keeps track of the fill. */
@NullMarked
package dev.terse.shorten;

import org.jspecify.annotations.NullMarked;
