#include "repnet/ig/portrait.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "canvas.hpp"
#include "figure.hpp"
#include "font.hpp"
#include "framing.hpp"
#include "looks.hpp"
#include "marking_places.hpp"
#include "markings.hpp"
#include "pictures.hpp"
#include "pose.hpp"
#include "repnet/level_choice.hpp"
#include "repnet/try.hpp"

namespace repnet::ig {
namespace {

constexpr std::uint32_t oversampling = 3;
constexpr std::uint64_t max_sheet_pixels = 100'000'000;

/// Photographs levels of one vehicle, all in one pose and from one place.
class Studio {
 public:
  Studio(const Representation& representation, const PortraitOptions& options)
      : representation_{representation}, options_{options} {}

  /// Frames the shot so that each of these states fits.
  Result<> prepare(std::span<const State> states) {
    REPNET_TRY(pose_, pose_by_name(representation_.description(), options_.settings));
    std::vector<osg::Vec3d> points;
    for (const State& state : states) {
      REPNET_TRY(const Model finest, decode(state, 0));
      gather_points(*finest.mesh, pose_, points);
    }
    REPNET_TRY(framing_, frame_points(points, options_));

    if (!options_.marking.empty() && options_.band == Band::visual) {
      REPNET_TRY(marking_font_, Font::load(Font::Weight::bold));
    }
    REPNET_TRY(canvas_, Canvas::create(options_.width, options_.height, oversampling));
    stage_.emplace(canvas_->viewer());
    stage_->subjects().addChild(&figure_.node());
    stage_->compose(framing_.shot, framing_.ground);
    return {};
  }

  [[nodiscard]] Optics optics() const {
    return {.field_of_view_deg = framing_.shot.field_of_view_deg,
            .pixels = static_cast<double>(options_.height)};
  }

  Result<Image> photograph(const State& state, std::size_t level) {
    REPNET_TRY(const Model model, decode(state, level));
    figure_.dress(builder_.build(model), shows_infrared_skin(state, options_.band));
    if (marking_font_) {
      const Description& description = representation_.description();
      figure_.mark(builder_.build(
          paint_markings(description.markings, guess_marking_places(*model.mesh, description.parts),
                         options_.marking, *marking_font_)));
    }
    figure_.pose(pose_);
    return canvas_->draw();
  }

 private:
  Result<Model> decode(const State& state, std::size_t level) const {
    return decode_level(representation_, levels_for(state, options_.band)[level], options_.limits);
  }

  const Representation& representation_;
  const PortraitOptions& options_;
  std::vector<glm::mat4> pose_;
  Framing framing_;
  std::unique_ptr<Canvas> canvas_;  ///< Before the nodes, which must not outlive its context.
  std::optional<Stage> stage_;
  scene::ShapeBuilder builder_{scene::Shading::linear};
  std::optional<Font> marking_font_;  ///< Absent if there is no marking to paint.
  Figure figure_;
};

/// The portraits of a sheet in a grid, under a title, each with a caption below it.
class Sheet {
 public:
  static Result<Sheet> create(std::size_t columns, std::size_t rows, const PortraitOptions& options,
                              std::string_view title) {
    REPNET_TRY(Font font, Font::load(Font::Weight::regular));
    Sheet sheet{std::move(font), options};
    const std::uint64_t width = gap + columns * sheet.column_pitch_;
    const std::uint64_t height = sheet.title_height() + rows * sheet.row_pitch_;
    if (width * height > max_sheet_pixels) {
      return Error{.code = Errc::limit_exceeded,
                   .cause = fmt::format("the sheet would be {}x{} pixels", width, height),
                   .remedy = "make each picture smaller, or choose one state or one level"};
    }
    sheet.page_ =
        filled(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), paper);
    overlay(sheet.page_, sheet.font_.write(title, sheet.line_ * 3 / 2, ink), gap, gap);
    return sheet;
  }

  void place(std::size_t column, std::size_t row, const Image& portrait, std::string_view heading,
             std::string_view detail) {
    Image cell = filled(portrait.width, row_pitch_ - gap, paper);
    const auto text_top = static_cast<int>(portrait.height + gap / 2);
    overlay(cell, portrait, 0, 0);
    overlay(cell, font_.write(heading, line_, ink), 0, text_top);
    overlay(cell, font_.write(detail, line_, faint_ink), 0, text_top + static_cast<int>(line_));
    overlay(page_, cell, static_cast<int>(gap + column * column_pitch_),
            static_cast<int>(title_height() + row * row_pitch_));
  }

  [[nodiscard]] Image finish() && { return std::move(page_); }

 private:
  static constexpr int gap = 10;
  static constexpr Rgba paper{28, 31, 36, 255};
  static constexpr Rgba ink{240, 242, 245, 255};
  static constexpr Rgba faint_ink{165, 173, 184, 255};

  Sheet(Font font, const PortraitOptions& options)
      : font_{std::move(font)},
        line_{std::max(12U, options.width / 23)},
        column_pitch_{options.width + gap},
        row_pitch_{options.height + 2 * line_ + 2 * gap} {}

  [[nodiscard]] std::uint32_t title_height() const { return line_ * 3 / 2 + 2 * gap; }

  Font font_;
  std::uint32_t line_;
  std::uint32_t column_pitch_;
  std::uint32_t row_pitch_;
  Image page_;
};

}  // namespace

Result<Image> render_portrait(const Representation& representation,
                              const PortraitOptions& options) {
  const Description& description = representation.description();
  REPNET_TRY(const std::size_t position, scene::select_state(description, options.selection));
  const State& state = description.states[position];
  const std::span<const Level> levels = levels_for(state, options.band);
  REPNET_TRY(std::size_t level, scene::select_level(levels, options.selection));

  Studio studio{representation, options};
  REPNET_CHECK(studio.prepare({&state, 1}));
  if (options.range_m && !options.selection.level) {
    level = choose_level(levels, studio.optics(), *options.range_m);
  }
  return studio.photograph(state, level);
}

Result<Image> render_sheet(const Representation& representation, const PortraitOptions& options) {
  const Description& description = representation.description();
  std::span<const State> states = description.states;
  if (options.selection.state) {
    REPNET_TRY(const std::size_t position, scene::select_state(description, options.selection));
    states = states.subspan(position, 1);
  }
  const auto depth = [&](const State& state) { return levels_for(state, options.band).size(); };
  const State& deepest = *std::ranges::max_element(states, {}, depth);
  REPNET_TRY(const std::size_t first,
             scene::select_level(levels_for(deepest, options.band), options.selection));
  const std::size_t columns = options.selection.level ? 1 : depth(deepest);

  REPNET_TRY(Sheet sheet, Sheet::create(columns, states.size(), options, description.name));
  Studio studio{representation, options};
  REPNET_CHECK(studio.prepare(states));
  for (std::size_t row = 0; row < states.size(); ++row) {
    const State& state = states[row];
    for (std::size_t i = first; i < std::min(first + columns, depth(state)); ++i) {
      const Level& level = levels_for(state, options.band)[i];
      REPNET_TRY(const Image portrait, studio.photograph(state, i));
      sheet.place(i - first, row, portrait, describe_look(state, i),
                  fmt::format("{} triangles, error {:.3f} m", level.triangles, level.error_m));
    }
  }
  return std::move(sheet).finish();
}

}  // namespace repnet::ig
