#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/detail/http_source.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/io/gcs_storage.hpp>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline std::string percent_encode(std::string_view text) {
    constexpr std::string_view hex = "0123456789ABCDEF";
    std::string out;
    for (char const c : text) {
        auto const byte = static_cast<unsigned char>(c);
        if (is_letter(c) || is_digit(c) || contains("-._~", {&c, 1})) {
            out += c;
        } else {
            out += {'%', hex[byte >> 4U], hex[byte & 0xFU]};
        }
    }
    return out;
}

} // namespace detail

inline gcs_storage::gcs_storage(gcs_options options, environment const& variables)
    : options_{std::move(options)} {
    auto const or_variable = [&](std::string const& given, char const* name) {
        auto const entry = variables.find(name);
        return std::string{
            detail::trim(given.empty() && entry != variables.end() ? entry->second : given)};
    };
    options_.token = or_variable(options_.token, "GOOGLE_OAUTH_ACCESS_TOKEN");
    auto& endpoint = options_.endpoint;
    endpoint = or_variable(endpoint, "STORAGE_EMULATOR_HOST");
    if (endpoint.empty()) {
        endpoint = "https://storage.googleapis.com";
    } else if (!detail::contains(endpoint, "://")) {
        endpoint = "http://" + endpoint;
    }
    endpoint.erase(endpoint.find_last_not_of('/') + 1);
}

inline std::vector<std::string> gcs_storage::list(std::string const& prefix) const {
    auto const [bucket, name] = split(prefix);
    std::vector<std::string> urls;
    std::set<std::string> pages;
    std::string page;
    do {
        if (!pages.insert(page).second) {
            throw error{error_code::io, "the listing repeats a page", {.file = prefix}};
        }
        auto const body =
            fetch_json("/storage/v1/b/" + detail::percent_encode(bucket) +
                           "/o?prefix=" + detail::percent_encode(name) +
                           (page.empty() ? "" : "&pageToken=" + detail::percent_encode(page)),
                       prefix);
        add_object_urls(urls, body.get_object(), bucket);
        page = text_member(body, "nextPageToken");
    } while (!page.empty());
    std::sort(urls.begin(), urls.end());
    return urls;
}

inline std::unique_ptr<byte_source> gcs_storage::open(std::string const& url) const {
    auto const [bucket, name] = split(url);
    return get("/download/storage/v1/b/" + detail::percent_encode(bucket) + "/o/" +
                   detail::percent_encode(name) + "?alt=media",
               url);
}

inline std::pair<std::string, std::string> gcs_storage::split(std::string const& url) {
    constexpr std::string_view scheme = "gs://";
    auto const slash = std::min(url.find('/', scheme.size()), url.size());
    if (!url.starts_with(scheme) || slash == scheme.size()) {
        throw error{
            error_code::unsupported, "expected a local path or gs://BUCKET/NAME", {.file = url}};
    }
    return {url.substr(scheme.size(), slash - scheme.size()),
            url.substr(std::min(slash + 1, url.size()))};
}

inline std::string gcs_storage::text_member(boost::json::value const& owner, std::string_view key) {
    auto const* const member = owner.is_object() ? owner.get_object().if_contains(key) : nullptr;
    return member != nullptr && member->is_string() ? std::string{member->get_string()} : "";
}

inline void gcs_storage::add_object_urls(std::vector<std::string>& urls,
                                         boost::json::object const& page,
                                         std::string const& bucket) {
    auto const* const items = page.if_contains("items");
    if (items == nullptr || !items->is_array()) {
        return;
    }
    for (auto const& item : items->get_array()) {
        auto const name = text_member(item, "name");
        if (!name.empty() && !name.ends_with('/')) {
            urls.push_back("gs://" + bucket + '/' + name);
        }
    }
}

inline std::unique_ptr<byte_source> gcs_storage::get(std::string const& resource,
                                                     std::string const& name) const {
    if (options_.token.find_first_of(" \r\n") != std::string::npos) {
        throw error{error_code::invalid_argument,
                    "the access token holds white space, so it is no token"};
    }
    return std::make_unique<detail::http_source>(
        detail::http_request{options_.endpoint + resource, name, options_.token, options_.retries,
                             options_.first_delay});
}

inline boost::json::value gcs_storage::fetch_json(std::string const& resource,
                                                  std::string const& name) const {
    std::error_code failure;
    auto body = boost::json::parse(
        detail::read_all(*get(resource, name), "config_bytes", limits{}.config_bytes, name),
        failure);
    if (failure || !body.is_object()) {
        throw error{error_code::io, "the server's listing is not a JSON object", {.file = name}};
    }
    return body;
}

} // namespace runlens
