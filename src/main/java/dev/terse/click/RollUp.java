package dev.terse.click;

import java.util.Collection;

/** A slot's clicks, as one row of the roll-ups holds them. */
record RollUp(Slot slot, long people, long bots, Breakdown breakdown) {
  static RollUp sum(Slot slot, Collection<RollUp> parts) {
    Breakdown breakdown = new Breakdown();
    parts.forEach(part -> breakdown.add(part.breakdown()));
    return new RollUp(
        slot,
        parts.stream().mapToLong(RollUp::people).sum(),
        parts.stream().mapToLong(RollUp::bots).sum(),
        breakdown);
  }
}
