#pragma once

#include <memory>
#include <string_view>

#include "pictures.hpp"
#include "repnet/error.hpp"

struct FT_LibraryRec_;
struct FT_FaceRec_;  // NOLINT(readability-identifier-naming): FreeType names it.

namespace repnet::ig {

/// Turns text into pictures, for markings, labels and captions. For one thread at a time.
class Font {
 public:
  enum class Weight : std::uint8_t { regular, bold };

  /// DejaVu Sans, or else the system's nearest match.
  static Result<Font> load(Weight weight);

  /// One line on a clear ground, `height` pixels from the top of the line to its bottom. Control
  /// characters are shown as printable() spells them.
  [[nodiscard]] Image write(std::string_view text, std::uint32_t height, Rgba colour) const;

 private:
  Font() = default;

  std::shared_ptr<FT_LibraryRec_> library_;
  FT_FaceRec_* face_ = nullptr;  ///< The library owns it.
};

}  // namespace repnet::ig
