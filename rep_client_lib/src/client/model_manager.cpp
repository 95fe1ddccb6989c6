#include "client/model_manager.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include "client/interest.hpp"
#include "repnet/appearance_fields.hpp"

namespace repnet::client {
namespace {

/// What nobody uses is remembered this long, since entities often come back.
constexpr Duration memory_span = std::chrono::seconds{30};
/// Less, if nothing came of it, so that made-up checksums and types do not pile up.
constexpr Duration fruitless_memory_span = std::chrono::seconds{1};
/// On one entity. Each costs a search, and one PDU could name 255.
constexpr std::size_t max_store_types = 16;

/// What the first picture is asked for by, since a responder does not know the entity's type.
std::uint32_t state_bits(const Entity& entity) {
  return appearance::as_platform(entity.appearance, entity.type);
}

}  // namespace

void ModelManager::Group::leave(EntityRecord& record, Time now) {
  members.erase(&record);
  last_left = now;
}

bool ModelManager::Group::is_abandoned(bool has_model, Time now) const {
  return !is_wanted() && now - last_left > (has_model ? memory_span : fruitless_memory_span);
}

ModelManager::ModelManager(lan::Node& node, const ClientOptions& options, lan::BlobCache& cache,
                           const Sources& sources, Mailbox& mailbox)
    : fetch_everything_{options.fetch_everything},
      stores_left_{options.limits.entities},
      mailbox_{mailbox},
      coordinator_{node, cache, *this, sources},
      matcher_{node, cache.store(), sources, options.stand_ins,
               std::bind_front(&ModelManager::on_type_matched, this)},
      drawables_{node, cache, options, *this},
      planner_{drawables_.sizes(), options.images_by_range},
      lod_selector_{drawables_, planner_, mailbox, options} {
  if (!options.senses.maps) coordinator_.decline_maps();
}

void ModelManager::review(EntityRecord& record, Time now) {
  choose_representation(record, now);
  if (!record.representation) {
    carry_stores(record, nullptr, now);
    return lod_selector_.clear(record, now);
  }
  ModelRecord& model = models_.at(*record.representation);
  if (const lan::PartialRepresentation* partial = coordinator_.partial(*record.representation)) {
    lod_selector_.select(record, *partial, viewpoints_of(record), model.needs, now);
    carry_stores(record, &partial->root.description(), now);
    want_blobs(*partial, model, now);
  }
}

void ModelManager::carry_stores(EntityRecord& carrier, const Description* description, Time now) {
  Entity& entity = carrier.entity;
  if (entity.attached.empty() && entity.stores.empty()) return;

  std::vector<CarriedStore> stores;
  for (const dis::AttachedPart& part : entity.attached) {
    if (description == nullptr) break;
    if (description->station(part.station) != nullptr) {
      stores.push_back({part.station, part.type});
    } else {
      warn_of_station(carrier, part.station, now);
    }
  }
  const auto place = [](const CarriedStore& store) { return std::pair{store.station, store.type}; };
  if (std::ranges::equal(stores, entity.stores, {}, place, place)) return;
  entity.stores = std::move(stores);
  mailbox_.note_change(carrier);

  const auto type_of = [](const EntityRecord& record) { return record.entity.type; };
  stores_left_ += carrier.stores.remove_if([&](EntityRecord& record) {
    if (std::ranges::count(entity.stores, type_of(record), &CarriedStore::type) > 0) return false;
    release(record, now);
    return true;
  });
  for (const CarriedStore& store : entity.stores) {
    if (carrier.stores.size() == max_store_types || stores_left_ == 0) break;
    if (std::ranges::count(carrier.stores, store.type, type_of) > 0) continue;
    --stores_left_;
    review(
        carrier.stores.emplace_back(EntityRecord{.entity = {{.id = entity.id, .type = store.type}},
                                                 .source = carrier.source,
                                                 .carrier = &carrier}),
        now);
  }
  lod_selector_.list_stores(carrier);
}

void ModelManager::warn_of_station(const EntityRecord& carrier, std::uint32_t station, Time now) {
  if (carrier.is_stand_in || carrier.entity.guise ||
      std::exchange(models_.at(*carrier.representation).has_lacked_a_station, true)) {
    return;
  }
  on_fault(
      {Errc::not_found, to_string(*carrier.representation),
       fmt::format("{} carries a store on station {}, which its model lacks, so that is not drawn",
                   to_string(carrier.entity.id), station),
       "give the model a [[station]] of that number"},
      now);
}

void ModelManager::choose_representation(EntityRecord& record, Time now) {
  const Entity& entity = record.entity;
  const EntityType type = entity.guise.value_or(entity.type);
  const bool is_announced = entity.checksum && !entity.guise;
  if (is_announced || record.resolving != type) leave_type(record, now);
  if (is_announced) {
    record.is_stand_in = false;
    return use(record, entity.checksum, now);
  }
  record.resolving = type;
  types_[type].members.insert(&record);
  const auto match = matcher_.match(type);
  if (!match && (fetch_everything_ || is_in_range(record.located(), viewpoints_of(record), now))) {
    matcher_.want(type, {.appearance = state_bits(entity), .source = record.source}, now);
  }
  record.is_stand_in = match && match->type != type;
  use(record, match ? std::optional{match->checksum} : std::nullopt, now);
}

void ModelManager::use(EntityRecord& record, std::optional<Checksum> checksum, Time now) {
  const std::optional<Checksum> before = std::exchange(record.representation, checksum);
  if (before && before != checksum) {
    ModelRecord& left = models_.at(*before);
    left.leave(record, now);
    if (left.asked_for == record.entity.id) left.asked_for.reset();
  }
  if (!checksum) return;
  ModelRecord& model = models_[*checksum];
  model.members.insert(&record);
  ask_for(record, *checksum, model, now);
}

void ModelManager::leave_type(EntityRecord& record, Time now) {
  if (const auto type = std::exchange(record.resolving, std::nullopt))
    types_.at(*type).leave(record, now);
}

void ModelManager::release(EntityRecord& record, Time now) {
  carry_stores(record, nullptr, now);
  leave_type(record, now);
  use(record, std::nullopt, now);
  lod_selector_.clear(record, now);
}

void ModelManager::ask_for(const EntityRecord& record, Checksum checksum, ModelRecord& model,
                           Time now) {
  // Stay with the first entity while it lasts. Neighbours will have chosen the same one, so only
  // one of the many hosts that may have this model answers.
  if (model.asked_for || model.is_prefetched) return;
  const Entity& entity = record.entity;
  const bool is_wanted =
      fetch_everything_ || is_in_range(record.located(), viewpoints_of(record), now);
  if (std::exchange(model.is_collected, true) && !is_wanted) return;
  if (is_wanted) model.asked_for = entity.id;
  coordinator_.want(checksum,
                    {record.resolving || record.is_loaded() ? dis::EntityId::everyone() : entity.id,
                     is_wanted ? std::optional{state_bits(entity)} : std::nullopt, record.source});
}

void ModelManager::review(Checksum checksum, Time now) {
  const auto found = models_.find(checksum);
  if (found == models_.end()) return;
  ModelRecord& model = found->second;
  const lan::PartialRepresentation* partial = coordinator_.partial(checksum);
  model.needs = {};
  planner_.begin_review(checksum);
  drawables_.withdraw(checksum);
  for (EntityRecord* member : model.members) {
    ask_for(*member, checksum, model, now);
    if (partial == nullptr) continue;
    lod_selector_.select(*member, *partial, viewpoints_of(*member), model.needs, now);
    carry_stores(*member, &partial->root.description(), now);
  }
  planner_.end_review(checksum);
  if (partial != nullptr) want_blobs(*partial, model, now);
  if (!is_decoding(checksum)) report_outcome(checksum, model, now);
}

bool ModelManager::is_decoding(Checksum checksum) const {
  return drawables_.is_decoding(checksum) || planner_.is_ungranted(checksum);
}

void ModelManager::replan(Time now) {
  const MemoryPlanner::Changes changes = planner_.plan(drawables_.bytes_to_plan(), now);
  for (const auto& [checksum, bytes] : changes.short_of_room)
    on_fault(no_room(bytes).in(to_string(checksum)), now);
  for (const Checksum checksum : changes.regranted) review(checksum, now);
}

void ModelManager::report_outcome(Checksum checksum, ModelRecord& model, Time now) {
  if (coordinator_.is_complete(checksum)) {
    const std::optional<RepresentationComplete> news =
        std::exchange(model.completion, std::nullopt);
    const RepresentationComplete complete =
        news.value_or(RepresentationComplete{coordinator_.partial(checksum)->root, true});
    if (!end_prefetches(checksum, complete, now) && news) mailbox_.add({now, *news});
  } else if (coordinator_.is_unwritten(checksum) && !coordinator_.is_busy(checksum)) {
    end_prefetches(checksum, Unavailable{checksum, coordinator_.unwritten().at(checksum)}, now);
  }
}

template <class Outcome>
bool ModelManager::end_prefetches(Checksum checksum, Outcome outcome, Time now) {
  return std::erase_if(prefetches_, [&](const EntityType& type) {
           const auto match = matcher_.match(type);
           if (!match || match->checksum != checksum) return false;
           outcome.prefetched = type;
           outcome.stand_in = match->type != type;
           mailbox_.add({now, outcome});
           return true;
         }) > 0;
}

void ModelManager::want_blobs(const lan::PartialRepresentation& partial, const ModelRecord& model,
                              Time now) {
  const Checksum checksum = partial.root.checksum();
  if (fetch_everything_ || model.is_prefetched) {
    fetch_order_.forget(checksum);
    return coordinator_.want_blobs(checksum, lan::PartialRepresentation::whole(partial.root).held);
  }
  std::uint64_t missing_bytes = 0;
  for (const BlobIndex index : (model.needs.finer - partial.held).members())
    missing_bytes += partial.root.description().blobs[at(index)].size;
  lan::BlobSet wanted = model.needs.basic;
  // Until the disk has been searched nothing is asked for, and much may not be missing after all.
  if (coordinator_.is_looking_on_disk(checksum) ||
      fetch_order_.admit(checksum, model.needs.screen_error, missing_bytes, now)) {
    wanted |= model.needs.finer;
  }
  coordinator_.want_blobs(checksum, std::move(wanted));
}

void ModelManager::sweep(Time now) {
  for (auto entry = types_.begin(); entry != types_.end();) {
    auto& [type, group] = *entry;
    // An entity that was too far off to be matched may have come into range.
    if (!matcher_.match(type) && !viewpoints_.empty()) {
      for (EntityRecord* member : group.members) choose_representation(*member, now);
    }
    const bool is_abandoned = group.is_abandoned(matcher_.match(type).has_value(), now);
    if (is_abandoned) matcher_.forget(type);
    entry = is_abandoned ? types_.erase(entry) : std::next(entry);
  }
  for (auto entry = models_.begin(); entry != models_.end();) {
    const auto& [checksum, model] = *entry++;
    model.is_abandoned(coordinator_.partial(checksum) != nullptr, now) ? forget(checksum)
                                                                       : review(checksum, now);
  }
  drawables_.expire(now);
}

void ModelManager::on_evicted(Checksum checksum) {
  // If it has come back into use since, its blobs are fetched again as they are missed.
  const auto found = models_.find(checksum);
  if (found != models_.end() && !found->second.is_wanted()) forget(checksum);
}

void ModelManager::forget(Checksum checksum) {
  coordinator_.forget(checksum);
  forget_decoded(checksum);
  models_.erase(checksum);
}

void ModelManager::forget_decoded(Checksum checksum) {
  drawables_.forget(checksum);
  planner_.forget(checksum);
  fetch_order_.forget(checksum);
}

void ModelManager::set_trust(const Trust& trust, Time now) {
  for (const Checksum checksum : coordinator_.set_trust(trust)) {
    ModelRecord& model = models_.at(checksum);
    for (EntityRecord* member : model.members) {
      carry_stores(*member, nullptr, now);
      lod_selector_.clear(*member, now);
    }
    model.completion.reset();
    forget_decoded(checksum);
    on_fault({Errc::refused, to_string(checksum),
              "no key that is now trusted has signed it, so it is no longer drawn",
              "have its vendor sign it with a trusted key"},
             now);
  }
  matcher_.set_trust(trust, now);
}

void ModelManager::prefetch(const EntityType& type, Time now) {
  count_call();
  types_[type].is_prefetched = true;
  prefetches_.push_back(type);
  matcher_.want_afresh(type, {.appearance = 0}, now);
  if (matcher_.match(type)) on_type_matched(type, now);
}

void ModelManager::on_type_matched(const EntityType& type, Time now) {
  const auto match = matcher_.match(type);
  if (!match) {
    const std::size_t calls = std::erase(prefetches_, type);
    Unavailable missing{type, matcher_.failure(type)};
    if (calls > 0) missing.prefetched = type;
    for (std::size_t i = 0; i < std::max<std::size_t>(calls, 1); ++i) mailbox_.add({now, missing});
    return;
  }
  const Group& group = types_.at(type);
  if (group.is_prefetched) {
    ModelRecord& model = models_[match->checksum];
    model.is_prefetched = true;
    coordinator_.want(match->checksum, {.appearance = 0});
    coordinator_.restart(match->checksum);
    review(match->checksum, now);
  }
  for (EntityRecord* member : group.members) review(*member, now);
}

void ModelManager::on_progress(const lan::PartialRepresentation& partial, Time now) {
  review(partial.root.checksum(), now);
}

void ModelManager::on_complete(const Root& root, bool from_cache, Time now) {
  models_.at(root.checksum()).completion = {root, from_cache};
  review(root.checksum(), now);
}

void ModelManager::on_unavailable(Checksum checksum, const Error& reason, Time now) {
  const Unavailable missing{checksum, reason};
  if (!end_prefetches(checksum, missing, now)) mailbox_.add({now, missing});
}

void ModelManager::on_fault(const Error& error, Time now) {
  mailbox_.add({now, Warning{error}});
}

void ModelManager::on_decoded(Checksum checksum, const std::optional<Decoder::Failure>& failure,
                              Time now) {
  if (failure) {
    const auto& [error, unreadable, is_malformed] = *failure;
    if (unreadable) coordinator_.lose(*unreadable, now);
    // A blob that is merely gone was evicted, perhaps by another process, and that is no fault.
    if (error.code != Errc::not_found) on_fault(error.in(to_string(checksum)), now);
    if (is_malformed) matcher_.reject(checksum, now);
  }
  // It may have been forgotten while it was being decoded.
  if (!models_.contains(checksum)) drawables_.forget(checksum);
  review(checksum, now);
}

bool ModelManager::expects_untextured() const {
  return std::ranges::any_of(models_, [this](const auto& entry) {
    return !entry.second.members.empty() && coordinator_.partial(entry.first) != nullptr &&
           coordinator_.is_looking_on_disk(entry.first);
  });
}

void ModelManager::on_message(const lan::Message& message, Time now) {
  if (const auto* answer = std::get_if<lan::TypeAnswer>(&message.payload)) {
    matcher_.resolver().on_answer(message.from, *answer, now);
  } else {
    coordinator_.on_message(message, now);
  }
}

void ModelManager::on_request(const lan::Request& request, const Endpoint& source, Time now) {
  matcher_.resolver().on_request(request, source, now);
  coordinator_.on_request(request, source, now);
}

void ModelManager::revive(Time now) {
  matcher_.resolver().revive(now);
  coordinator_.revive(now);
}

Time ModelManager::advance(Time now) {
  if (now >= planner_.due(drawables_.bytes_to_plan())) replan(now);
  // A decode that began under a stale plan might not be wanted by the next.
  const Time next_decode = drawables_.advance(/*may_start=*/!planner_.is_behind(), now);
  const Time next_question = matcher_.advance(now);
  const Time next_fetch = coordinator_.advance(now);
  return std::min({next_decode, next_question, next_fetch,
                   std::max(now, planner_.due(drawables_.bytes_to_plan()))});
}

}  // namespace repnet::client
