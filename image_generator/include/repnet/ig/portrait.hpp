#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repnet/ig/band.hpp"
#include "repnet/ig/thermal.hpp"
#include "repnet/image.hpp"
#include "repnet/representation.hpp"
#include "repnet/scene/selection.hpp"

namespace repnet::ig {

/// "NAME=VALUE": a part ("turret"), one of its joints ("turret.azimuth"), a channel, a zone or an
/// appearance field ("hatch=open"; a flag's name alone sets it).
/// Angles are in degrees, slides in metres, zones in kelvin, and channels in their own unit.
struct Setting {
  std::string name;
  double value = 0;
  std::string word;  ///< The value, if it is no number.

  static Result<Setting> parse(std::string_view text);
};

struct PortraitOptions {
  static constexpr std::uint32_t max_side = 8192;

  scene::Selection selection;
  std::vector<Setting> settings;
  std::string marking;
  Band band = Band::visual;
  double azimuth_deg = 40;    ///< Of the camera, clockwise from dead ahead: 90 sees the right side.
  double elevation_deg = 18;  ///< Of the camera, above the horizontal.
  /// From the vehicle's centre. Unless a level is selected, it picks the one that the picture
  /// needs.
  std::optional<double> range_m;
  std::optional<double> field_of_view_deg;  ///< Vertical. By default the vehicle fills the picture.
  std::uint32_t width = 1280;
  std::uint32_t height = 800;
  Limits limits;
  Thermal thermal;
  double speed =
      0;  ///< m/s. Zones that are not set are as warm as running at this speed makes them.
  bool night = false;
  /// What hangs on each station, by the station's name or number.
  std::vector<std::pair<std::string, Representation>> stores;
};

/// Draws one vehicle on plain ground. It needs no display.
Result<Image> render_portrait(const Representation& representation, const PortraitOptions& options);

/// What a thermal camera would measure in that portrait, through the middle of each pixel.
Result<RadianceMap> render_radiance(const Representation& representation,
                                    const PortraitOptions& options);

/// A labelled portrait of each level (across) of each state (down), all from one place. The size in
/// `options` is that of one portrait, and its selection narrows the sheet.
Result<Image> render_sheet(const Representation& representation, const PortraitOptions& given);

}  // namespace repnet::ig
