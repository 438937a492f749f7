#include "support/configs.hpp"

#include <runlens/config/load.hpp>

runlens::config test::parse(std::string_view text, runlens::file_format format) {
    return runlens::parse_config(text, format, {}, "case");
}
