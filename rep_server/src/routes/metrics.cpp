#include <fmt/format.h>
#include <sys/statvfs.h>

#include "routes/exercise_summary.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

/// Prometheus's text format. No text in it comes from the network.
class Exposition {
 public:
  using Series = MetricFamily::Series;

  void counter(std::string_view name, std::string_view help, const Series& series) {
    family(fmt::format("{}_total", name), "counter", help, series);
  }
  void counter(std::string_view name, std::string_view help, std::uint64_t value) {
    counter(name, help, Series{{"", value}});
  }
  void gauge(std::string_view name, std::string_view help, std::uint64_t value) {
    family(name, "gauge", help, {{"", value}});
  }
  void gauge(std::string_view name, std::string_view help, const Series& series) {
    family(name, "gauge", help, series);
  }

  [[nodiscard]] http::Response response() const {
    return http::Response::of_text("text/plain; version=0.0.4; charset=utf-8", text_);
  }

 private:
  void family(std::string_view name, std::string_view type, std::string_view help,
              const Series& series) {
    text_ += fmt::format("# HELP repnet_{0} {1}\n# TYPE repnet_{0} {2}\n", name, help, type);
    for (const auto& [labels, value] : series) {
      text_ += fmt::format("repnet_{}{} {}\n", name, labels, value);
    }
  }

  std::string text_;
};

}  // namespace

http::Response get_metrics(ServerContext& context) {
  const ExerciseSummary summary = ExerciseSummary::take(context);
  const Metrics& metrics = context.metrics;
  Exposition out;
  out.gauge("representations", "Representations held whole.", context.catalogue.size());
  out.gauge("store_bytes", "Size of the store's blobs.", metrics.store_bytes);
  if (const auto& quota = context.options.quota_bytes)
    out.gauge("quota_bytes", "The quota.", *quota);
  out.gauge("entities", "Entities heard lately.", summary.snapshot.entities.size());
  out.gauge("unmodelled_types", "Entity types in the exercise that have no model.",
            summary.unmodelled().size());
  out.gauge("transfers", "Representations on their way in.", summary.snapshot.transfers.size());
  out.gauge("unwritten", "Representations that the disk has refused some of.",
            summary.snapshot.unwritten);
  out.counter("hits", "Requests that the store could answer.",
              {{R"({via="lan"})", metrics.lan_hits}, {R"({via="http"})", metrics.http_hits}});
  out.counter("misses", "Requests for what was not held.",
              {{R"({via="lan"})", metrics.lan_misses}, {R"({via="http"})", metrics.http_misses}});
  out.counter("saved_bytes", "Blob bytes sent from the store, sparing hosts and upstream.",
              metrics.saved_bytes);
  out.counter(
      "model_sent_bytes", "Bytes of blobs and first pictures sent, without overheads.",
      {{R"({via="lan"})", metrics.lan_model_bytes}, {R"({via="http"})", metrics.http_model_bytes}});
  out.counter("pushes", "Pushes of new representations, and refusals.",
              {{R"({outcome="accepted"})", metrics.pushes_accepted},
               {R"({outcome="refused"})", metrics.pushes_refused}});
  out.counter("evictions", "Representations evicted for the quota.", metrics.evictions);
  out.counter("scrubs", "Finished passes over the store.", metrics.scrubs);
  out.counter("scrubbed_bytes", "Bytes found sound by the scrub.", metrics.scrubbed_bytes);
  out.counter("damaged_files", "Files found damaged on disk.", metrics.damaged_files);
  out.gauge("http_connections", "Open HTTP connections.", metrics.http_connections);
  out.counter("http_responses", "HTTP responses, by class of status.",
              {{R"({code="2xx"})", metrics.http_responses[2]},
               {R"({code="3xx"})", metrics.http_responses[3]},
               {R"({code="4xx"})", metrics.http_responses[4]},
               {R"({code="5xx"})", metrics.http_responses[5]}});
  out.counter("http_sent_bytes", "HTTP bytes sent, headers included.", metrics.http_bytes_sent);
  if (context.upstream != nullptr) {
    out.counter("upstream_blobs", "Blobs fetched from upstream.",
                context.upstream->blobs_fetched());
    out.counter("upstream_bytes", "Blob bytes from upstream.", context.upstream->bytes_fetched());
  }
  for (const MetricFamily& extra : summary.snapshot.extra_metrics) {
    extra.is_counter ? out.counter(extra.name, extra.help, extra.series)
                     : out.gauge(extra.name, extra.help, extra.series);
  }
  for (const TrafficCounter& counter : traffic_counters) {
    out.counter(fmt::format("lan_{}", counter.name), "A count of the LAN protocol.",
                summary.snapshot.traffic.*counter.count);
  }
  return out.response();
}

std::optional<Error> store_fault(const ServerContext& context, bool has_unwritten) {
  struct statvfs disk{};
  if (!Store::exists(context.store().folder()) ||
      ::statvfs(context.store().folder().c_str(), &disk) != 0) {
    return Error{.cause = "the store is gone",
                 .remedy = "mount its disk again, or restore its folder from a backup"};
  }
  if ((disk.f_flag & ST_RDONLY) != 0) {
    return Error{.cause = "the store is read-only",
                 .remedy = "check its disk, and mount it for writing"};
  }
  if (disk.f_blocks > 0 && disk.f_bavail == 0) {
    return Error{.cause = "the disk is full",
                 .remedy = "make room with 'repnet rm' or 'repnet gc', and set a --quota"};
  }
  if (!has_unwritten) return std::nullopt;
  return Error{.cause = "some models could not be written to the store",
               .remedy = "the server's log says why, and meanwhile they are served from memory"};
}

http::Response get_health(ServerContext& context) {
  // If the LAN's thread is stuck, no answer is the right one.
  const auto [has_unwritten, outage] = context.driver.call([&node = context.node](Time) {
    return std::pair{!node.coordinator().unwritten().empty(), node.outage()};
  });
  std::string fault;
  if (outage) {
    fault = outage->message() + "\n";
  } else if (const std::optional<Error> failed = store_fault(context, has_unwritten)) {
    fault = failed->cause + "\n";
  }
  auto response = http::Response::of_text("text/plain", fault.empty() ? "ok\n" : fault);
  if (!fault.empty()) response.status = 503;
  return response;
}

}  // namespace repnet::server::routes
