package dev.terse.report;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.jspecify.annotations.Nullable;

/** A domain's logo, of at most 512 pixels each way. */
final class Logo {
  static final int MAX_BYTES = 2 << 20;

  /** The heap that one takes, with its PNG and that in Base64. */
  static final int HEAP_BYTES = 5 << 20;

  private static final int MAX_SIDE = 2048;
  private static final int KEPT_SIDE = 512;

  /** Each scan of a progressive JPEG costs as much as a whole picture. Programs write about 10. */
  private static final int MAX_SCANS = 64;

  private final BufferedImage image;
  private byte @Nullable [] png;

  private Logo(BufferedImage image) {
    this.image = image;
  }

  /** Checks the size in the file's header before any pixel is decoded. */
  static Logo read(byte[] file, LongConsumer reserve) {
    String magic = HexFormat.of().formatHex(file, 0, Math.min(3, file.length));
    if (!magic.equals("89504e") && !magic.equals("ffd8ff")) {
      throw Problem.invalid("The logo must be a PNG or a JPEG.");
    }
    boolean jpeg = magic.equals("ffd8ff");
    if (jpeg && scans(file) > MAX_SCANS) {
      throw Problem.invalid(
          "The logo is a JPEG with more than " + MAX_SCANS + " scans. Save it again as a PNG.");
    }
    ImageReader reader = ImageIO.getImageReadersByFormatName(jpeg ? "jpeg" : "png").next();
    try (ImageInputStream in = new MemoryCacheImageInputStream(new ByteArrayInputStream(file))) {
      reader.setInput(in, true, true);
      if (Math.max(reader.getWidth(0), reader.getHeight(0)) > MAX_SIDE) {
        throw new Problem(
            ProblemType.TOO_LARGE, "The logo may have at most 2,048 pixels each way.");
      }
      reserve.accept(8L * reader.getWidth(0) * reader.getHeight(0) + HEAP_BYTES);
      return new Logo(reader.read(0)).fitted(KEPT_SIDE, false);
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException damaged) {
      throw Problem.invalid(
          "The logo is damaged, or is not in RGB or grey. Save it again as a PNG.");
    } finally {
      reader.dispose();
    }
  }

  /**
   * Counts the markers that start a scan, each with the high byte of its header's length, which is
   * 0. So other data is very rarely taken for one.
   */
  private static long scans(byte[] jpeg) {
    return IntStream.range(2, jpeg.length)
        .filter(i -> jpeg[i - 2] == (byte) 0xff && jpeg[i - 1] == (byte) 0xda && jpeg[i] == 0)
        .count();
  }

  /**
   * Scales it to fit a square. Each new pixel is the mean of those that it covers. Java 2D would
   * need native libraries that a slim JRE lacks.
   */
  Logo fitted(int side, boolean enlarge) {
    int longer = Math.max(image.getWidth(), image.getHeight());
    int wanted = enlarge ? side : Math.min(side, longer);
    BufferedImage scaled =
        new BufferedImage(
            Math.max(1, image.getWidth() * wanted / longer),
            Math.max(1, image.getHeight() * wanted / longer),
            BufferedImage.TYPE_INT_ARGB);
    for (int y = 0; y < scaled.getHeight(); y++) {
      for (int x = 0; x < scaled.getWidth(); x++) {
        scaled.setRGB(
            x,
            y,
            mean(
                x * image.getWidth() / scaled.getWidth(),
                (x + 1) * image.getWidth() / scaled.getWidth(),
                y * image.getHeight() / scaled.getHeight(),
                (y + 1) * image.getHeight() / scaled.getHeight()));
      }
    }
    return new Logo(scaled);
  }

  /** Colours count by their opacity, so that clear pixels do not darken an edge. */
  private int mean(int left, int right, int top, int bottom) {
    int width = Math.max(1, right - left);
    int[] pixels = image.getRGB(left, top, width, Math.max(1, bottom - top), null, 0, width);
    long opacity = 0;
    long[] channels = new long[3];
    for (int pixel : pixels) {
      opacity += pixel >>> 24;
      for (int c = 0; c < channels.length; c++) {
        channels[c] += (long) (pixel >>> 24) * ((pixel >> (8 * c)) & 0xff);
      }
    }
    return opacity == 0
        ? 0
        : (int)
            (((opacity / pixels.length) << 24)
                | ((channels[2] / opacity) << 16)
                | ((channels[1] / opacity) << 8)
                | (channels[0] / opacity));
  }

  /** The colour at a point from its centre, over a background. */
  int over(int background, int fromCentreX, int fromCentreY) {
    int x = fromCentreX + image.getWidth() / 2;
    int y = fromCentreY + image.getHeight() / 2;
    int pixel =
        x < 0 || y < 0 || x >= image.getWidth() || y >= image.getHeight() ? 0 : image.getRGB(x, y);
    int mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      mixed |=
          ((((pixel >> shift) & 0xff) * (pixel >>> 24)
                      + ((background >> shift) & 0xff) * (255 - (pixel >>> 24)))
                  / 255)
              << shift;
    }
    return mixed;
  }

  /** It is encoded once, since a ZIP file of SVGs asks for it with every link. */
  byte[] png() throws IOException {
    if (png == null) {
      png = QrCode.encode(image);
    }
    return png;
  }
}
