package dev.terse.click;

/** A slot's clicks, as one row of the roll-ups holds them. */
record RollUp(Slot slot, long people, long bots, Breakdown breakdown) {}
