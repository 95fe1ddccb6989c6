#include "repnet/sound/mixer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

#include "absorber.hpp"
#include "latest.hpp"
#include "repnet/detail/platform/compiler.hpp"
#include "trail.hpp"

namespace repnet::sound {
namespace {

constexpr int frames = Mixer::block_frames;
constexpr double block_s = double{frames} / Clip::rate_hz;
constexpr double forever = std::numeric_limits<double>::infinity();
constexpr double max_mach = 0.9;
constexpr double max_pascals = 1e5;  // 194 dB, a whole atmosphere.
constexpr double max_pitch = 16;
constexpr int floats_a_cache_line = 16;
/// A source out to one side is 6.6 dB louder in that ear, and the power of the two is constant.
constexpr double pan_radians = 0.35;

glm::dvec3 subsonic(const glm::dvec3& velocity, double sound_speed) {
  return velocity / std::max(1.0, glm::length(velocity) / (max_mach * sound_speed));
}

/// False too for a vector that is not a number.
bool is_bounded(const glm::dvec3& vector) {
  return glm::length(vector) < 1e12;
}

std::optional<Source> usable(Source source, double sound_speed) {
  if (!is_bounded(source.position) || !is_bounded(source.velocity) ||
      !std::isfinite(source.pascals + source.pitch)) {
    return std::nullopt;
  }
  source.velocity = subsonic(source.velocity, sound_speed);
  source.pascals = std::clamp(source.pascals, 0.0, max_pascals);
  source.pitch = std::clamp(source.pitch, 1 / max_pitch, max_pitch);
  return source;
}

using Taps = std::array<float, 4>;

Taps taps_across_ends(const Clip& clip, std::ptrdiff_t from) {
  const std::ptrdiff_t length = std::ssize(clip.samples);
  Taps taps{};
  for (float& tap : taps) {
    if (clip.loops && (from < 0 || from >= length)) from = (from + length) % length;
    if (from >= 0 && from < length) tap = clip.samples[from];
    ++from;
  }
  return taps;
}

/// Reads a clip from `position`, in samples, advancing by `step` for each frame. It interpolates
/// by Catmull and Rom's cubic. Outside a one-shot there is silence.
REPNET_WIDEST_VECTORS void resample(const Clip& clip, double position, double step, Block& out) {
  const double start = std::floor(position);
  const auto first = static_cast<std::ptrdiff_t>(start);
  const auto length = static_cast<std::ptrdiff_t>(clip.samples.size());

  // Three passes, so that the compiler can vectorise the first and the last.
  std::array<int, frames> offsets;
  Block fractions;
  for (int i = 0; i < frames; ++i) {
    const double place = position - start + step * i;
    offsets[i] = static_cast<int>(place);
    fractions[i] = static_cast<float>(place - offsets[i]);
  }

  std::array<Taps, frames> taps;
  if (first >= 1 && first + offsets.back() + 3 <= length) [[likely]] {
    const float* samples = &clip.samples[first - 1];
    // Hundreds of clips do not fit the cache, and each is read in too short a run to be foreseen.
    for (int i = 0; i < offsets.back(); i += floats_a_cache_line) REPNET_PREFETCH(samples + i);
    for (int i = 0; i < frames; ++i) std::memcpy(&taps[i], samples + offsets[i], sizeof(Taps));
  } else {
    for (int i = 0; i < frames; ++i) taps[i] = taps_across_ends(clip, first - 1 + offsets[i]);
  }

  for (int i = 0; i < frames; ++i) {
    const auto& [a, b, c, d] = taps[i];  // A copy would keep the loop from being vectorised.
    const float t = fractions[i];
    out[i] = b + 0.5F * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  }
}

struct Order {
  Source source;
  bool stops = false;
};

/// One voice. The controlling thread owns it while it is not busy, and the mixing thread while it
/// is, so that the mixing thread never frees a clip.
struct Slot {
  std::atomic<bool> is_busy{false};
  Latest<Order> orders;
  std::shared_ptr<const Clip> clip;
  Mixer::Onset onset = Mixer::Onset::now;

  // The controlling thread's alone.
  std::uint32_t generation = 0;
  Order last_order;

  // The mixing thread's alone.
  struct Playback {
    std::optional<double> started_s;
    double stopped_s = forever;
    std::optional<double> position;  ///< In the clip, once its sound has arrived.
    Reception reception;
  } playback;
  Trail trail;
};

}  // namespace

struct Mixer::State {
  State(std::size_t voices, const Air& air)
      : sound_speed{speed_of_sound(air)}, slots(voices), absorber{air} {}

  Slot* slot_of(Voice voice) {
    if (voice.slot >= slots.size()) return nullptr;
    Slot& slot = slots[voice.slot];
    return slot.generation == voice.generation && !slot.last_order.stops ? &slot : nullptr;
  }

  void mix_block() {
    if (const Listener* news = listeners.read()) listener = *news;
    // Looking ahead by the filters' delay cancels it.
    const double ahead_s = block_s + double{Absorber::delay_frames} / Clip::rate_hz;
    Listener at_end = listener;
    at_end.position += listener.velocity * ahead_s;
    for (Slot& slot : slots) {
      if (!slot.is_busy.load(std::memory_order_acquire)) continue;
      take_order(slot);
      if (render(slot, slot.trail.arrival(time_s + ahead_s, at_end, sound_speed))) continue;
      slot.playback = {};
      slot.trail.clear();
      slot.is_busy.store(false, std::memory_order_release);
    }
    absorber.finish(block);
    listener.position += listener.velocity * block_s;
    time_s += block_s;
  }

  void take_order(Slot& slot) const {
    const Order* order = slot.orders.read();
    if (order == nullptr) return;
    slot.trail.record(time_s, order->source);
    if (!slot.playback.started_s) slot.playback.started_s = time_s;
    if (order->stops) slot.playback.stopped_s = time_s;
  }

  /// `heard` is for the end of the block. Returns whether the voice goes on.
  bool render(Slot& slot, const Arrival& heard) {
    const Clip& clip = *slot.clip;
    Slot::Playback& playback = slot.playback;
    const auto length = static_cast<double>(clip.samples.size());
    const bool has_stopped = heard.left_at_s >= playback.stopped_s;
    const double gain =
        has_stopped ? 0 : heard.pascals / (clip.rms * std::max(heard.distance_m, 1.0));
    const double angle =
        std::numbers::pi / 4 + pan_radians * glm::dot(heard.direction, listener.right);
    const Reception reception{heard.distance_m,
                              static_cast<float>(std::numbers::sqrt2 * gain * std::cos(angle)),
                              static_cast<float>(std::numbers::sqrt2 * gain * std::sin(angle))};

    if (!playback.position) {
      const double age_s = heard.left_at_s - *playback.started_s;
      if (age_s < 0 && slot.onset == Onset::now) return true;
      // Loops fade in, each from a place of its own, or a column of like vehicles would be in step.
      const auto number = static_cast<double>(&slot - slots.data());
      playback.position = clip.loops ? std::fmod(number * std::numbers::phi, 1) * length
                                     : std::min(age_s * Clip::rate_hz - frames, 0.0) * heard.pitch;
      if (!clip.loops) playback.reception = reception;
    }
    if (gain > 0 || playback.reception.left > 0) {
      resample(clip, *playback.position, heard.pitch, samples);
      absorber.add(samples, std::exchange(playback.reception, reception), reception);
    }
    *playback.position += frames * heard.pitch;
    if (clip.loops) playback.position = std::fmod(*playback.position, length);
    return !has_stopped && *playback.position < length;
  }

  const double sound_speed;
  std::vector<Slot> slots;
  Latest<Listener> listeners;

  // The mixing thread's alone.
  Absorber absorber;
  Listener listener;
  double time_s = 0;
  Block samples{};
  std::array<float, 2 * block_frames> block{};
  std::span<const float> unread;
};

Mixer::Mixer(std::size_t voices, const Air& air) : state_{std::make_unique<State>(voices, air)} {}
Mixer::~Mixer() = default;

std::optional<Mixer::Voice> Mixer::play(std::shared_ptr<const Clip> clip, const Source& source,
                                        Onset onset) {
  constexpr float silence = 1e-6F;
  const std::optional<Source> checked = usable(source, state_->sound_speed);
  if (!checked || !clip || !(clip->rms > silence)) return std::nullopt;
  for (std::uint32_t i = 0; i < state_->slots.size(); ++i) {
    Slot& slot = state_->slots[i];
    if (slot.is_busy.load(std::memory_order_acquire)) continue;
    slot.onset = clip->loops ? onset : Onset::now;
    slot.clip = std::move(clip);
    slot.last_order = {*checked};
    slot.orders.write(slot.last_order);
    slot.is_busy.store(true, std::memory_order_release);
    return Voice{i, ++slot.generation};
  }
  return std::nullopt;
}

void Mixer::update(Voice voice, const Source& source) {
  Slot* slot = state_->slot_of(voice);
  const std::optional<Source> checked = usable(source, state_->sound_speed);
  if (slot == nullptr || !checked) return;
  slot->last_order.source = *checked;
  slot->orders.write(slot->last_order);
}

void Mixer::stop(Voice voice) {
  Slot* slot = state_->slot_of(voice);
  if (slot == nullptr) return;
  slot->last_order.stops = true;
  slot->orders.write(slot->last_order);
}

void Mixer::set_listener(const Listener& listener) {
  if (!is_bounded(listener.position) || !is_bounded(listener.velocity) ||
      !is_bounded(listener.right))
    return;
  state_->listeners.write(
      {listener.position, subsonic(listener.velocity, state_->sound_speed), listener.right});
}

std::size_t Mixer::voices() const noexcept {
  return state_->slots.size();
}

std::size_t Mixer::busy_voices() const noexcept {
  return std::ranges::count_if(state_->slots, [](const Slot& slot) { return slot.is_busy.load(); });
}

void Mixer::mix(std::span<float> stereo) noexcept {
  State& state = *state_;
  while (!stereo.empty()) {
    if (state.unread.empty()) {
      state.mix_block();
      state.unread = state.block;
    }
    const std::size_t count = std::min(stereo.size(), state.unread.size());
    std::copy_n(state.unread.begin(), count, stereo.begin());
    state.unread = state.unread.subspan(count);
    stereo = stereo.subspan(count);
  }
}

}  // namespace repnet::sound
