/** The web app: server-rendered pages over the same objects that the API uses. */
@NullMarked
package dev.terse.web;

import org.jspecify.annotations.NullMarked;
