# Reading of the files that people type: vehicle.toml, scenarios, maps and settings.
pkg_check_modules(repnet_toml REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)

repnet_library(text_files PUBLIC rep_format PkgConfig::repnet_toml)
