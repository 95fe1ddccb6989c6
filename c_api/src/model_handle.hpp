#pragma once

#include <mutex>

#include "boundary.hpp"
#include "repnet/entity.hpp"

/// What a repnet_model pointer owns.
struct repnet_model {  // NOLINT(readability-identifier-naming): C names it.
 public:
  explicit repnet_model(std::shared_ptr<const repnet::Drawable> held) : drawable{std::move(held)} {}

  [[nodiscard]] const repnet::Description& description() const { return drawable->description(); }
  /// The vendor's or derived ones, and then the body.
  [[nodiscard]] std::span<const repnet::Zone> zones() const;
  /// The vendor's, or else guessed ones.
  [[nodiscard]] std::span<const repnet::Marking> markings() const;

  std::shared_ptr<const repnet::Drawable> drawable;

 private:
  // These are worked out at first need, by whichever thread that is.
  mutable std::once_flag has_zones_;
  mutable std::vector<repnet::Zone> zones_;
  mutable std::once_flag has_markings_;
  mutable std::vector<repnet::Marking> guessed_markings_;
};
