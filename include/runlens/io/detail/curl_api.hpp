#pragma once

// libcurl is loaded on first use, and the manual promises that it need not be linked. Linking it
// brings in some thirty libraries, and takes the tool's start from 2.9 to 5.4 ms, whether or not it
// reads a URL.

#include <runlens/core/error.hpp>

#include <curl/curl.h>
#include <dlfcn.h>

#include <string>

namespace runlens::detail {

class curl_api {
    // The library is never closed, as its functions may be called until the process ends.
    void* library_ = ::dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);

    template <class Function>
    Function* find(char const* name) const {
        void* const address = library_ != nullptr ? ::dlsym(library_, name) : nullptr;
        if (address == nullptr) {
            throw error{
                error_code::unsupported,
                std::string{"gs:// needs libcurl.so.4, version 7.83 or later; could not load "} +
                    name};
        }
        return reinterpret_cast<Function*>(address);
    }

public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define RUNLENS_DETAIL_CURL(name)                                                                  \
    decltype(&curl_##name) name = find<decltype(curl_##name)>("curl_" #name)
    // NOLINTEND(bugprone-macro-parentheses)
    RUNLENS_DETAIL_CURL(easy_init);
    RUNLENS_DETAIL_CURL(easy_cleanup);
    RUNLENS_DETAIL_CURL(easy_setopt);
    RUNLENS_DETAIL_CURL(easy_getinfo);
    RUNLENS_DETAIL_CURL(easy_header);
    RUNLENS_DETAIL_CURL(easy_strerror);
    RUNLENS_DETAIL_CURL(multi_init);
    RUNLENS_DETAIL_CURL(multi_cleanup);
    RUNLENS_DETAIL_CURL(multi_add_handle);
    RUNLENS_DETAIL_CURL(multi_remove_handle);
    RUNLENS_DETAIL_CURL(multi_perform);
    RUNLENS_DETAIL_CURL(multi_poll);
    RUNLENS_DETAIL_CURL(multi_info_read);
#undef RUNLENS_DETAIL_CURL
};

inline curl_api const& curl() {
    static curl_api const api;
    return api;
}

} // namespace runlens::detail
