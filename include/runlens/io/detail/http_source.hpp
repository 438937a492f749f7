#pragma once

// One HTTP GET as a stream. After a failure that may pass, it waits and goes on where it stopped.

#include <runlens/core/error.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/curl_api.hpp>
#include <runlens/io/detail/refused_request.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <utility>

namespace runlens::detail {

namespace http_status {
inline constexpr long none = 0; ///< No response has arrived.
inline constexpr long ok = 200;
inline constexpr long partial_content = 206;
inline constexpr long first_redirection = 300;
inline constexpr long unauthorized = 401;
inline constexpr long forbidden = 403;
inline constexpr long not_found = 404;
inline constexpr long request_timeout = 408;
inline constexpr long too_many_requests = 429;
inline constexpr long first_server_error = 500;
} // namespace http_status

/// Whether the same request may succeed later.
inline bool is_passing_failure(long status) {
    return status == http_status::none || status == http_status::request_timeout ||
           status == http_status::too_many_requests || status >= http_status::first_server_error;
}

inline char const* refusal_reason(long status) {
    switch (status) {
    case http_status::not_found:
        return "not found";
    case http_status::unauthorized:
    case http_status::forbidden:
        return "access denied; set GOOGLE_OAUTH_ACCESS_TOKEN to a token that may read it";
    default:
        return "the server refused";
    }
}

struct http_request {
    std::string url;
    std::string name; ///< For messages.
    std::string token;
    int retries;
    std::chrono::milliseconds first_delay;
};

/// One attempt. Redirects are not followed, so the token goes nowhere else.
class http_transfer {
public:
    http_transfer(http_request const& request, std::uint64_t offset) {
        if (!easy_ || !multi_) {
            throw std::bad_alloc{};
        }
        constexpr long patience_seconds = 30;
        auto* const easy = easy_.get();
        curl().easy_setopt(easy, CURLOPT_URL, request.url.c_str());
        curl().easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
        curl().easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, patience_seconds);
        curl().easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
        curl().easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, patience_seconds);
        curl().easy_setopt(easy, CURLOPT_WRITEFUNCTION, &http_transfer::receive);
        curl().easy_setopt(easy, CURLOPT_WRITEDATA, &received);
        if (!request.token.empty()) {
            curl().easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
            curl().easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
        }
        if (offset > 0) {
            curl().easy_setopt(easy, CURLOPT_RANGE, (std::to_string(offset) + "-").c_str());
        }
        curl().multi_add_handle(multi_.get(), easy);
    }
    http_transfer(http_transfer const&) = delete;
    http_transfer& operator=(http_transfer const&) = delete;
    ~http_transfer() { curl().multi_remove_handle(multi_.get(), easy_.get()); }

    std::string received;

    /// Runs until more has been received or the transfer ends, and gives the outcome if it has.
    std::optional<CURLcode> advance() {
        constexpr int longest_wait_ms = 1000;
        while (received.empty() && !outcome_) {
            int running = 0;
            int left = 0;
            if (curl().multi_perform(multi_.get(), &running) != CURLM_OK) {
                outcome_ = CURLE_RECV_ERROR;
            } else if (auto const* const message = curl().multi_info_read(multi_.get(), &left)) {
                outcome_ = message->data.result;
            } else if (received.empty()) {
                curl().multi_poll(multi_.get(), nullptr, 0, longest_wait_ms, nullptr);
            }
        }
        return outcome_;
    }

    [[nodiscard]] long status() const {
        long code = 0;
        curl().easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
        return code;
    }

    [[nodiscard]] std::string header(char const* name) const {
        curl_header* found = nullptr;
        return curl().easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK
                   ? found->value
                   : "";
    }

private:
    static std::size_t receive(char const* data, std::size_t /*one*/, std::size_t size,
                               void* target) noexcept {
        static_cast<std::string*>(target)->append(data, size);
        return size;
    }

    std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl().multi_init(),
                                                                 curl().multi_cleanup};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl().easy_init(),
                                                              curl().easy_cleanup};
    std::optional<CURLcode> outcome_;
};

class http_source final : public byte_source {
public:
    explicit http_source(http_request request) : request_{std::move(request)} {
        transfer_.emplace(request_, 0);
    }

    std::size_t read(std::span<char> buffer) override {
        while (unread_ == pending_.size() && fetch()) {
        }
        auto const count = pending_.copy(buffer.data(), buffer.size(), unread_);
        unread_ += count;
        return count;
    }

private:
    /// Receives more, or starts another attempt. Returns false once the body is complete.
    bool fetch() {
        auto const outcome = transfer_->advance();
        auto const status = transfer_->status();
        bool const is_content = status == http_status::ok || status == http_status::partial_content;
        if (is_content && !transfer_->received.empty()) {
            accept(std::exchange(transfer_->received, {}), status == http_status::partial_content);
            return true;
        }
        if (is_content && outcome == CURLE_OK) {
            return false;
        }
        if (!is_content && !is_passing_failure(status)) {
            fail(refusal_reason(status), status);
        }
        if (failures_ >= request_.retries) {
            auto reason = "gave up after " + std::to_string(failures_ + 1) + " attempts";
            if (outcome && outcome != CURLE_OK) {
                reason += std::string{": "} + curl().easy_strerror(*outcome);
            }
            fail(reason, status);
        }
        constexpr int most_doublings = 6;
        std::this_thread::sleep_for(request_.first_delay *
                                    (1 << std::min(failures_, most_doublings)));
        ++failures_;
        transfer_.emplace(request_, position_);
        attempt_start_ = position_;
        attempt_bytes_ = 0;
        return true;
    }

    /// A server may ignore the range and start again, and what was already delivered is then
    /// dropped.
    void accept(std::string bytes, bool is_range) {
        auto const generation = transfer_->header("x-goog-generation");
        if (position_ > 0 && generation != generation_) {
            fail("it was replaced while it was being read", http_status::none);
        }
        generation_ = generation;
        auto const begin = (is_range ? attempt_start_ : 0) + attempt_bytes_;
        attempt_bytes_ += bytes.size();
        pending_ = std::move(bytes);
        unread_ = std::min<std::uint64_t>(position_ - begin, pending_.size());
        position_ += pending_.size() - unread_;
    }

    /// The response's body is not shown, since a server may echo the token in it.
    [[noreturn]] void fail(std::string const& reason, long status) const {
        auto message = "cannot read: " + reason;
        if (status >= http_status::first_redirection) {
            message += " (HTTP " + std::to_string(status) + ")";
        }
        // With a token, 401 means that the token is bad, and no other request would do better.
        bool const is_anonymous = request_.token.empty();
        if (status == http_status::forbidden || status == http_status::not_found ||
            (status == http_status::unauthorized && is_anonymous)) {
            throw refused_request{error_code::io, message, {.file = request_.name}};
        }
        throw error{error_code::io, message, {.file = request_.name}};
    }

    http_request request_;
    std::optional<http_transfer> transfer_;
    std::string pending_;
    std::size_t unread_ = 0;
    std::uint64_t position_ = 0;
    std::uint64_t attempt_start_ = 0;
    std::uint64_t attempt_bytes_ = 0;
    std::string generation_;
    int failures_ = 0;
};

} // namespace runlens::detail
