/** QR codes of short URLs. */
@NullMarked
package dev.terse.qr;

import org.jspecify.annotations.NullMarked;
