#pragma once

// Which words of a command are secret because of the words before them.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

enum class value_kind { ordinary, secret, login };

/// The short flag after which a program or a subcommand takes a password, if it has one. To most
/// programs the same flag is a port, a partition or the like.
inline std::string_view password_flag_of(std::string_view program) {
    bool const is_script = contains_any_of(program, {"_", "."});
    if ((!is_script && starts_with_any_of(program, {"mysql", "mariadb", "mongo"})) ||
        is_any_of(program, {"login", "sshpass", "twine", "cqlsh", "cypher-shell", "7z", "7za",
                            "rar", "unrar", "rabbitmqadmin"})) {
        return "-p";
    }
    if (is_any_of(program, {"redis-cli", "redis-benchmark", "valkey-cli", "keydb-cli"})) {
        return "-a";
    }
    if (is_any_of(program, {"sqlcmd", "bcp", "isql", "ipmitool", "zip", "unzip", "mosquitto_pub",
                            "mosquitto_sub"})) {
        return "-P";
    }
    if (is_any_of(program, {"ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami"})) {
        return "-w";
    }
    if (program == "ssh-keygen") {
        return "-N";
    }
    if (program == "influx") {
        return "-t";
    }
    return program == "openssl" ? "-k" : "";
}

/// Whether settings may follow `word` as pairs of words, as in `aws configure set NAME VALUE`.
inline bool introduces_settings(std::string_view word) {
    return is_any_of(word, {"set", "config", "configure", "modify", "setenv", "setx", "login",
                            "ENV", "ngrok", "redis-cli", "valkey-cli", "--set", "--opts"});
}

/// As in `--api-keys A B`.
inline bool takes_several_values(std::string_view flag) {
    return flag.starts_with("--") && (flag.ends_with("tokens") || flag.ends_with("keys"));
}

/// The name in `train.py WANDB_API_KEY VALUE`. One word alone may be a subcommand.
inline bool is_bare_setting(std::string_view word) {
    return contains_any_of(word, {"_", "."}) && !contains(word, "/") && is_secret_name(word) &&
           !is_everyday_name(word);
}

/// Reads the words of a command in order, since a word may make the next one a secret.
class flag_reader {
public:
    /// Unlike a command, a label or a mere list may name a secret and go on to something else.
    explicit flag_reader(bool is_command) : is_command_{is_command} {}

    /// The part of `word` that earlier words make a secret, though no flag of its own announces it:
    /// the key of `wandb login KEY`, or the password of `mysql -pPASSWORD`.
    [[nodiscard]] std::string_view secret_in(std::string_view word) const {
        if (!word.starts_with('-')) {
            bool const is_key = awaits_key_ || (previous_ == "login" && has_random_stretch(word));
            return is_key && !contains_any_of(word, {"=", "://"}) &&
                           !is_any_of(word, {"&&", "||", ";", "http", "https"}) &&
                           (awaits_key_ || !contains(word, "."))
                       ? word
                       : std::string_view{};
        }
        return !password_flag_.empty() && word.starts_with(password_flag_)
                   ? word.substr(password_flag_.size())
                   : std::string_view{};
    }

    /// Moves past `word`, and tells what follows it.
    value_kind read(std::string_view word) {
        auto const kind = kind_after(word);
        note_program(word.substr(word.rfind('/') + 1));
        previous_ = word;
        return kind;
    }

    /// Moves past the value of the last word.
    void pass_value() { previous_.clear(); }

private:
    value_kind kind_after(std::string_view word) {
        if (!password_flag_.empty() && word.starts_with(password_flag_)) {
            return word == std::exchange(password_flag_, {}) ? value_kind::secret
                                                             : value_kind::ordinary;
        }
        if (word == "Bearer") {
            return value_kind::secret;
        }
        bool const is_flag = word.starts_with('-');
        bool const may_be_bare = is_command_ && !previous_.starts_with('-');
        if (!(is_flag || expects_settings_ || may_be_bare) ||
            contains_any_of(word, {"=", " ", ":/"})) {
            return value_kind::ordinary;
        }
        if (is_flag) {
            bool const gives_value = is_any_of(word, {"--value", "--body", "--secret-string"});
            if (!secret_level_of(word).empty() || (gives_value && has_named_secret_)) {
                return value_kind::secret;
            }
            return is_login_name(word) ? value_kind::login : value_kind::ordinary;
        }
        bool const is_setting =
            is_bare_setting(word) ||
            (expects_settings_ &&
             (is_secret_name(word) || contains_any_of(secret_level_of(word), {"-", "_"})));
        return is_setting ? value_kind::secret : value_kind::ordinary;
    }

    void note_program(std::string_view word) {
        awaits_key_ = (word == "login" && is_any_of(previous_, {"wandb", "vault"})) ||
                      (awaits_key_ && is_any_of(word, {"--relogin", "--verify", "--cloud"}));
        expects_settings_ = expects_settings_ || introduces_settings(word);
        has_named_secret_ =
            has_named_secret_ || (is_command_ && !word.starts_with('-') &&
                                  (is_secret_name(word) || word == "secretsmanager"));
        auto const flag = password_flag_of(word);
        // `--db mysql` and `-w login` name no program, but nothing else is called `redis-cli`.
        bool const may_be_value = previous_.starts_with('-') && previous_ != "--" &&
                                  !contains_any_of(word, {"-", "pass"});
        if (!flag.empty() && !may_be_value) {
            password_flag_ = flag;
        }
    }

    bool is_command_;
    std::string previous_;
    std::string_view password_flag_;
    bool awaits_key_ = false;
    bool has_named_secret_ = false; ///< As in `gh secret set NAME --body VALUE`.
    bool expects_settings_ = false; ///< Elsewhere, a word that is no flag may be prose.
};

} // namespace runlens::detail
