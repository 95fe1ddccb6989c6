#pragma once

#include <string>
#include <vector>

#include "repnet/bytes.hpp"

namespace repnet::convert {

struct FbxRecord {
  std::size_t depth = 0;
  std::string name;
  std::vector<std::string> values;  ///< The first few, as text. Arrays are left out.

  /// Empty if there are too few.
  [[nodiscard]] std::string_view value(std::size_t position) const {
    return position < values.size() ? std::string_view{values[position]} : "";
  }
};

struct FbxRecords {
  unsigned version = 0;            ///< 7400 for FBX 7.4; 0 if the file does not say.
  std::vector<FbxRecord> records;  ///< Each before those inside it.
  bool is_whole = false;           ///< Every record that it begins also ends.
};

/// Lists the records of a binary or a text FBX file, as far as they can be read.
[[nodiscard]] FbxRecords read_fbx_records(ByteView file);

}  // namespace repnet::convert
