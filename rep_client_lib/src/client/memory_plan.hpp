#pragma once

#include <span>

#include "client/size_table.hpp"

namespace repnet::client {

/// Stands for "as large as it is stored": no image has a longer side.
inline constexpr std::uint32_t whole_image_side = 1U << 14;
/// Each vehicle has images of this side before any has larger.
inline constexpr std::uint32_t modest_image_side = 256;

/// What the entities of one representation want, and what they are granted.
struct ModelDemand {
  struct Look {
    double pixel_m = 0;  ///< At the nearest entity that wants it. It is 0 with no viewpoint.
    std::optional<std::size_t> granted_level;
  };

  Root root;
  std::map<DrawableKey, Look> looks;  ///< By the level that is wanted, with its images whole.
  std::uint32_t needed_side = whole_image_side;  ///< Larger images would look no sharper.
  std::uint32_t granted_side = 0;                ///< For all its images.
  bool is_nearest = false;

  [[nodiscard]] double pixel_m() const;
};

/// The side of image whose texels are about as large as this pixel, on a vehicle of this size.
[[nodiscard]] double image_side_for(const Description& description, double pixel_m);

/// How many pixels wrong a drawable looks, by the worse of its shape and its images.
[[nodiscard]] double screen_error(const Description& description, const DrawableKey& key,
                                  double pixel_m);

/// Grants each demand a level and a size of image, so that together they fit the budget.
///
/// Every look has its first picture. Then each gets its coarsest textured level, and modest images.
/// Then the nearest vehicle gets all that shows. What is left goes a step at a time to whichever
/// vehicle looks most wrong. A step that was granted last time counts for half as much again, so
/// that two vehicles at much the same range do not take turns. Returns what it would take to grant
/// everything.
std::uint64_t plan_memory(std::span<ModelDemand* const> models, const SizeTable& sizes,
                          std::uint64_t budget_bytes);

}  // namespace repnet::client
