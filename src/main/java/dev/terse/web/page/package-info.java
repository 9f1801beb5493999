/**
 * What every page of the web app is made with: its frame, its form, its addresses and its words.
 */
@NullMarked
package dev.terse.web.page;

import org.jspecify.annotations.NullMarked;
