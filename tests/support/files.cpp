#include "support/files.hpp"

#include <runlens/core/detail/unicode.hpp>

#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace test {
namespace {

void set_variable(char const* name, std::optional<std::string> const& value) {
    if (value) {
        ::setenv(name, value->c_str(), 1);
    } else {
        ::unsetenv(name);
    }
}

} // namespace

scratch_folder::scratch_folder() {
    auto pattern = (std::filesystem::temp_directory_path() / "runlens-XXXXXX").string();
    if (::mkdtemp(pattern.data()) == nullptr) {
        throw std::runtime_error{"cannot make " + pattern};
    }
    path_ = pattern;
}

scratch_folder::~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path scratch_folder::write(std::filesystem::path const& name,
                                            std::string_view bytes) {
    auto file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary} << bytes;
    return file;
}

scoped_variable::scoped_variable(char const* name, std::optional<std::string> const& value)
    : name_{name} {
    if (char const* const before = std::getenv(name)) {
        before_ = before;
    }
    set_variable(name, value);
}

scoped_variable::~scoped_variable() {
    set_variable(name_, before_);
}

std::string gzip(std::string_view bytes) {
    z_stream stream{};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    std::string name = "trace.json";
    gz_header header{};
    header.name = reinterpret_cast<Bytef*>(name.data());
    deflateSetHeader(&stream, &header);

    std::string input{bytes};
    std::string packed(deflateBound(&stream, input.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string read_file(std::filesystem::path const& path) {
    std::ifstream file{path, std::ios::binary};
    return {std::istreambuf_iterator<char>{file}, {}};
}

std::string utf16(std::string_view text, bool big_endian) {
    std::string out = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    runlens::detail::for_each_character(text, [&](auto character) {
        out += static_cast<char>(big_endian ? character.code >> 8U : character.code & 0xFFU);
        out += static_cast<char>(big_endian ? character.code & 0xFFU : character.code >> 8U);
    });
    return out;
}

} // namespace test
