#include "boundary.hpp"
#include "options.hpp"
#include "publisher_handle.hpp"
#include "repnet/path_text.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"

using namespace repnet;
using namespace repnet::c;

namespace {

std::vector<dis::ChannelValue> values_of(std::span<const repnet_channel> channels) {
  std::vector<dis::ChannelValue> values;
  for (const repnet_channel& channel : channels) values.push_back({channel.number, channel.value});
  return values;
}

void serve(repnet_publisher& publisher, const StreamedRepresentation& representation,
           uint64_t& checksum, repnet_type* type) {
  const std::vector<EntityType>& types = representation.description().entity_types;
  checksum = publisher.publisher.stream(representation).value;
  if (type != nullptr) *type = to_c(types.empty() ? EntityType{} : types.front());
}

}  // namespace

EntityReport repnet_publisher::report_of(const repnet_entity& entity,
                                         std::span<const repnet_record> parts,
                                         std::span<const repnet_channel> channels,
                                         const repnet_extras& extras) const {
  EntityReport report = from_c(entity, parts, extras, publisher.network().numbering);
  report.channels = values_of(channels);
  return report;
}

int repnet_publisher_open(const char* const* options, repnet_publisher** publisher) {
  return guarded(std::tuple{publisher}, [&]() -> Result<> {
    *publisher = nullptr;
    REPNET_TRY(PublisherOptions parsed, publisher_options(options));
    const auto warnings = std::make_shared<WarningQueue>();
    parsed.log = [warnings](Severity severity, std::string_view line) {
      if (severity == Severity::warning) warnings->add(line);
    };
    REPNET_TRY(Publisher opened, Publisher::open(parsed));
    *publisher = new repnet_publisher{std::move(opened), parsed.limits, warnings};
    return {};
  });
}

void repnet_publisher_close(repnet_publisher* publisher) {
  delete publisher;
}

int repnet_publisher_publish(repnet_publisher* publisher, const char* file, uint64_t* checksum,
                             repnet_type* type) {
  return guarded(std::tuple{publisher, file, checksum}, [&]() -> Result<> {
    REPNET_TRY(const Representation representation, read_rep(to_path(file), publisher->limits));
    serve(*publisher, StreamedRepresentation::of(representation), *checksum, type);
    return {};
  });
}

int repnet_publisher_stream(repnet_publisher* publisher, const char* file, uint64_t* checksum,
                            repnet_type* type) {
  return guarded(std::tuple{publisher, file, checksum}, [&]() -> Result<> {
    REPNET_TRY(const StreamedRepresentation representation,
               stream_rep(to_path(file), publisher->limits));
    serve(*publisher, representation, *checksum, type);
    return {};
  });
}

int repnet_publisher_withdraw(repnet_publisher* publisher, uint64_t checksum) {
  return guarded(std::tuple{publisher}, [&] { publisher->publisher.withdraw({checksum}); });
}

repnet_id repnet_publisher_id(const repnet_publisher* publisher, uint16_t number) {
  return publisher == nullptr ? repnet_id{} : to_c(publisher->publisher.id(number));
}

int repnet_publisher_update(repnet_publisher* publisher, const repnet_entity* entity,
                            const repnet_record* parts, size_t part_count,
                            const repnet_channel* channels, size_t channel_count) {
  const repnet_extras none{};
  return repnet_publisher_update_with(publisher, entity, parts, part_count, channels, channel_count,
                                      &none);
}

int repnet_publisher_update_with(repnet_publisher* publisher, const repnet_entity* entity,
                                 const repnet_record* parts, size_t part_count,
                                 const repnet_channel* channels, size_t channel_count,
                                 const repnet_extras* extras) {
  const std::tuple needed{publisher, entity, extras, unless_empty(parts, part_count),
                          unless_empty(channels, channel_count)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_CHECK(publisher->publisher.update(
        publisher->report_of(*entity, {parts, part_count}, {channels, channel_count}, *extras)));
    return {};
  });
}

int repnet_publisher_remove(repnet_publisher* publisher, repnet_id id) {
  return guarded(std::tuple{publisher}, [&] { publisher->publisher.remove(from_c(id)); });
}

int repnet_publisher_fire(repnet_publisher* publisher, const repnet_shot* shot) {
  return guarded(std::tuple{publisher, shot},
                 [&] { publisher->publisher.send(dis::Fire{from_c(*shot)}); });
}

int repnet_publisher_detonate(repnet_publisher* publisher, const repnet_shot* shot) {
  return guarded(std::tuple{publisher, shot}, [&] {
    publisher->publisher.send(dis::Detonation{.shot = from_c(*shot), .result = shot->result});
  });
}

int repnet_publisher_records(repnet_publisher* publisher, repnet_id id, uint64_t checksum,
                             const repnet_channel* channels, size_t channel_count,
                             repnet_record* records, size_t* count) {
  const std::tuple needed{publisher, unless_empty(channels, channel_count), records, count};
  return guarded(needed, [&]() -> Result<> {
    const std::vector<dis::PartRecord> made = publisher->publisher.records_for(
        from_c(id), {checksum}, values_of({channels, channel_count}));
    if (made.size() > *count) return too_little_room(*count, made.size());
    std::ranges::transform(made, records, [](const dis::PartRecord& record) {
      return repnet_record{record.type, record.value, record.attached_to, record.change};
    });
    *count = made.size();
    return {};
  });
}

const char* repnet_publisher_next_warning(repnet_publisher* publisher) {
  const char* warning = "";
  guarded(std::tuple{publisher}, [&] { warning = publisher->warnings->take().c_str(); });
  return warning;
}

int repnet_publisher_counter(const repnet_publisher* publisher, const char* name, uint64_t* value) {
  return guarded(std::tuple{publisher, name, value}, [&]() -> Result<> {
    REPNET_TRY(*value, traffic_count(publisher->publisher.traffic(), name));
    return {};
  });
}

int repnet_publisher_is_frozen(repnet_publisher* publisher) {
  if (publisher == nullptr) return 0;
  guarded(std::tuple{}, [&] {
    for (const Control control : publisher->publisher.poll()) {
      publisher->is_frozen = control == Control::freeze;
    }
  });
  return publisher->is_frozen ? 1 : 0;
}

int repnet_publisher_is_entity_frozen(repnet_publisher* publisher, repnet_id id) {
  bool is_frozen = false;
  guarded(std::tuple{publisher}, [&] { is_frozen = publisher->publisher.is_frozen(from_c(id)); });
  return is_frozen ? 1 : 0;
}
