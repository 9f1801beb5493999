package dev.terse.click;

/** What a user agent says of a visitor. */
record Agent(boolean bot, String browser, String system, String device) {
  static final Agent BOT = new Agent(true, "", "", "");
  static final Agent SOMEBODY =
      new Agent(false, Dimension.UNKNOWN, Dimension.UNKNOWN, Dimension.UNKNOWN);
}
