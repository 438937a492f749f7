#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/read_ahead_source.hpp>
#include <runlens/io/detail/zlib_decoder.hpp>
#include <runlens/io/list_files.hpp>

#include <sys/stat.h>
#if defined(RUNLENS_WITH_ZSTD)
#include <zstd.h>
#endif

namespace {

using runlens::stream_fault;

struct drained {
    std::string bytes;
    std::optional<stream_fault> fault;

    friend bool operator==(drained const&, drained const&) = default;
};

drained drain(runlens::byte_source& source) {
    drained result;
    std::string buffer(97, '\0');
    while (auto const count = source.read(buffer)) {
        result.bytes.append(buffer, 0, count);
    }
    result.fault = source.fault();
    return result;
}

drained decode(std::string_view bytes, std::size_t chunk = 1 << 20) {
    test::chunked_source raw{bytes, chunk, chunk};
    runlens::decoded_source decoded{raw, "case"};
    return drain(decoded);
}

/// The fallback, which `decoded_source` passes over where ISA-L is found.
drained decode_with_zlib(std::string_view bytes, std::size_t chunk = 1 << 20) {
    test::chunked_source raw{bytes, chunk, chunk};
    runlens::detail::read_window window{raw, 256};
    runlens::detail::decompressing_source<runlens::detail::zlib_decoder> decoded{window};
    return drain(decoded);
}

std::string counting_text(int lines) {
    std::string text;
    for (int i = 0; i < lines; ++i) {
        text += "line " + std::to_string(std::int64_t{i} * i) + '\n';
    }
    return text;
}

} // namespace

TEST_CASE("reading ahead gives the same bytes, and the same fault after them") {
    auto const whole = test::gzip(counting_text(100'000));
    for (auto const& bytes : {whole, whole.substr(0, whole.size() / 2), whole + "more"}) {
        runlens::memory_source raw{bytes};
        runlens::decoded_source decoded{raw, "case"};
        runlens::detail::read_ahead_source ahead{decoded};
        CHECK(drain(ahead) == decode(bytes));
    }
}

TEST_CASE("reading ahead passes an error on, and may be given up early") {
    struct failing_source : runlens::byte_source {
        int reads_left = 10;
        std::size_t read(std::span<char> buffer) override {
            if (reads_left-- == 0) {
                throw runlens::error{runlens::error_code::io, "worn out"};
            }
            buffer[0] = 'x';
            return 1;
        }
    };
    failing_source source;
    runlens::detail::read_ahead_source ahead{source};
    std::string buffer(8, ' ');
    SUBCASE("to the end") {
        for (int i = 0; i < 10; ++i) {
            CHECK(ahead.read(buffer) == 1);
        }
        CHECK_THROWS_WITH(ahead.read(buffer), "worn out");
    }
    SUBCASE("given up") {
        CHECK(ahead.read(buffer) == 1);
    }
}

TEST_CASE("plain bytes pass through") {
    for (std::string const text : {"", "{", "\x1F", "plain text"}) {
        CHECK(decode(text, 1) == drained{text, {}});
    }
}

TEST_CASE("gzip") {
    auto const text = counting_text(300);
    auto const packed = test::gzip(text);
    for (auto const inflate : {decode, decode_with_zlib}) {
        for (std::size_t const chunk : {1U, 2U, 7U, 100'000U}) {
            CHECK(inflate(packed, chunk) == drained{text, {}});
            CHECK(inflate(packed + test::gzip("") + test::gzip("more"), chunk) ==
                  drained{text + "more", {}});
            CHECK(inflate(packed + std::string(40, '\0'), chunk) == drained{text, {}});
            CHECK(inflate(packed + "junk", chunk) == drained{text, stream_fault::trailing_data});
        }
        for (std::size_t size = 2; size < packed.size(); ++size) {
            auto const cut = inflate(packed.substr(0, size), 1000);
            REQUIRE(cut.fault == stream_fault::truncated);
            REQUIRE(text.starts_with(cut.bytes));
        }
        CHECK(inflate(packed.substr(0, packed.size() - 8), 1000).bytes == text);

        auto wrong_checksum = packed;
        wrong_checksum[packed.size() - 6] ^= 1;
        CHECK(inflate(wrong_checksum, 1000) == drained{text, stream_fault::corrupt});
    }
    CHECK(decode(test::gzip(packed)) == drained{text, {}});
}

#if defined(RUNLENS_WITH_ZSTD)
TEST_CASE("zstd") {
    auto const text = counting_text(40'000);
    std::string packed(ZSTD_compressBound(text.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
    std::string const skippable{"\x50\x2A\x4D\x18\x01\0\0\0x", 9};

    CHECK(decode(packed, 13) == drained{text, {}});
    CHECK(decode(skippable + packed + packed) == drained{text + text, {}});
    auto const cut = decode(packed.substr(0, packed.size() - 10));
    CHECK(cut.fault == stream_fault::truncated);
    CHECK(cut.bytes.size() > text.size() / 2);
    CHECK(text.starts_with(cut.bytes));
}
#endif

TEST_CASE("UTF-16 becomes UTF-8") {
    std::string const mark = "\xEF\xBB\xBF";
    CHECK(decode(test::utf16("größe €"), 1) == drained{mark + "größe €", {}});
    CHECK(decode(test::gzip(test::utf16("größe €", true))) == drained{mark + "größe €", {}});
    CHECK(decode("\xFF\xFE\x3D\xD8\x42\xDE", 1) == drained{mark + "🙂", {}});
    CHECK(decode("\xFF\xFE\x3D\xD8").fault == stream_fault::truncated);
}

TEST_CASE("a lone surrogate in UTF-16 does not take the next character with it") {
    std::string const mark = "\xEF\xBB\xBF";
    CHECK(decode("\xFF\xFE\x3D\xD8\xAC\x20", 1) == drained{mark + "\uFFFD€", {}});
    CHECK(decode("\xFE\xFF\xDE\x42\x20\xAC") == drained{mark + "\uFFFD€", {}});
}

TEST_CASE("a file that cannot be read is named") {
    test::scratch_folder folder;
    auto const missing = test::error_from([&] { runlens::file_source{folder.path() / "absent"}; });
    CHECK(missing.code() == runlens::error_code::io);
    CHECK_CONTAINS(missing.what(), "absent: cannot open: No such file");
    runlens::file_source not_a_file{folder.path()};
    CHECK_CONTAINS(test::error_from([&] { drain(not_a_file); }).what(), "cannot read");
}

TEST_CASE("folders are listed in path order, through links, and without looping") {
    namespace fs = std::filesystem;
    test::scratch_folder elsewhere;
    test::scratch_folder folder;
    auto const& root = folder.path();
    folder.write("b/deep/2.json", "");
    folder.write("a.json", "");
    elsewhere.write("3.json", "");
    fs::create_directory_symlink(root, root / "b/loop");
    fs::create_directory_symlink(elsewhere.path(), root / "c");
    fs::create_symlink(root / "a.json", root / "latest.json");
    fs::create_symlink(root / "gone", root / "dangling");
    ::mkfifo((root / "pipe").c_str(), 0600);

    auto const listing = runlens::list_files(root);
    CHECK(listing.files == std::vector{root / "a.json", root / "b/deep/2.json", root / "c/3.json"});
    CHECK(test::codes(listing.diagnostics) == "file_skipped file_skipped");
    CHECK_THROWS_AS(runlens::list_files(root / "gone"), runlens::error);
}
