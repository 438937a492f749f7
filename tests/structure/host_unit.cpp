// Built with no macro: JSON and TOML work by inclusion alone.

#include <runlens/config/load.hpp>
#include <runlens/format/boost_json_source.hpp>

int steps_in_toml(char const* text) {
    return runlens::parse_config(text, runlens::file_format::toml).get<int>("steps");
}
