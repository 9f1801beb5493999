/** What commands share: the terminal, the way to the server, and common options. */
@NullMarked
package dev.terse.cli.client;

import org.jspecify.annotations.NullMarked;
