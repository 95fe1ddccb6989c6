#pragma once

#include "repnet/publisher.hpp"
#include "values.hpp"
#include "warning_queue.hpp"

/// What a repnet_publisher pointer owns.
struct repnet_publisher {  // NOLINT(readability-identifier-naming): C names it.
  repnet::Publisher publisher;
  repnet::Limits limits;
  std::shared_ptr<repnet::c::WarningQueue> warnings;
  bool is_frozen = false;

  /// The arguments of an update, as one report.
  [[nodiscard]] repnet::EntityReport report_of(const repnet_entity& entity,
                                               std::span<const repnet_record> parts,
                                               std::span<const repnet_channel> channels,
                                               const repnet_extras& extras) const;
};
