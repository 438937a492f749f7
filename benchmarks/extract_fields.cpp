// A floor for reading a trace: simdjson takes the fields that runlens reads from each event of a
// plain file, and neither stores nor analyses them.

#include <simdjson.h>

#include <cstdint>
#include <iostream>
#include <string_view>

namespace {

/// Gives a sum of what was read, so that no work can be left out.
double read_event(simdjson::ondemand::object event) {
    double sum = 0;
    for (auto member : event) {
        auto const key = member.key().value();
        if (key == "ts" || key == "dur") {
            sum += member.value().get_double();
        } else if (key == "ph" || key == "cat" || key == "name" || key == "pid" || key == "tid") {
            sum += static_cast<double>(member.value().raw_json_token().value().size());
        } else if (key == "args") {
            for (auto argument : member.value().get_object()) {
                auto const name = argument.key().value();
                if (name == "correlation" || name == "device" || name == "stream") {
                    sum += static_cast<double>(argument.value().raw_json_token().value().size());
                }
            }
        }
    }
    return sum;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: extract_fields TRACE.json\n";
        return 2;
    }
    try {
        simdjson::padded_string const text = simdjson::padded_string::load(argv[1]);
        simdjson::ondemand::parser parser;
        simdjson::ondemand::document document = parser.iterate(text);
        double sum = 0;
        for (auto event : document["traceEvents"].get_array()) {
            sum += read_event(event.get_object());
        }
        std::cout << sum << '\n';
    } catch (simdjson::simdjson_error const& failure) {
        std::cerr << argv[1] << ": " << failure.what() << '\n';
        return 1;
    }
}
