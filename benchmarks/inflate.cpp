// inflate FILE: decompresses it as runlens does, and prints its size. It is the floor under any
// reader.

#include <runlens/io/decoded_source.hpp>

#include <iostream>
#include <vector>

int main(int argc, char** argv) {
    try {
        runlens::file_source file{argc > 1 ? argv[1] : "-"};
        runlens::decoded_source text{file, "input"};
        std::vector<char> buffer(std::size_t{256} << 10U);
        std::uint64_t size = 0;
        while (auto const count = text.read(buffer)) {
            size += count;
        }
        std::cout << size << '\n';
    } catch (runlens::error const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
}
