# Reading of the files that people type. A target of its own, so that vendors need not link ICU.
find_package(glm REQUIRED)
pkg_check_modules(repnet_icu REQUIRED IMPORTED_TARGET GLOBAL icu-i18n icu-uc)
pkg_check_modules(repnet_toml REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)

repnet_library(text_files
  PUBLIC rep_base glm::glm PkgConfig::repnet_toml
  PRIVATE PkgConfig::repnet_icu)
