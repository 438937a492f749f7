#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/io/detail/csv_records.hpp>

#include <random>
#include <string>
#include <vector>

namespace {

using csv_fields = std::vector<std::vector<std::string>>;

csv_fields fields_in(std::string_view text, std::size_t chunk = 1) {
    test::chunked_source bytes{text, chunk, chunk};
    runlens::detail::read_window input{bytes, chunk};
    runlens::detail::csv_records records{input, "case.csv", {}};
    csv_fields rows;
    for (std::vector<std::string> fields; records.read(fields);) {
        rows.push_back(fields);
    }
    return rows;
}

} // namespace

TEST_CASE("quoted fields come back whole, however the text is cut") {
    std::mt19937 random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
    std::string_view const alphabet = "a,\"\n\r ";
    for (int round = 0; round < 200; ++round) {
        csv_fields rows(1 + random() % 3);
        std::string text;
        for (auto& row : rows) {
            row.resize(1 + random() % 3, "<");
            for (auto& field : row) {
                for (auto size = random() % 6; size > 0; --size) {
                    field += alphabet[random() % alphabet.size()];
                }
                field += '>';
                text += '"' + boost::replace_all_copy(field, "\"", "\"\"") + "\",";
            }
            text.back() = '\r';
            text += random() % 2 == 0 ? "\n" : "";
        }
        CAPTURE(text);
        CHECK(fields_in(text, 1 + random() % 9) == rows);
    }
}

TEST_CASE("quotes that were not doubled stay in their field") {
    CHECK(fields_in("\"say \"hi\"\",1\n \"a\" ,\t b\n") ==
          csv_fields{{"say \"hi\"", "1"}, {"a", "b"}});
}
