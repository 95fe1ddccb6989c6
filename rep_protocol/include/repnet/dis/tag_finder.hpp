#pragma once

#include "repnet/dis/pdu.hpp"
#include "repnet/dis/tag.hpp"

namespace repnet::dis {

/// Picks out the PDUs in which a live entity names its representation, for programs that keep no
/// table of entities. It reuses its memory from one to the next.
class TagFinder {
 public:
  struct Tagged {
    Checksum checksum;
    EntityId entity;
    std::uint32_t appearance = 0;
  };

  explicit TagFinder(const Numbering& numbering) : numbering_{numbering} {}

  [[nodiscard]] std::optional<Tagged> find(const Pdu& pdu);

 private:
  std::optional<Tagged> find(const EntityId& entity, std::uint32_t appearance_bits,
                             Parameters records);

  Numbering numbering_;
  Tag tag_;
  std::vector<PartValue> parts_;
};

}  // namespace repnet::dis
