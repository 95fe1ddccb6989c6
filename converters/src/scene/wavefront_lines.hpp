#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace repnet::convert {

/// Reads the statements of an OBJ or MTL file: continued lines are joined, and indents, comments
/// and blank lines are passed over.
class WavefrontLines {
 public:
  /// @pre Lines end with "\n" alone, and the text outlasts this object.
  explicit WavefrontLines(std::string_view text) : rest_{text} {}

  /// Moves to the next statement. The views that the last one gave end here.
  bool next();

  [[nodiscard]] std::string_view keyword() const { return keyword_; }

  /// All after the keyword. A "#" before a digit stays, since 3ds Max writes "Material #25".
  [[nodiscard]] std::string_view name() const;

  /// The words after the keyword, up to any comment.
  [[nodiscard]] std::vector<std::string_view> words() const;

  /// Those words as numbers, which commas may also part. One that is no number gives NaN.
  [[nodiscard]] std::vector<float> numbers() const;

 private:
  std::string_view take_line();

  std::string_view rest_;
  std::string joined_;
  std::string_view keyword_;
  std::string_view arguments_;
};

/// Reads "0.5", ".5", "+5.", "5e-1", "0,5" or Fortran's "5D-1".
[[nodiscard]] std::optional<float> decimal_number(std::string_view word);

}  // namespace repnet::convert
