#include "repnet/texture_codec.hpp"

#include <fmt/format.h>
#include <png.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "repnet/byte_io.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

// Of libwebp's lossless presets, 0 to 9.
constexpr int quick_effort = 1;
constexpr int full_effort = 6;

Result<> check_image(const Image& image, std::uint32_t max_side) {
  if (std::min(image.width, image.height) == 0 || std::max(image.width, image.height) > max_side) {
    return Error{.code = Errc::invalid_argument,
                 .cause = fmt::format("an image of {} x {} pixels cannot be encoded", image.width,
                                      image.height),
                 .remedy = fmt::format("give it 1 to {} pixels a side", max_side)};
  }
  if (image.rgba.size() != std::size_t{4} * image.width * image.height) {
    return Error{.code = Errc::invalid_argument,
                 .cause = fmt::format("an image of {} x {} pixels has {} bytes", image.width,
                                      image.height, image.rgba.size()),
                 .remedy = "give it four bytes a pixel"};
  }
  return {};
}

Error encoder_failed(std::string_view format) {
  return {.code = Errc::limit_exceeded,
          .cause = fmt::format("the {} encoder ran out of room", format),
          .remedy = "use a smaller image"};
}

/// An image in libwebp's form, converted once however often it is encoded.
class Picture {
 public:
  enum class Form : std::uint8_t { rgb, yuv };

  Picture(const Image& image, Form form) {
    if (WebPPictureInit(&picture_) == 0) return;
    picture_.use_argb = 1;
    picture_.width = static_cast<int>(image.width);
    picture_.height = static_cast<int>(image.height);
    ready_ = WebPPictureImportRGBA(&picture_, image.rgba.data(), picture_.width * 4) != 0 &&
             (form == Form::rgb || WebPPictureSharpARGBToYUVA(&picture_) != 0);
  }
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;
  ~Picture() { WebPPictureFree(&picture_); }

  std::optional<Bytes> encode(WebPConfig config) {
    config.exact = 1;  // Colour under clear pixels shows through filtering and opaque materials.
    Bytes blob;
    picture_.custom_ptr = &blob;
    picture_.writer = [](const std::uint8_t* data, std::size_t size, const WebPPicture* picture) {
      ByteWriter{*static_cast<Bytes*>(picture->custom_ptr)}.append({data, size});
      return 1;
    };
    if (!ready_ || WebPEncode(&config, &picture_) == 0) return std::nullopt;
    return blob;
  }

 private:
  WebPPicture picture_{};
  bool ready_ = false;
};

/// `exactness` runs from 0, at which libwebp may round pixels most, to 100.
std::optional<Bytes> encode_lossless(const Image& image, int effort, int exactness = 100) {
  WebPConfig config;
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, effort) == 0) return {};
  config.near_lossless = exactness;
  return Picture{image, Picture::Form::rgb}.encode(config);
}

/// Whether `blob` keeps the alpha of `image` exactly and its colour to `min_psnr_db`.
bool is_faithful(const std::optional<Bytes>& blob, const Image& image, double min_psnr_db) {
  if (!blob) return false;
  const auto decoded = decode_texture(*blob, {.decoded_bytes = image.rgba.size()});
  if (!decoded) return false;
  std::uint64_t squares = 0;
  for (std::size_t i = 0; i < image.rgba.size(); ++i) {
    const int difference = decoded->rgba[i] - image.rgba[i];
    if (i % 4 == 3 && difference != 0) return false;
    squares += difference * difference;
  }
  const double mean = static_cast<double>(squares) / (3.0 * image.width * image.height);
  return mean <= 255.0 * 255.0 / std::pow(10.0, min_psnr_db / 10);
}

/// Bisects libwebp's quality in steps of 3, between which sizes differ by a few per cent.
std::optional<Bytes> smallest_lossy(const Image& image, double min_psnr_db) {
  WebPConfig config;
  if (WebPConfigInit(&config) == 0) return {};
  config.sns_strength = 0;  // Shaping the noise for the eye lowers the PSNR at a given size.
  Picture picture{image, Picture::Form::yuv};
  std::optional<Bytes> best;
  for (int low = 1, high = 32; low < high;) {
    const int middle = (low + high) / 2;
    config.quality = static_cast<float>(7 + 3 * middle);
    if (auto blob = picture.encode(config); is_faithful(blob, image, min_psnr_db)) {
      best = std::move(blob);
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return best;
}

std::optional<Bytes> smallest_faithful(const Image& image, double min_psnr_db) {
  std::optional<Bytes> best = smallest_lossy(image, min_psnr_db);
  const auto consider = [&](std::optional<Bytes> blob) {
    if (blob && (!best || blob->size() < best->size())) best = std::move(blob);
  };
  // Lossy WebP halves the resolution of colour, so it cannot follow fine coloured detail.
  for (int exactness = 20; !best && exactness < 100; exactness += 20) {
    auto blob = encode_lossless(image, full_effort, exactness);
    if (is_faithful(blob, image, min_psnr_db)) best = std::move(blob);
  }
  // Flat artwork is smallest with no loss at all. A quick try shows whether that is in reach.
  const auto quick = encode_lossless(image, quick_effort);
  if (!best || (quick && quick->size() < 2 * best->size())) {
    consider(encode_lossless(image, full_effort));
  }
  consider(quick);
  return best;
}

/// libwebp also takes a bare bitstream, and one with bytes after it.
bool is_whole_riff(ByteView blob) {
  ByteReader reader{blob};
  return as_text(reader.take(4)) == "RIFF" &&
         std::bit_cast<std::uint32_t>(reader.array<4>()) + std::size_t{8} == blob.size();
}

Error malformed_texture() {
  return {.code = Errc::malformed,
          .cause = "a texture blob is not one whole, still WebP image",
          .remedy = "pack the model again"};
}

std::size_t rgba_bytes(const Image& image) {
  return std::size_t{4} * image.width * image.height;
}

/// The image's size, with no pixels.
Result<Image> read_header(ByteView blob, const Limits& limits) {
  REPNET_CHECK(limits.check(&Limits::blob_bytes, blob.size(), "the size of a texture blob"));
  WebPBitstreamFeatures features{};
  if (!is_whole_riff(blob) ||
      WebPGetFeatures(blob.data(), blob.size(), &features) != VP8_STATUS_OK ||
      features.has_animation != 0) {
    return malformed_texture();
  }
  Image image{.width = static_cast<std::uint32_t>(features.width),
              .height = static_cast<std::uint32_t>(features.height)};
  REPNET_CHECK(limits.check(&Limits::texture_side, std::max(image.width, image.height),
                            "the side of a texture"));
  REPNET_CHECK(
      limits.check(&Limits::decoded_bytes, rgba_bytes(image), "the size of a decoded texture"));
  return image;
}

/// Scales the blob's pixels to the size of `image`.
Result<> read_pixels(ByteView blob, Image& image) {
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0 ||
      WebPGetFeatures(blob.data(), blob.size(), &config.input) != VP8_STATUS_OK) {
    return malformed_texture();
  }
  image.rgba.resize(rgba_bytes(image));
  WebPDecoderOptions& options = config.options;
  options.scaled_width = static_cast<int>(image.width);
  options.scaled_height = static_cast<int>(image.height);
  options.use_scaling = static_cast<int>(options.scaled_width != config.input.width ||
                                         options.scaled_height != config.input.height);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {image.rgba.data(), options.scaled_width * 4, image.rgba.size()};
  const VP8StatusCode status = WebPDecode(blob.data(), blob.size(), &config);
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc{};
  return status == VP8_STATUS_OK ? Result<>{} : malformed_texture();
}

}  // namespace

Result<Bytes> encode_texture(const Image& image, const TextureQuality& quality) {
  REPNET_CHECK(check_image(image, WEBP_MAX_DIMENSION));
  auto blob = quality.lossless ? encode_lossless(image, full_effort)
                               : smallest_faithful(image, quality.min_psnr_db);
  if (!blob) return encoder_failed("WebP");
  return *std::move(blob);
}

Result<Image> decode_texture(ByteView blob, const Limits& limits) {
  REPNET_TRY(Image image, read_header(blob, limits));
  REPNET_CHECK(read_pixels(blob, image));
  return image;
}

Result<std::uint64_t> decoded_size_of_texture(ByteView blob, const Limits& limits) {
  REPNET_TRY(const Image image, read_header(blob, limits));
  return rgba_bytes(image);
}

Result<> check_texture(ByteView blob, const Limits& limits) {
  constexpr std::uint32_t max_side = 256;
  REPNET_TRY(const Image whole, read_header(blob, limits));
  Image reduced{.width = std::min(whole.width, max_side),
                .height = std::min(whole.height, max_side)};
  return read_pixels(blob, reduced);
}

Result<Bytes> encode_png(const Image& image) {
  REPNET_CHECK(check_image(image, PNG_USER_WIDTH_MAX));
  // Some importers take any image with an alpha channel to be translucent.
  Bytes rgb;
  rgb.reserve(image.rgba.size() / 4 * 3);
  bool opaque = true;
  for (auto pixel = image.rgba.begin(); opaque && pixel != image.rgba.end(); pixel += 4) {
    rgb.insert(rgb.end(), pixel, pixel + 3);
    opaque = pixel[3] == 255;
  }

  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = image.width,
                   .height = image.height,
                   .format = opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  Bytes png(size);
  const Bytes& pixels = opaque ? rgb : image.rgba;
  if (png_image_write_to_memory(&header, png.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    return encoder_failed("PNG");
  }
  png.resize(size);
  png.shrink_to_fit();
  return png;
}

}  // namespace repnet
