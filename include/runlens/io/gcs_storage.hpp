#pragma once

/// @file
/// `gs://` locations, by Google Cloud Storage's JSON API. Needs libcurl 7.83 or later.

#include <runlens/core/environment.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/remote_storage.hpp>

#include <boost/json/value.hpp>

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

/// These options say where requests go, who makes them, and how often they are tried.
struct gcs_options {
    /// An OAuth access token. By default GOOGLE_OAUTH_ACCESS_TOKEN, else none, which suits public
    /// buckets. No metadata server is ever asked for one.
    std::string token{};
    /// By default STORAGE_EMULATOR_HOST, else Google's.
    std::string endpoint{};
    /// For each listing page or object, after timeouts, dropped connections, 408, 429 and 5xx.
    int retries = 5;
    std::chrono::milliseconds first_delay{200}; ///< Doubles with each retry.
};

/// Lists and downloads objects, and never writes one.
class gcs_storage final : public remote_storage {
public:
    /// Takes from `variables` what the options leave empty. It makes no request.
    explicit gcs_storage(gcs_options options = {},
                         environment const& variables = process_environment());

    [[nodiscard]] inline std::vector<std::string> list(std::string const& prefix) const override;

    /// Streams the object. A URL that is not `gs://BUCKET/NAME` is an error.
    [[nodiscard]] inline std::unique_ptr<byte_source> open(std::string const& url) const override;

private:
    /// The bucket and the object's name.
    static std::pair<std::string, std::string> split(std::string const& url);

    static std::string text_member(boost::json::value const& owner, std::string_view key);

    /// A name that ends in `/` stands for a folder, and is left out.
    static void add_object_urls(std::vector<std::string>& urls, boost::json::object const& page,
                                std::string const& bucket);

    [[nodiscard]] std::unique_ptr<byte_source> get(std::string const& resource,
                                                   std::string const& name) const;

    [[nodiscard]] boost::json::value fetch_json(std::string const& resource,
                                                std::string const& name) const;

    gcs_options options_;
};

} // namespace runlens

#include <runlens/io/gcs_storage.ipp>
