#include "repnet/dis/tag_finder.hpp"

#include "repnet/appearance.hpp"
#include "repnet/dis/tag_lease.hpp"

namespace repnet::dis {

std::optional<TagFinder::Tagged> TagFinder::find(const Pdu& pdu) {
  if (const auto* state = std::get_if<EntityState>(&pdu.body)) {
    return find(state->id, state->appearance, state->parameters);
  }
  if (const auto* update = std::get_if<EntityStateUpdate>(&pdu.body)) {
    return find(update->id, update->appearance, update->parameters);
  }
  const auto* data = std::get_if<Data>(&pdu.body);
  const auto datum = data != nullptr ? data->datums.find(numbering_.tag_datum) : std::nullopt;
  const std::optional<DataTag> sent = datum ? DataTag::decode(*datum) : std::nullopt;
  if (!sent || sent->is_withdrawal()) return std::nullopt;
  return Tagged{*sent->tag.checksum, data->addressing.sender};
}

std::optional<TagFinder::Tagged> TagFinder::find(const EntityId& entity,
                                                 std::uint32_t appearance_bits,
                                                 Parameters records) {
  if ((appearance_bits & appearance::deactivated) != 0) return std::nullopt;
  read_records(records, numbering_, tag_, parts_);
  if (!tag_.checksum) return std::nullopt;
  return Tagged{*tag_.checksum, entity, appearance_bits};
}

}  // namespace repnet::dis
