#include <fmt/format.h>
#include <webp/encode.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "repnet/byte_io.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "texture/encoder_checks.hpp"

namespace repnet {
namespace {

// Of libwebp's lossless presets, 0 to 9.
constexpr int quick_effort = 1;
constexpr int full_effort = 6;

/// An image in libwebp's form, converted once however often it is encoded.
class Picture {
 public:
  enum class Form : std::uint8_t { rgb, yuv, sharp_yuv };

  Picture(const Image& image, Form form) {
    if (WebPPictureInit(&picture_) == 0) return;
    picture_.use_argb = form == Form::yuv ? 0 : 1;
    picture_.width = static_cast<int>(image.width);
    picture_.height = static_cast<int>(image.height);
    ready_ = WebPPictureImportRGBA(&picture_, image.rgba.data(), picture_.width * 4) != 0 &&
             (form != Form::sharp_yuv || WebPPictureSharpARGBToYUVA(&picture_) != 0);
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

/// A large image's settings are tried on a sample of tiles of this side, which is whole
/// macroblocks.
constexpr std::size_t tile = 64;

/// Colour bleeds over the seams between a sample's tiles, as it does nowhere in the image itself.
enum class Seams : std::uint8_t { none, between_tiles };

/// Of the colour. It is 0 unless `blob` keeps the alpha exactly.
double psnr_db(const std::optional<Bytes>& blob, const Image& image, Seams seams = Seams::none) {
  constexpr std::size_t bleed = 4;
  if (!blob) return 0;
  const auto decoded = decode_texture(*blob, {.decoded_bytes = image.rgba.size()});
  if (!decoded) return 0;
  const auto counts = [seams](std::size_t place) {
    return seams == Seams::none || (place + bleed) % tile >= 2 * bleed;
  };
  std::uint64_t squares = 0;
  std::uint64_t count = 0;
  const std::uint8_t* ours = image.rgba.data();
  const std::uint8_t* theirs = decoded->rgba.data();
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x, ours += 4, theirs += 4) {
      if (ours[3] != theirs[3]) return 0;
      if (!counts(x) || !counts(y)) continue;
      const auto square = [&](int c) { return (ours[c] - theirs[c]) * (ours[c] - theirs[c]); };
      squares += square(0) + square(1) + square(2);
      count += 3;
    }
  }
  if (squares == 0) return std::numeric_limits<double>::infinity();
  return 10 * std::log10(255.0 * 255 * static_cast<double>(count) / static_cast<double>(squares));
}

/// Lossy WebP at libwebp's qualities, in steps of 3, between which sizes differ by a few per cent.
class LossyCoder {
 public:
  static constexpr int top_step = 31;
  static constexpr int step_of_quality_85 = 26;

  struct Coded {
    int step = 0;
    Bytes blob;
    double psnr_db = 0;
  };

  LossyCoder(const Image& image, Picture::Form form, const TextureQuality& quality,
             Seams seams = Seams::none)
      : image_{image}, picture_{image, form}, quality_{quality}, seams_{seams} {}

  /// Nothing if it is not faithful enough.
  std::optional<Coded> code(int step) {
    WebPConfig config;
    if (WebPConfigInit(&config) == 0) return {};
    config.sns_strength = 0;  // Shaping the noise for the eye lowers the PSNR at a given size.
    config.quality = static_cast<float>(7 + 3 * step);
    std::optional<Bytes> blob = picture_.encode(config);
    const double allowance_db = step >= step_of_quality_85 ? quality_.allowance_db : 0;
    const double reached_db = psnr_db(blob, image_, seams_);
    if (!blob || reached_db + allowance_db < quality_.min_psnr_db) return {};
    return Coded{step, *std::move(blob), reached_db};
  }

  /// By bisection.
  std::optional<Coded> smallest() {
    std::optional<Coded> best;
    for (int low = 1, high = top_step + 1; low < high;) {
      const int middle = (low + high) / 2;
      if (std::optional<Coded> coded = code(middle)) {
        best = std::move(coded);
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return best;
  }

  /// The first that will do, going up from `step` by ever longer strides.
  std::optional<Coded> first_from(int step) {
    for (int stride = 2;; stride *= 2) {
      if (std::optional<Coded> coded = code(step); coded || step == top_step) return coded;
      step = std::min(step + stride, step < step_of_quality_85 ? step_of_quality_85 : top_step);
    }
  }

 private:
  const Image& image_;
  Picture picture_;
  TextureQuality quality_;
  Seams seams_;
};

/// Tiles from all over an image, on which to try settings. Nothing if the image is small.
std::optional<Image> sample_of(const Image& image) {
  constexpr std::size_t tiles = 8;  // Each way.
  constexpr std::uint32_t side = tile * tiles;
  if (std::min(image.width, image.height) < tile || image.rgba.size() <= 16ULL * side * side)
    return std::nullopt;
  Image sample{side, side, Bytes(4ULL * side * side)};
  for (std::size_t i = 0; i < tiles * tiles; ++i) {
    // No two tiles share a row or a column of the image.
    const std::size_t across = i % tiles * tiles + i / tiles;
    const std::size_t left = across * (image.width - tile) / (tiles * tiles - 1) / 16 * 16;
    const std::size_t top = i * (image.height - tile) / (tiles * tiles - 1) / 16 * 16;
    for (std::size_t row = 0; row < tile; ++row) {
      std::copy_n(&image.rgba[4 * ((top + row) * image.width + left)], 4 * tile,
                  &sample.rgba[4 * ((i / tiles * tile + row) * side + i % tiles * tile)]);
    }
  }
  return sample;
}

struct LossyResult {
  std::optional<Bytes> blob;
  bool may_lossless_win = true;
};

/// A large image is coded at the settings that suit a sample of it, and so only once or twice.
LossyResult smallest_lossy(const Image& image, const TextureQuality& quality) {
  using enum Picture::Form;
  const auto blob_of = [](std::optional<LossyCoder::Coded> coded) {
    return coded ? std::optional{std::move(coded->blob)} : std::nullopt;
  };
  const std::optional<Image> sample = sample_of(image);
  if (!sample) return {blob_of(LossyCoder{image, sharp_yuv, quality}.smallest())};

  TextureQuality aim = quality;
  aim.min_psnr_db += 0.1;  // For the luck of sampling.
  const auto try_on_sample = [&](Picture::Form form) {
    return LossyCoder{*sample, form, aim, Seams::between_tiles}.smallest();
  };
  const auto sharp = try_on_sample(sharp_yuv);
  if (!sharp) {
    LossyCoder coder{image, sharp_yuv, quality};
    return {blob_of(coder.code(LossyCoder::top_step) ? coder.smallest() : std::nullopt)};
  }
  // The sharp conversion takes as long as the coding, so it must earn its time.
  const auto plain = try_on_sample(yuv);
  const bool is_plain = plain && 9 * plain->blob.size() < 10 * sharp->blob.size();
  const LossyCoder::Coded& trial = is_plain ? *plain : *sharp;
  const Picture::Form form = is_plain ? yuv : sharp_yuv;
  LossyCoder coder{image, form, quality};
  std::optional<LossyCoder::Coded> whole = coder.first_from(trial.step);
  if (whole && whole->step == trial.step) {
    // It is now known how far the sample is out, and a fraction of a decibel can halve the bytes.
    aim.min_psnr_db = quality.min_psnr_db + 0.05 + trial.psnr_db - whole->psnr_db;
    const auto leaner = try_on_sample(form);
    if (leaner && 8 * leaner->blob.size() < 7 * trial.blob.size()) {
      if (auto again = coder.code(leaner->step)) whole = std::move(again);
    }
  }
  const auto exact = encode_lossless(*sample, quick_effort);
  return {blob_of(std::move(whole)), exact && exact->size() < 4 * trial.blob.size()};
}

std::optional<Bytes> smallest_faithful(const Image& image, const TextureQuality& quality) {
  LossyResult lossy = smallest_lossy(image, quality);
  std::optional<Bytes> best = std::move(lossy.blob);
  if (best && !lossy.may_lossless_win) return best;
  const auto consider = [&](std::optional<Bytes> blob) {
    if (blob && (!best || blob->size() < best->size())) best = std::move(blob);
  };
  // Lossy WebP halves the resolution of colour, so it cannot follow fine coloured detail.
  for (int exactness = 20; !best && exactness < 100; exactness += 20) {
    auto blob = encode_lossless(image, full_effort, exactness);
    if (psnr_db(blob, image) >= quality.min_psnr_db) best = std::move(blob);
  }
  // Flat artwork is smallest with no loss at all. A quick try shows whether that is in reach.
  const auto quick = encode_lossless(image, quick_effort);
  if (!best || (quick && quick->size() < 2 * best->size())) {
    consider(encode_lossless(image, full_effort));
  }
  consider(quick);
  return best;
}

}  // namespace

Result<Bytes> encode_texture(const Image& image, const TextureQuality& quality) {
  REPNET_CHECK(check_image(image, WEBP_MAX_DIMENSION));
  auto blob =
      quality.lossless ? encode_lossless(image, full_effort) : smallest_faithful(image, quality);
  if (!blob) return encoder_failed("WebP");
  return *std::move(blob);
}

}  // namespace repnet
