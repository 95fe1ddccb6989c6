#include "portable/event_report.hpp"

#include <fmt/format.h>

#include "common/network_options.hpp"
#include "portable/figures.hpp"
#include "portable/json.hpp"
#include "repnet/text.hpp"

namespace repnet::cli {
namespace {

struct Line {
  std::string_view event;
  Json fields;
  std::string words;
};

Line line_for(const EntityAnnounced& entity) {
  const std::string checksum = entity.checksum ? to_string(*entity.checksum) : "none";
  return {"entity",
          {{"entity", to_string(entity.id)},
           {"entity_type", to_string(entity.type)},
           {"checksum", entity.checksum ? Json(checksum) : Json{}}},
          fmt::format("{}, type {}, checksum {}", to_string(entity.id), to_string(entity.type),
                      checksum)};
}

Line line_for(const EntityRemoved& entity) {
  return {"removed",
          {{"entity", to_string(entity.id)}, {"timed_out", entity.timed_out}},
          to_string(entity.id) + (entity.timed_out ? ", timed out" : ", withdrawn")};
}

Line line_for(const DrawableChanged& change) {
  const Drawable& drawable = *change.drawable;
  const State& state = drawable.description().states[drawable.state];
  const std::uint32_t triangles =
      (drawable.sensor == Sensor::visual ? state.levels : state.infrared_levels)[drawable.level]
          .triangles;
  return {"drawable",
          {{"entity", to_string(change.id)},
           {"checksum", to_string(drawable.root.checksum())},
           {"level", drawable.level},
           {"triangles", triangles},
           {"stand_in", change.stand_in},
           {"state", state.name}},
          fmt::format("{}, {}{}, {}, level {}, {} triangles", to_string(change.id),
                      drawable.description().name, change.stand_in ? " (stand-in)" : "", state.name,
                      drawable.level, triangles)};
}

Line line_for(const RepresentationComplete& complete) {
  const Root& root = complete.root;
  return {
      "complete",
      {{"checksum", to_string(root.checksum())},
       {"from_cache", complete.from_cache},
       {"name", root.description().name},
       {"bytes", root.total_bytes()}},
      fmt::format("{}, {}, {}{}", to_string(root.checksum()), root.description().name,
                  format_bytes(root.total_bytes()), complete.from_cache ? ", from the cache" : "")};
}

Line line_for(const Unavailable& unavailable) {
  const char* key =
      std::holds_alternative<Checksum>(unavailable.subject) ? "checksum" : "entity_type";
  const std::string subject =
      std::visit([](const auto& named) { return to_string(named); }, unavailable.subject);
  return {"unavailable",
          {{key, subject}, {"reason", unavailable.reason.cause}},
          unavailable.reason.message()};
}

Line line_for(std::string_view event, const dis::Shot& shot) {
  return {
      event,
      {{"shooter", to_string(shot.shooter)},
       {"target", to_string(shot.target)},
       {"munition", to_string(shot.munition.type)}},
      fmt::format("from {}, munition {}", to_string(shot.shooter), to_string(shot.munition.type))};
}

Line line_for(const dis::Fire& fire) {
  return line_for("fire", fire.shot);
}

Line line_for(const dis::Detonation& detonation) {
  Line line = line_for("detonation", detonation.shot);
  line.fields["result"] = detonation.result;
  return line;
}

Line line_for(const Warning& warning) {
  const Error& error = warning.error;
  return {
      "warning", {{"code", to_string(error.code)}, {"message", error.message()}}, error.message()};
}

Line line_for(const ReplayEnded& ended) {
  return {"replayed", {{"whole", !ended.error}}, ended.error ? "up to the damage" : "to the end"};
}

void print_line(const Line& line, Duration elapsed, bool as_json) {
  const double seconds = std::max(to_seconds(elapsed), 0.0);
  if (as_json) {
    Json object{{"t", rounded(seconds, 4)}, {"event", line.event}};
    object.update(line.fields);
    print_json(object);
  } else {
    fmt::print("{:9.3f}  {:<12}{}\n", seconds, line.event, printable(line.words));
    static_cast<void>(std::fflush(stdout));
  }
}

}  // namespace

void EventReport::print_listening(const NetworkOptions& network) const {
  print_line({"listening", Json::object(), describe(network)}, {}, as_json_);
}

void EventReport::print(const Event& event) const {
  print_line(std::visit([](const auto& what) { return line_for(what); }, event.what),
             event.time - start_, as_json_);
}

void EventReport::print_summary(const Traffic& traffic) const {
  Line line{"summary", {}, describe(traffic)};
  for (const auto& [name, count] : traffic_counters) line.fields[name] = traffic.*count;
  print_line(line, Clock::now() - start_, as_json_);
}

}  // namespace repnet::cli
