/** Reads tables from text: CSV, JSON, SQL dumps, and Netlify's and nginx's redirects. */
@NullMarked
package dev.terse.transfer.file.text;

import org.jspecify.annotations.NullMarked;
