#include "repnet/ig/portrait.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <list>
#include "canvas.hpp"
#include "entity_node.hpp"
#include "font.hpp"
#include "framing.hpp"
#include "heat_paint.hpp"
#include "light_renderer.hpp"
#include "looks.hpp"
#include "markings.hpp"
#include "pictures.hpp"
#include "pose.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/level_choice.hpp"
#include "repnet/marking_places.hpp"
#include "repnet/scene/axes.hpp"
#include "repnet/still.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::ig {
namespace {

constexpr std::uint32_t oversampling = 3;
constexpr std::uint64_t max_sheet_pixels = 100'000'000;

/// Whether the setting names the zone, or the zone's channel.
bool heats(const Setting& setting, const Zone& zone, const Description& description) {
  const auto channel = std::ranges::find(description.channels, zone.channel, &Channel::number);
  const std::string name = to_lower(setting.name);
  return name == to_lower(zone.name) ||
         (channel != description.channels.end() && name == to_lower(channel->name));
}

/// The settings that are not temperatures, once those have been checked.
Result<std::vector<Setting>> settings_of_parts(std::vector<Setting> settings,
                                               const Description& description) {
  constexpr double hottest_k = 5000;
  for (const Zone& zone : infrared::zones_of(description)) {
    const auto is_temperature = [&](const Setting& one) { return heats(one, zone, description); };
    for (const Setting& setting : settings) {
      if (!is_temperature(setting) || (setting.value > 0 && setting.value <= hottest_k)) continue;
      return Error{.cause = fmt::format("zone '{}' cannot be at {} K", zone.name, setting.value),
                   .remedy = fmt::format("give kelvin, above 0 and up to {}", hottest_k)};
    }
    std::erase_if(settings, is_temperature);
  }
  return settings;
}

/// The options, with the appearance fields among their settings moved into their selection.
Result<PortraitOptions> with_appearance(PortraitOptions options, const Description& description) {
  REPNET_TRY(options.selection.appearance,
             take_appearance(description, options.selection.appearance, options.settings));
  return options;
}

Result<const Station*> station_named(const Description& description, const std::string& name) {
  std::vector<std::string> names;
  for (const Station& station : description.stations) {
    if (to_lower(station.name) == to_lower(name) || std::to_string(station.number) == name)
      return &station;
    names.push_back(fmt::format("{} ({})", station.number, station.name));
  }
  return Error{.code = Errc::not_found,
               .cause = fmt::format("there is no station '{}'", name),
               .remedy = names.empty() ? "this vehicle has none"
                                       : fmt::format("give one of {}", fmt::join(names, ", "))};
}

/// Photographs levels of one vehicle, all in one pose and from one place.
class PortraitRenderer {
 public:
  PortraitRenderer(const Representation& representation, const PortraitOptions& options,
                   bool measures = false)
      : representation_{representation}, options_{options}, measures_{measures} {}

  /// Frames the shot so that each of these states fits.
  Result<> prepare(std::span<const State> states) {
    const Description& description = representation_.description();
    REPNET_TRY(const auto settings, settings_of_parts(options_.settings, description));
    const std::optional<std::uint32_t>& bits = options_.selection.appearance;
    const AppearanceSpan lasting{bits.value_or(appearance::at_rest(description.conditions_type()))};
    REPNET_TRY(assets_.animations, decode_clips(representation_, lasting.bits, options_.limits));
    REPNET_TRY(pose_, pose_by_name(description, settings,
                                   {.appearances = {&lasting, bits ? 1U : 0U},
                                    .animations = &assets_.animations}));
    REPNET_TRY(depiction_, scene::select_depiction(description, options_.selection));
    for (const Zone& zone : description.zones) {
      if (!zone.mask || options_.band == Band::visual) continue;
      REPNET_CHECK(assets_.add(*zone.mask, representation_.blob(*zone.mask), options_.limits));
    }
    std::vector<osg::Vec3d> points;
    for (const State& state : states) {
      REPNET_TRY(const Model finest, decode(state, 0));
      gather_points(*finest.mesh, pose_, points);
    }
    REPNET_TRY(framing_, frame_points(points, options_));

    if (!options_.marking.empty() && options_.band == Band::visual) {
      REPNET_TRY(marking_font_, Font::load(Font::Weight::bold));
    }
    REPNET_TRY(canvas_,
               Canvas::create(options_.width, options_.height, measures_ ? 1 : oversampling));
    render_scene_.emplace(canvas_->viewer());
    render_scene_->subjects().addChild(&node_.node());
    framing_.shot.night = options_.night;
    render_scene_->compose(framing_.shot, framing_.ground);
    lights_.emplace(render_scene_->root());
    return hang_stores();
  }

  [[nodiscard]] Optics optics() const {
    return {.field_of_view_deg = framing_.shot.field_of_view_deg,
            .pixels = static_cast<double>(options_.height)};
  }

  Result<Image> photograph(const State& state, std::size_t level) {
    REPNET_TRY(const Model model, decode(state, level));
    const scene::Shape shape = builder_.build(model);
    node_.choose_shape(shape, shows_infrared_skin(state, options_.band));
    if (options_.band != Band::visual) warm(state, shape, model);
    if (marking_font_) {
      const Description& description = representation_.description();
      node_.mark(builder_.build(paint_markings(description.markings,
                                               guess_marking_places(*model.mesh, description.parts),
                                               options_.marking, *marking_font_)));
    }
    node_.pose(pose_);
    show_lights(state);
    return canvas_->draw();
  }

 private:
  Result<> hang_stores() {
    for (const auto& [name, store] : options_.stores) {
      REPNET_TRY(const Station* station, station_named(representation_.description(), name));
      REPNET_TRY(
          const Model model,
          decode_level(store, store.description().states.front().levels.front(), options_.limits));
      EntityNode& node = stores_.emplace_back();
      node.choose_shape(builder_.build(in_posture(model, store.description(), {}, 0)), false);
      const glm::mat4 part = station->place.part ? pose_[at(*station->place.part)] : glm::mat4{1};
      node.node().setMatrix(scene::to_osg(part * station->mounting(store.description().anchor)));
      node_.stores().addChild(&node.node());
    }
    return {};
  }

  /// Those that flash are caught lit.
  void show_lights(const State& state) {
    Description steady{.lights = representation_.description().lights};
    for (Light& light : steady.lights) light.period_s = 0;
    Entity entity;
    entity.appearance = bits_for(state);
    std::vector<LitLight> lit;
    entity.lights_at({}, steady, pose_, lit);
    lights_->add(lit, {});
    lights_->show(framing_.shot, options_.height);
  }

  /// The appearance that was asked for, or else one that shows the state.
  [[nodiscard]] std::uint32_t bits_for(const State& state) const {
    const std::optional<std::uint32_t>& bits = options_.selection.appearance;
    const std::uint32_t of_state = state.when.empty() ? 0 : state.when[0].value;
    if (bits && &state == &representation_.description().states[depiction_.state] &&
        !options_.selection.state)
      return *bits;
    return bits.value_or(appearance::at_rest(representation_.description().conditions_type())) |
           of_state;
  }

  void warm(const State& state, const scene::Shape& shape, const Model& model) {
    const Description& description = representation_.description();
    const bool is_skin = shows_infrared_skin(state, options_.band);
    const std::vector<Zone> zones = zones_shown(description, is_skin);
    label_zones(shape, model, zones);

    const std::uint32_t bits =
        bits_for(state) | (options_.selection.appearance ? 0 : appearance::power_plant_on);
    const auto activity =
        infrared::Activity::of(description.conditions_type(), bits, options_.speed);
    std::vector<double> kelvin;
    for (const Zone& zone : zones) {
      kelvin.push_back(
          infrared::steady_temperature_k(zone.heating, activity, options_.thermal.weather));
      for (const Setting& setting : options_.settings) {
        if (heats(setting, zone, description)) kelvin.back() = setting.value;
      }
    }
    Imager imager{options_.band, options_.thermal};
    const double brightest =
        paint_heat(*node_.node().getOrCreateStateSet(),
                   {zones, kelvin, activity, &assets_, is_skin}, imager, masks_);
    imager.expose_for(brightest, (framing_.shot.eye - framing_.shot.target).length());
    imager.apply(*render_scene_->root().getOrCreateStateSet(), measures_);
  }

  Result<Model> decode(const State& state, std::size_t level) const {
    const Description& description = representation_.description();
    if (shows_infrared_skin(state, options_.band))
      return decode_level(representation_, state.infrared_levels[level], options_.limits);
    const Depiction depiction{static_cast<std::size_t>(&state - description.states.data()),
                              depiction_.configuration};
    REPNET_TRY(
        const Model model,
        decode_composition(representation_, {description, depiction, level}, options_.limits));
    return in_posture(model, description, assets_.animations,
                      options_.selection.appearance.value_or(0));
  }

  const Representation& representation_;
  const PortraitOptions& options_;
  bool measures_;
  Assets assets_{representation_.root};
  std::vector<glm::mat4> pose_;
  Depiction depiction_;
  Framing framing_;
  std::unique_ptr<Canvas> canvas_;  ///< Before the nodes, which must not outlive its context.
  std::optional<RenderScene> render_scene_;
  scene::ShapeBuilder builder_{scene::Shading::linear};
  std::optional<Font> marking_font_;  ///< Absent if there is no marking to paint.
  TextureCache masks_{osg::Texture::REPEAT};
  std::optional<LightRenderer> lights_;
  EntityNode node_;
  std::list<EntityNode> stores_;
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

Result<Image> take_portrait(const Representation& representation, const PortraitOptions& given,
                            bool measures) {
  const Description& description = representation.description();
  REPNET_TRY(const PortraitOptions options, with_appearance(given, description));
  REPNET_TRY(const Depiction depiction, scene::select_depiction(description, options.selection));
  const State& state = description.states[depiction.state];
  const std::span<const Level> levels = levels_for(state, options.band);
  REPNET_TRY(std::size_t level, scene::select_level(levels, options.selection));

  PortraitRenderer renderer{representation, options, measures};
  REPNET_CHECK(renderer.prepare({&state, 1}));
  if (options.range_m && !options.selection.level) {
    level = choose_level(levels, renderer.optics(), *options.range_m);
    // As a client would, since the coarsest level has only its default look.
    if (depiction.configuration.appearance && levels.size() > 1)
      level = std::min(level, levels.size() - 2);
  }
  return renderer.photograph(state, level);
}

}  // namespace

Result<Image> render_portrait(const Representation& representation,
                              const PortraitOptions& options) {
  return take_portrait(representation, options, false);
}

Result<RadianceMap> render_radiance(const Representation& representation,
                                    const PortraitOptions& options) {
  if (options.band == Band::visual) {
    return Error{.cause = "radiance is measured only in infrared",
                 .remedy = "choose the mwir or lwir view"};
  }
  REPNET_TRY(const Image measured, take_portrait(representation, options, true));
  return radiance_in(measured);
}

Result<Image> render_sheet(const Representation& representation, const PortraitOptions& given) {
  const Description& description = representation.description();
  REPNET_TRY(const PortraitOptions options, with_appearance(given, description));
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
  PortraitRenderer renderer{representation, options};
  REPNET_CHECK(renderer.prepare(states));
  for (std::size_t row = 0; row < states.size(); ++row) {
    const State& state = states[row];
    for (std::size_t i = first; i < std::min(first + columns, depth(state)); ++i) {
      const Level& level = levels_for(state, options.band)[i];
      REPNET_TRY(const Image portrait, renderer.photograph(state, i));
      sheet.place(i - first, row, portrait, describe_look(state, i),
                  fmt::format("{} triangles, error {:.3f} m", level.triangles, level.error_m));
    }
  }
  return std::move(sheet).finish();
}

}  // namespace repnet::ig
