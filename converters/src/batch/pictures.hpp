#pragma once

#include "repnet/convert/batch.hpp"

namespace repnet::convert {

/// In the output folder.
inline constexpr std::string_view pictures_folder = "report-pictures";
inline constexpr unsigned picture_width = 400;
inline constexpr unsigned picture_height = 250;

/// Has the viewer draw the pictures of report.html. It is a program of its own, so a machine with
/// no OpenGL still converts. A picture is named by a digest of all that decides it, so one that is
/// there is never drawn again. Safe to use from several threads.
class Pictures {
 public:
  Pictures(const std::filesystem::path& output, const BatchOptions& options);

  /// Gives an entry its pictures, or the reasons that it has none.
  void add_to(BatchEntry& entry) const;

  /// Says in the report if nothing could be drawn, and deletes the pictures that it does not show.
  void finish(BatchReport& report) const;

 private:
  [[nodiscard]] ReportPicture draw(std::string caption, const BatchEntry& entry,
                                   std::vector<std::string> options) const;

  std::filesystem::path output_;
  std::filesystem::path viewer_;
  Limits limits_;
  std::string viewer_digest_;
  std::string why_none_;
};

}  // namespace repnet::convert
