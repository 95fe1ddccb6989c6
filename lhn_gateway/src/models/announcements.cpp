#include "models/announcements.hpp"

#include "repnet/appearance.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration announcement_lifetime = 1h;
constexpr std::size_t max_announcements = 100'000;
/// A flood of made-up entities must not keep real ones out for an hour.
constexpr Duration lifetime_when_full = 15s;

template <class Key>
void note(std::map<Key, Time>& heard, const Key& key, Time now) {
  if (heard.size() < max_announcements || heard.contains(key)) heard[key] = now;
}

template <class Key>
void forget_old(std::map<Key, Time>& heard, Time now) {
  const Duration lifetime =
      heard.size() < max_announcements ? announcement_lifetime : lifetime_when_full;
  std::erase_if(heard, [&](const auto& entry) { return now - entry.second > lifetime; });
}

}  // namespace

void Announcements::on_pdu(const dis::Pdu& pdu, const std::optional<dis::TagFinder::Tagged>& tagged,
                           Time now) {
  if (tagged) note(checksums_, tagged->checksum, now);
  if (tagged && std::holds_alternative<dis::Data>(pdu.body))
    note(tagged_by_data_, tagged->entity, now);
  if (const auto* fire = std::get_if<dis::Fire>(&pdu.body))
    note(types_, fire->shot.munition.type, now);
  const auto* state = std::get_if<dis::EntityState>(&pdu.body);
  if (state == nullptr || (state->appearance & appearance::deactivated) != 0) return;
  if (!tagged && !tagged_by_data_.contains(state->id)) note(types_, state->type, now);
  if (state->alternative_type != state->type) note(types_, state->alternative_type, now);
  for (std::size_t i = 0; i < state->parameters.size(); ++i) {
    if (const auto store = state->parameters.attached(i, pdu.header.version))
      note(types_, store->type, now);
  }
}

void Announcements::on_resolved(const EntityType& wanted, const lan::TypeMatch& match, Time now) {
  if (match.type == wanted && wanted != EntityType{} && types_.contains(wanted))
    note(checksums_, match.checksum, now);
}

void Announcements::expire(Time now) {
  if (now < next_expiry_) return;
  next_expiry_ = now + 5s;
  forget_old(checksums_, now);
  forget_old(types_, now);
  forget_old(tagged_by_data_, now);
}

}  // namespace repnet::gateway
