#include "client/drawable_cache.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace repnet::client {
namespace {

constexpr Duration retry_interval = std::chrono::milliseconds{5};
/// A steady stream of newcomers must not keep the nearest vehicle blurred.
constexpr Duration longest_wait_for_untextured = std::chrono::seconds{2};

/// The rows of a map or a set of keys that are of one representation.
template <class Keyed>
auto rows_of(Keyed& keyed, Checksum checksum) {
  const auto first = keyed.lower_bound({checksum});
  const auto last =
      checksum.value == UINT64_MAX ? keyed.end() : keyed.lower_bound({{checksum.value + 1}});
  return std::ranges::subrange{first, last};
}

template <class Keyed>
void erase_rows(Keyed& keyed, Checksum checksum) {
  const auto rows = rows_of(keyed, checksum);
  keyed.erase(rows.begin(), rows.end());
}

}  // namespace

DrawableCache::DrawableCache(lan::Node& node, const lan::BlobCache& blobs,
                             const ClientOptions& options, Listener& listener)
    : listener_{listener},
      decoder_{blobs, node.limits(), options.texture_form},
      sizes_{options},
      context_{node, decoder_, sizes_, options.senses.maps,
               std::min<std::uint64_t>(options.memory_bytes, 1ULL << 50)},
      store_{node},
      assets_{node, blobs, options.memory_bytes / 4,
              std::bind_front(&Listener::on_decoded, &listener)} {}

std::uint64_t DrawableCache::bytes_to_plan() const {
  // Images go by halves of a side, so the size before or after takes a quarter as much again.
  return (context_.budget_bytes - std::min(context_.budget_bytes, assets_.bytes())) / 5 * 4;
}

bool DrawableCache::is_broken(DrawableKey key) const {
  key.max_image_side = 0;
  return broken_.contains(key);
}

void DrawableCache::request(const Root& root, const DrawableKey& key, const Urgency& urgency,
                            const Drawable* replaces) {
  if (running_ == key || is_broken(key)) return;
  if (key.level == key.coarsest(root.description()) &&
      key.levels(root.description()).back().images().empty()) {
    if (first_pictures_.insert(key).second) start(root, key, 0);
    return;
  }
  Request& request = requests_.try_emplace(key, Request{root, urgency}).first->second;
  request.urgency = std::max(request.urgency, urgency);
  request.frees_memory =
      request.frees_memory || (replaces != nullptr && decoded_bytes(replaces->model) >
                                                          total_bytes(sizes_.footprint(root, key)));
  next_try_ = long_ago;
}

void DrawableCache::withdraw(Checksum checksum) {
  erase_rows(requests_, checksum);
}

Time DrawableCache::advance(bool may_start, Time now) {
  if (running_ || requests_.empty() || !may_start) return never;
  if (now < next_try_) return next_try_;
  next_try_ = now + retry_interval;
  store_.release(now);
  start_next(now);
  return running_ ? never : next_try_;
}

void DrawableCache::start_next(Time now) {
  std::vector<Requests::iterator> queue;
  queue.reserve(requests_.size());
  for (auto next = requests_.begin(); next != requests_.end(); ++next) queue.push_back(next);
  std::ranges::stable_sort(queue, std::greater{},
                           [](const Requests::iterator& one) { return one->second.urgency; });
  if (awaits_untextured(queue.front()->second, now)) return;
  if (try_to_start(queue.front(), Fit::while_working, now)) return;

  for (const Requests::iterator request : std::views::reverse(queue)) {
    if (request->second.frees_memory && try_to_start(request, Fit::when_done, now)) return;
  }
  for (const Requests::iterator request : queue) {
    if (try_to_start(request, Fit::when_done, now)) return;
  }
  for (const Requests::iterator request : std::views::reverse(queue)) {
    if (blocked_.insert(request->first).second)
      return listener_.on_decoded(request->first.checksum, std::nullopt, now);
  }
  next_try_ = never;  // Until the next review asks again.
}

bool DrawableCache::awaits_untextured(const Request& next, Time now) {
  if (next.urgency.is_untextured) return false;
  if (first_pictures_.empty() && !listener_.expects_untextured()) {
    awaiting_since_ = never;
    return false;
  }
  awaiting_since_ = std::min(awaiting_since_, now);
  return now - awaiting_since_ < longest_wait_for_untextured;
}

bool DrawableCache::try_to_start(Requests::iterator request, Fit fit, Time now) {
  const DrawableKey key = request->first;
  const Root root = request->second.root;
  const Footprint footprint = sizes_.footprint(root, key);
  const std::uint64_t room =
      context_.budget_bytes - std::min(context_.budget_bytes, assets_.bytes());
  const std::uint64_t roomy = room - std::min(room, DecodeJob::working_bytes(context_, root, key));
  // The work may pass the budget by a sixteenth, or by more if the plan could not be met otherwise.
  const std::uint64_t stretched = std::clamp(roomy + room / 16, bytes_to_plan(), room);
  if (store_.shown().bytes_with(footprint) > (fit == Fit::when_done ? stretched : roomy))
    return false;

  store_.evict_for(footprint, roomy, now);
  const std::uint64_t bytes = store_.resident().bytes_with(footprint);
  if (bytes > roomy && store_.is_retiring()) return true;
  requests_.erase(request);
  blocked_.erase(key);
  running_ = key;
  start(root, key, room - std::min(room, bytes));
  return true;
}

void DrawableCache::start(const Root& root, const DrawableKey& key, std::uint64_t spare_bytes) {
  DecodeJob::start(context_, root, key, spare_bytes,
                   std::bind_front(&DrawableCache::finish, this, root, key));
}

void DrawableCache::finish(const Root& root, const DrawableKey& key, DecodeJob::Outcome outcome,
                           Time now) {
  const bool is_first_picture = first_pictures_.erase(key) > 0;
  if (!is_first_picture) running_.reset();
  next_try_ = long_ago;
  if (outcome.failure && !outcome.failure->unreadable) {
    DrawableKey whole = key;
    whole.max_image_side = 0;
    broken_.insert(whole);
  }
  if (outcome.model) {
    store_.insert({root, key.state, key.level, key.sensor, *std::move(outcome.model),
                   key.configuration, key.max_image_side},
                  sizes_.footprint(root, key), now);
  }
  listener_.on_decoded(key.checksum, outcome.failure, now);
  if (!outcome.model) return;
  if (!is_first_picture) ++decodes_;
  if (!is_first_picture && !store_.is_shown(key)) ++unused_decodes_;
  // It may be larger than was thought, and a first picture has had no room made for it.
  store_.evict_for({}, context_.budget_bytes - std::min(context_.budget_bytes, assets_.bytes()),
                   now);
}

void DrawableCache::expire(Time now) {
  store_.expire(now);
  std::erase_if(blocked_, [this](const DrawableKey& key) { return !requests_.contains(key); });
}

void DrawableCache::forget(Checksum checksum) {
  assets_.forget(checksum);
  store_.forget(checksum);
  sizes_.forget(checksum);
  withdraw(checksum);
  erase_rows(broken_, checksum);
}

bool DrawableCache::is_decoding(Checksum checksum) const {
  const auto is_due = [this](const auto& request) { return !is_blocked(request.first); };
  return (running_ && running_->checksum == checksum) ||
         !rows_of(first_pictures_, checksum).empty() ||
         std::ranges::any_of(rows_of(requests_, checksum), is_due) || assets_.is_decoding(checksum);
}

}  // namespace repnet::client
