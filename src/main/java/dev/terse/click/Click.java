package dev.terse.click;

import org.jspecify.annotations.Nullable;

/**
 * All that is known of a click apart from its user agent. It no longer holds the visitor's address.
 */
record Click(Slot slot, String referrer, String country, @Nullable Route route) {
  Profile by(Agent agent) {
    return agent.bot() ? Profile.BOT : new Profile(agent, referrer, country);
  }
}
