package dev.terse.report;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How QR codes are to look. Colours are RGB, and the margin is in modules. */
public record QrStyle(
    Format format, int size, int color, int background, int margin, boolean logo, boolean scan) {
  /**
   * As WCAG defines it. Paper and cameras lose some contrast, so a screen's minimum would be too
   * little.
   */
  private static final double MIN_CONTRAST = 3;

  public enum Format {
    PNG,
    SVG
  }

  /** The parameters of a request. */
  public record Query(
      @Schema(
              allowableValues = {"png", "svg"},
              defaultValue = "png")
          @Nullable String format,
      @Schema(description = "Width and height in pixels, from 64 to 4096.", defaultValue = "512")
          @Nullable Integer size,
      @Schema(description = "In hex, and darker than the background.", defaultValue = "000000")
          @Nullable String color,
      @Schema(defaultValue = "ffffff") @Nullable String background,
      @Schema(description = "In modules, from 0 to 16. Scanners want 4.", defaultValue = "4")
          @Nullable Integer margin,
      @Schema(description = "Put the domain's logo in the middle.") @Nullable Boolean logo,
      @Schema(description = "Add ?qr=1 to the address, so that its clicks count as scans.")
          @Nullable Boolean scan) {}

  public static QrStyle of(Query query) {
    int color = rgb("color", given(query.color(), "000"));
    int background = rgb("background", given(query.background(), "fff"));
    if ((luminance(background) + 0.05) / (luminance(color) + 0.05) < MIN_CONTRAST) {
      throw Problem.invalid(
          "color",
          "has too little contrast to scan; it must be clearly darker than the background, by 3 to"
              + " 1");
    }
    return new QrStyle(
        Input.choice("format", given(query.format(), "png"), Format.class),
        Input.between("size", requireNonNullElse(query.size(), 512), 64, 4096),
        color,
        background,
        Input.between("margin", requireNonNullElse(query.margin(), 4), 0, 16),
        Boolean.TRUE.equals(query.logo()),
        Boolean.TRUE.equals(query.scan()));
  }

  public String ending() {
    return format.name().toLowerCase(Locale.ROOT);
  }

  /** The heap that drawing one code takes. */
  long bytes() {
    return (format == Format.PNG ? (long) size * size / Byte.SIZE : 0)
        + (logo ? 3L * Logo.HEAP_BYTES : 0);
  }

  private static String given(@Nullable String value, String otherwise) {
    return value == null || value.isEmpty() ? otherwise : value;
  }

  private static int rgb(String field, String hex) {
    if (!hex.matches("#?(\\p{XDigit}{3}){1,2}")) {
      throw Problem.invalid(field, "must be a colour in hex, such as 0b7261");
    }
    String digits = hex.replace("#", "");
    return Integer.parseInt(digits.length() == 3 ? digits.replaceAll("\\w", "$0$0") : digits, 16);
  }

  private static double luminance(int rgb) {
    return 0.2126 * linear(rgb >> 16)
        + 0.7152 * linear((rgb >> 8) & 0xff)
        + 0.0722 * linear(rgb & 0xff);
  }

  private static double linear(int channel) {
    return channel <= 10
        ? channel / 255.0 / 12.92
        : Math.pow((channel / 255.0 + 0.055) / 1.055, 2.4);
  }
}
