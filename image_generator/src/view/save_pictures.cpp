#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <thread>

#include "canvas.hpp"
#include "repnet/files.hpp"
#include "repnet/ig/viewer.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "view/exercise_view.hpp"

namespace repnet::ig {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t view_oversampling = 2;
constexpr std::size_t max_close_ups = 12;
constexpr Duration default_duration = 6s;  ///< Longer than a heartbeat.
constexpr Duration patience = 5s;          ///< For the levels that one picture needs.

/// One of each look first, then a second of each, and so on.
std::vector<std::string> choose_subjects(std::span<const DrawnEntity> drawn_entities) {
  using Look = std::tuple<EntityType, std::optional<Checksum>, std::size_t, std::uint32_t>;
  std::map<dis::EntityId, Look> vehicles;
  for (const DrawnEntity& drawn : drawn_entities) {
    const Entity& entity = *drawn.entity;
    if (is_munition(entity.type)) continue;
    vehicles[entity.id] = {entity.type, entity.checksum, drawn.shown ? drawn.shown->state : 0,
                           entity.type.is_life_form() ? entity.shown_appearance() : 0};
  }
  std::map<Look, int> counts;
  std::multimap<int, dis::EntityId> ranked;
  for (const auto& [id, look] : vehicles) ranked.emplace(counts[look]++, id);

  std::vector<std::string> subjects;
  for (const auto& [rank, id] : ranked) {
    if (subjects.size() < max_close_ups) subjects.push_back(to_string(id));
  }
  return subjects;
}

/// "1-1-7-sample-tank.png". The name is off the network, so only letters and digits are kept.
std::string file_name(const DrawnEntity& subject) {
  const std::string_view name =
      subject.shown ? subject.shown->description().name : std::string_view{};
  std::string stem;
  for (const char c :
       to_lower(fmt::format("{} {}", to_string(subject.entity->id), name.substr(0, 40)))) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0;
    if (is_plain || !stem.ends_with('-')) stem += is_plain ? c : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem + ".png";
}

class ScreenshotWriter {
 public:
  ScreenshotWriter(Canvas& canvas, ExerciseView& view, const ViewerOptions& options)
      : canvas_{canvas}, view_{view}, options_{options} {}

  void watch() {
    run_until(options_.duration.value_or(default_duration),
              [&] { return view_.situation().is_over || options_.should_stop(); });
  }

  /// An empty `subject` means the overview. One that has left the exercise is passed over.
  Result<> take(const std::string& subject, const std::filesystem::path& folder) {
    view_.camera_controller().follow(subject);
    run_until(patience, [&] { return is_settled() || options_.should_stop(); });
    // The model that has just come may be of another size than what was framed.
    view_.camera_controller().follow(subject);
    view_.prepare(Clock::now());
    const DrawnEntity* found = view_.camera_controller().subject();
    if (found == nullptr && !subject.empty()) return {};

    const std::filesystem::path path = folder / (found ? file_name(*found) : "overview.png");
    REPNET_CHECK(write_png(path, canvas_.draw()));
    options_.on_saved(path);
    return {};
  }

 private:
  /// A checksum that nobody has answered for is not waited for.
  [[nodiscard]] bool is_settled() const {
    return view_.is_sharp() &&
           std::ranges::all_of(view_.situation().fetches,
                               [](const Fetch& fetch) { return fetch.wanted_bytes == 0; });
  }

  template <class Condition>
  void run_until(Duration limit, Condition is_done) {
    const Time deadline = Clock::now() + limit;
    while (true) {
      view_.prepare(Clock::now());
      if (is_done() || Clock::now() >= deadline) return;
      canvas_.idle();
      std::this_thread::sleep_for(15ms);
    }
  }

  Canvas& canvas_;
  ExerciseView& view_;
  const ViewerOptions& options_;
};

}  // namespace

Result<> save_pictures(Feed& feed, const std::filesystem::path& folder,
                       const ViewerOptions& options) {
  REPNET_CHECK(make_folder(folder));
  REPNET_TRY(const auto canvas, Canvas::create(options.width, options.height, view_oversampling));
  REPNET_TRY(const auto view, ExerciseView::create(canvas->viewer(), feed, canvas->oversampling()));
  view->settings().band = options.band;
  view->settings().thermal = options.thermal;
  view->settings().night = options.night;
  view->camera_controller().follow(options.follow);

  ScreenshotWriter screenshots{*canvas, *view, options};
  screenshots.watch();
  if (view->drawn_entities().empty()) {
    return Error{.code = Errc::not_found,
                 .file = view->situation().heading,
                 .cause = "there is no entity to draw",
                 .remedy = "check --interface, --dis and --exercise, or give other --seconds"};
  }
  if (!options.follow.empty()) {
    if (view->camera_controller().subject() != nullptr)
      return screenshots.take(options.follow, folder);
    return Error{.code = Errc::not_found,
                 .cause = fmt::format("no entity has the marking or ID '{}'", options.follow),
                 .remedy = "leave out --follow, and read them off the pictures"};
  }
  REPNET_CHECK(screenshots.take("", folder));
  for (const std::string& subject : choose_subjects(view->drawn_entities())) {
    REPNET_CHECK(screenshots.take(subject, folder));
  }
  return {};
}

}  // namespace repnet::ig
