#include "support/checks.hpp"

#include <runlens/core/reflect.hpp>

#include <map>
#include <optional>

namespace {

struct awkward_names {
    int x;
    std::optional<std::string> with_2_parts;
    std::map<int, int> größe;
    double _leading;
};

enum class sparse : std::int8_t { negative = -3, zero = 0, Zero, last = 127 };
enum class unsigned_enum : std::uint8_t { a1, b };

} // namespace

TEST_CASE("field names come from the compiler") {
    CHECK(runlens::field_names<awkward_names> ==
          std::array<std::string_view, 4>{"x", "with_2_parts", "größe", "_leading"});

    struct local {
        int only;
    };
    struct nothing {};
    CHECK(runlens::field_names<local>.front() == "only");
    CHECK(runlens::field_names<nothing>.empty());
}

TEST_CASE("for_each_field can change fields") {
    struct sizes {
        int width = 1;
        long height = 2;
    } object;
    runlens::for_each_field(
        object, [](std::string_view name, auto& field) { field *= name == "height" ? 10 : 3; });
    CHECK(object.width == 3);
    CHECK(object.height == 20);
}

TEST_CASE("enumerators go to names and back") {
    CHECK(runlens::enumerators<sparse>.size() == 4);
    CHECK(runlens::enum_name(sparse::negative) == "negative");
    CHECK(runlens::enum_name(sparse::last) == "last");
    CHECK(runlens::enum_name(unsigned_enum::a1) == "a1");
    CHECK_FALSE(runlens::enum_name(static_cast<sparse>(9)));

    CHECK(runlens::enum_from_name<sparse>("LAST") == sparse::last);
    CHECK(runlens::enum_from_name<sparse>("zero") == sparse::zero);
    CHECK(runlens::enum_from_name<sparse>("Zero") == sparse::Zero);
    CHECK_FALSE(runlens::enum_from_name<sparse>("first"));
}
